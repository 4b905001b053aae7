#include "change.h"

#include <math.h>

/* The control has noise of its own. So it may explain a change, up to the whole of it, but may not
 * make one out of a time that stayed the same. */
static double explained_by_host(double time, double host) {
    return isnan(host) ? 1 : CLAMP(host, fmin(1, time), fmax(1, time));
}

static double fastest(const record *r) {
    double least = r->ns_per_key.low;
    for (size_t i = 0; i < r->repetitions; i++) {
        least = fmin(least, r->samples[i]);
    }
    return least;
}

/* An unstable point may be off by as much again as its interval is wide. */
static double doubt(const record *r) {
    return *r->unstable ? r->ns_per_key.high / r->ns_per_key.low : 1;
}

/* A run has hundreds of 95% intervals, so they must be a tenth apart, on more than a handful of
 * keys. No share that is allowed for the time excuses a higher rate. */
static bool rate_rose(const record *before, const record *after) {
    bool known = after->fpr_is_modelled || after->false_positives >= 20;
    return known && after->fpr.low > 1.1 * before->fpr.high;
}

change judge_change(const record *before, const record *after, double allowed) {
    interval time = ratio_interval(after->ns_per_key, before->ns_per_key);
    interval host = ratio_interval(after->control_ns, before->control_ns);
    double part = explained_by_host(time.value, host.value), limit = 1 + allowed;
    change c = {
        time, host.value, {time.value / part, time.low / part, time.high / part}, CHANGE_NONE};
    if (rate_rose(before, after)) {
        c.verdict = CHANGE_RATE;
    } else if (c.code.low > 1 && c.code.value > limit) {
        /* Other work spares some repetitions; slower code spares none. */
        bool always = fastest(after) / fastest(before) / part > limit;
        bool clear = c.code.low > limit * doubt(before) * doubt(after);
        bool doubted = *before->unstable || *after->unstable;
        c.verdict = always && (clear || !doubted) ? CHANGE_FAILS : CHANGE_UNSURE;
    } else if (ratio_interval(time, host).low > limit) {
        c.verdict = CHANGE_UNSURE; /* a faster host may hide slower code */
    } else if (ratio_separates(c.code)) {
        c.verdict = c.code.value > 1 ? CHANGE_SLOWER : CHANGE_FASTER;
    } else if (ratio_separates(time) && part != 1) {
        c.verdict = CHANGE_HOST;
    }
    return c;
}
