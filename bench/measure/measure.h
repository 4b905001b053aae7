/* Measures a group: points whose filters hold the same keys. */
#ifndef BENCH_MEASURE_H
#define BENCH_MEASURE_H

#include "estimate.h"
#include "rounds.h"

/* The records come with their planned points and models, and leave with their measurements. */
bool measure_group(const session *s, record *records, size_t count, progress_sink progress);

/* The same, for a caller that draws its own conclusions, and so knows where more rounds help. */
bool measure_refereed(const session *s, record *records, size_t count, referee judge,
                      progress_sink progress);

#endif
