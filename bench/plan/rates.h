/* Planning the points that have a target rate. They all hold the same keys, and each subject takes
 * the memory that it needs. */
#ifndef BENCH_RATES_H
#define BENCH_RATES_H

#include "subjects/registry.h"

/* As plan_point. A subject that promises no rate gets the point's own size. */
const char *plan_for_target(const subject *s, record *r);

/* The same for a contest of speed, which allows each side a tenth more memory than an ideal classic
 * filter. Unless the point has a k, the subject brings the lowest multiple of 4 that fits. */
const char *plan_for_contest(const subject *s, record *r);

/* A planned point's memory, as a multiple of its size. */
double memory_over_classic(const record *r);

#endif
