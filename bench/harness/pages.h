#ifndef BENCH_PAGES_H
#define BENCH_PAGES_H

#include "base/support.h"

/* Uninitialised memory that free() releases, or NULL. If it fills a huge page, it is on those or
 * on none of them, whatever the allocator used it for before. */
void *allocate_on_pages(size_t bytes, bool huge);

#endif
