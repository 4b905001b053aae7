#include "capacity.h"
#include "base/units.h"

#include <math.h>

constexpr double TOLERATED_SURPLUS = 0.1;

double doubt_in(double keys) {
    return 3 * sqrt(keys) + 1;
}

uint64_t capacity_at(const bb_filter *filter, double fpr) {
    bb_options o = bb_options_of(filter);
    uint64_t fits = 0, too_many = 64 * o.size_bytes; /* eight keys a bit */
    while (too_many - fits > 1) {
        uint64_t middle = fits + (too_many - fits) / 2;
        *(bb_predict_fpr(o.layout, o.k, o.size_bytes, middle) <= fpr ? &fits : &too_many) = middle;
    }
    return fits;
}

key_limit limit_of(const bb_filter *filter, const char *name, const char *advice) {
    double rate = bb_options_of(filter).stated_fpr;
    uint64_t keys = capacity_at(filter, rate > 0 ? rate : HIGHEST_UNSTATED_RATE);
    return (key_limit){name, advice, .keys = keys, .next_check = keys / 2};
}

key_limit limit_for_count(const char *typed, uint64_t keys) {
    return (key_limit){.advice = "raise --count, or leave it out",
                       .count = typed,
                       .keys = keys,
                       .next_check = keys};
}

/* By how many the distinct keys surely pass the capacity. Repeats take no room, so it is the bits
 * that tell; but a new filter cannot hold more keys than it was given lines. */
static double surplus_of(const key_limit *c, bb_stats stats) {
    double keys = c->count ? fmin(stats.keys, (double)c->lines) : stats.keys;
    return keys - (double)c->keys - doubt_in((double)c->keys);
}

static bool judge(const key_limit *c, const bb_filter *filter, bool finished) {
    bb_stats stats = bb_estimate(filter);
    double stated = bb_options_of(filter).stated_fpr;
    if (!c->count && stats.fpr <= (stated > 0 ? stated : HIGHEST_UNSTATED_RATE)) {
        return true;
    }
    phrase rate = as_percent(stats.fpr);
    if (!c->count && stated == 0) {
        return fail("%s is too full: %s of absent keys would pass; %s", c->name, rate.text,
                    c->advice);
    }
    g_autofree char *limit = c->count ? g_strdup_printf("--count %s", c->count)
                                      : g_strdup_printf("the %s that %s has room for at %s",
                                                        as_count((double)c->keys).text, c->name,
                                                        as_percent(stated).text);
    double surplus = surplus_of(c, stats);
    if (surplus > TOLERATED_SURPLUS * (double)c->keys) {
        return fail("there are far more keys than %s, and the rate had risen to %s; %s", limit,
                    rate.text, c->advice);
    }
    if (finished && surplus > 0) {
        note("about %s distinct keys are more than %s, so the rate is %s",
             as_count(round(stats.keys)).text, limit, rate.text);
    }
    return true;
}

bool count_lines(key_limit *c, const bb_filter *filter, uint64_t lines) {
    c->lines += lines;
    if (c->lines <= c->next_check) {
        return true;
    }
    c->next_check = c->lines + c->keys / 2;
    return judge(c, filter, false);
}

bool check_capacity(const key_limit *c, const bb_filter *filter) {
    return (c->count && c->lines <= c->keys) || judge(c, filter, true);
}
