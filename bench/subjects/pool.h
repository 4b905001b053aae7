/* The memory that subjects ask the harness for. */
#ifndef BENCH_POOL_H
#define BENCH_POOL_H

#include "base/support.h"

#include <blockbloom_subject.h>

typedef struct {
    bb_subject_memory calls;
    bool small_pages;
    GPtrArray *blocks; /* of bb_filter, whose arrays have the library's alignment and pages */
    uint64_t bytes, peak_bytes;
} pool;

pool *pool_new(bool small_pages);

/* Releases every block. */
void pool_empty(pool *p);

/* Accepts NULL. */
void pool_free(pool *p);

#endif
