#ifndef BENCH_STATS_H
#define BENCH_STATS_H

#include "support.h"

enum { MAX_SAMPLES = 100 };

typedef struct {
    double value, low, high;
} interval;

/* Sorts the values in place, and returns their median. */
double sort_for_median(double *values, size_t count);

/* The median with a 95% interval that assumes no distribution. With fewer than six samples, the
 * interval is their range. */
interval median_interval(const double *samples, size_t count);

/* Whether the interval is wider than a fifth of the time. */
bool is_scattered(interval time);

/* False positives counted on one or more filters, with the same number of probes each. */
typedef struct {
    uint64_t filters, probes, hits;
    double squared_hits;
} rate_tally;

void tally_filter(rate_tally *tally, uint64_t probes, uint64_t hits);

/* Wilson's 95% interval, widened by the variation between the filters. With no hits, the value
 * is the upper bound. */
interval rate_interval(const rate_tally *tally);

/* The widest ratio that the two intervals allow: for times that were not taken side by side. */
interval ratio_interval(interval numerator, interval denominator);

/* The median of each round's own ratio, with its interval. What slows a whole round cancels. */
interval paired_ratio(const double *numerator, const double *denominator, size_t rounds);

/* Where code and data happen to lie in memory moves a time by this much from one run to the next,
 * and no interval within a run shows it. */
constexpr double TIE_MARGIN = 0.02;

/* Whether the whole interval lies on one side of 1, by more than the margin. */
bool ratio_separates(interval ratio);

#endif
