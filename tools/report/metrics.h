/* What the plots take from a record. */
#ifndef TOOLS_METRICS_H
#define TOOLS_METRICS_H

#include "chart.h"
#include "records/slice.h"

#define THROUGHPUT_LABEL "throughput (million keys a second)"
#define RATE_LABEL "false-positive rate"

enum { MOST_SERIES = 40 };

typedef enum { THROUGHPUT, LATENCY, RATE } metric;

static inline interval throughput_of(const record *r) {
    return ratio_interval(exactly(1e3), r->ns_per_key);
}

static inline datum datum_of(const record *r, interval x, metric y) {
    return (datum){x,
                   y == RATE      ? r->fpr
                   : y == LATENCY ? r->ns_per_key
                                  : throughput_of(r),
                   y == RATE && r->fpr_is_upper_bound, NULL};
}

static inline bool has_rate(const record *r) {
    return r->fpr.value > 0;
}

static inline bool is_layout_with_rate(const record *r) {
    return is_layout_record(r) && has_rate(r);
}

#endif
