/* Points and records in words. */
#ifndef BENCH_DESCRIBE_H
#define BENCH_DESCRIBE_H

#include "results.h"

#define VARY(a) (1U << (a))
#define VARY_SUBJECT (VARY(AXIS_SUBJECT) | VARY(AXIS_BACKEND))

/* The axes that a slice holds fixed. The strategy follows from the op and the threads, except in
 * a build. */
static inline unsigned fixed_axes(const point *p, unsigned varying) {
    return ~(varying | (p->op == OP_BUILD ? 0 : VARY(AXIS_STRATEGY)));
}

/* The call, and the other fixed settings that are not the usual ones: "batch lookup, 12 bits a key,
 * 2 threads". The caller frees it. */
char *describe_settings(const point *p, unsigned varying);

/* "L1", "L2", "L3" or "DRAM". "beyond L2" if the run lists no L3, which may be hidden from a
 * virtual machine, and "" if the caches that it lists do not settle it. */
const char *cache_level(const results *run, uint64_t size_bytes);

/* "256 KiB (L2)" */
phrase as_size_and_level(const results *run, uint64_t size_bytes);

/* A measured rate; "<" marks an upper bound, and "~" one that was too low to count. */
phrase as_measured_rate(const record *r);

/* "layout", "peer", "plug-in" and so on. */
const char *kind_name(const point *p);

/* The run's label, or as much of its path as tells it from the others. The text is interned. */
const char *run_label(const results *runs, size_t count, size_t index);

/* For a heading: "way of calling", "hit rate". */
phrase as_axis_name(axis a);

#endif
