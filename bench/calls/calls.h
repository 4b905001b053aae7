/* The parts of time_calls. Each registers its loops, and makes what they need on first use. */
#ifndef BENCH_CALLS_H
#define BENCH_CALLS_H

#include "harness/timed_loop.h"

#include <blockbloom.h>

void register_columns(void);
void register_storage(void);

/* Removes the files that the storage loops wrote. */
void clean_up_storage(void);

/* Registers a loop under the name PART/CALL/SIZE. */
void register_call(const char *part, const char *call, size_t size,
                   void (*body)(timed_loop *, const void *, size_t), const void *what);

/* A filter of the default layout that holds the integers from 0, at that many bits a key. */
bb_status make_filled(size_t size, size_t bits_per_key, bb_filter **out);

#endif
