#include "stats.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

static int ascending(const void *a, const void *b) {
    double x = *(const double *)a, y = *(const double *)b;
    return (x > y) - (x < y);
}

double sort_for_median(double *values, size_t count) {
    qsort(values, count, sizeof *values, ascending);
    return (values[(count - 1) / 2] + values[count / 2]) / 2;
}

interval median_interval(const double *samples, size_t count) {
    double sorted[MAX_SAMPLES];
    memcpy(sorted, samples, count * sizeof *samples);
    double median = sort_for_median(sorted, count);
    /* How many samples fall below the true median is binomial: drop 2.5% from each tail. */
    size_t dropped = 0;
    double term = ldexp(1, -(int)count);
    for (double tail = term;; dropped++) {
        term *= (double)(count - dropped) / (double)(dropped + 1);
        tail += term;
        if (tail > 0.025) {
            break;
        }
    }
    return (interval){median, sorted[dropped], sorted[count - 1 - dropped]};
}

void tally_filter(rate_tally *tally, uint64_t probes, uint64_t hits) {
    tally->filters++;
    tally->probes += probes;
    tally->hits += hits;
    tally->squared_hits += (double)hits * (double)hits;
}

interval rate_interval(const rate_tally *tally) {
    const double z = 1.96;
    double n = (double)tally->probes, rate = (double)tally->hits / n;
    if (tally->filters > 1 && rate > 0 && rate < 1) {
        double filters = (double)tally->filters, mean = (double)tally->hits / filters;
        double variance = (tally->squared_hits - filters * mean * mean) / (filters - 1);
        n /= fmax(1, variance / (mean * (1 - rate)));
    }
    double centre = (rate + z * z / (2 * n)) / (1 + z * z / n);
    double spread = z * sqrt(rate * (1 - rate) / n + z * z / (4 * n * n)) / (1 + z * z / n);
    double high = fmin(1, centre + spread);
    return tally->hits ? (interval){rate, centre - spread, high} : (interval){high, 0, high};
}

interval ratio_interval(interval numerator, interval denominator) {
    return (interval){numerator.value / denominator.value, numerator.low / denominator.high,
                      numerator.high / denominator.low};
}

interval paired_ratio(const double *numerator, const double *denominator, size_t rounds) {
    double ratios[MAX_SAMPLES];
    for (size_t i = 0; i < rounds; i++) {
        ratios[i] = numerator[i] / denominator[i];
    }
    return median_interval(ratios, rounds);
}

bool ratio_separates(interval ratio) {
    return ratio.low > 1 + TIE_MARGIN || ratio.high < 1 / (1 + TIE_MARGIN);
}

bool is_scattered(interval time) {
    return time.high - time.low > 0.2 * time.value;
}
