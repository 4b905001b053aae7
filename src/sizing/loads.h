/* The rate in a part of the array, such as a block, that each key falls into with some chance.
 * The number of keys there, its load, is binomial. Light loads are summed one by one, which keeps
 * small rates exact. Heavy ones would take too long, and have a short alternating sum instead. */
#ifndef BB_LOADS_H
#define BB_LOADS_H

#include "base.h"

#include <stdatomic.h>

/* With a mean of up to BB_LIGHT_LOAD, loads from BB_LOADS on are too rare to count. */
constexpr double BB_LIGHT_LOAD = 48.0;
enum { BB_LOADS = 128 };

/* The chance that a probe passes at each load. It depends on no request, so it is worked out
 * when first needed and then kept. Threads that race to do so store the same values. */
typedef struct {
    atomic_uint known;
    _Atomic double passes[BB_LOADS];
} bb_load_table;

/* Writes the first `loads` entries of a table. */
typedef void bb_tabulate(const void *part, unsigned loads, double *passes);

double bb_light_rate(bb_load_table *table, bb_tabulate *tabulate, const void *part, uint64_t keys,
                     double chance);

/* For a part that is passed at load L with the chance
 * subsets[0] - subsets[1] * (1 - hit[1])^L + subsets[2] * (1 - hit[2])^L ... up to index k. */
double bb_heavy_rate(const double *subsets, const double *hit, unsigned k, uint64_t keys,
                     double chance);

#endif
