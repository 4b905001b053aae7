#include "verdict.h"

#include <math.h>

/* Round rates are offered up to this factor beyond the measured ones. */
#define RATE_REACH 2.5

/* Within a situation, the same code may be there under two labels, with and without its backend. */
static uint64_t build_key(const point *p, unsigned axes) {
    point build = {.subject = p->compiler, .backend = p->backend};
    return axes_key(&build, axes) + (p->k_asked ? p->k : 0);
}

/* The best offer of a subject's builds, and of a peer's k. False if it has none. */
static bool best_offer(const study *s, slice records, double rate, offer *best) {
    g_autoptr(GArray) builds = split_by_key(records, build_key, VARY_SUBJECT);
    g_autofree offer *offers = g_new(offer, builds->len);
    g_autofree contender *list = g_new(contender, builds->len);
    size_t count = 0;
    for (guint i = 0; i < builds->len; i++) {
        if (make_offer(s, g_array_index(builds, slice, i), rate, &offers[count])) {
            list[count] = contender_of_offer(&offers[count]);
            count++;
        }
    }
    if (count > 0) {
        *best = *(const offer *)list[rank_contenders(list, count).fastest].owner;
    }
    return count > 0;
}

/* Makes an offer for each subject, and returns how many. */
static size_t collect_offers(const study *s, const verdict *v, offer *offers) {
    g_autoptr(GArray) subjects = split_by_name(v->where->filters, 0);
    size_t count = 0;
    for (guint i = 0; i < subjects->len; i++) {
        slice records = g_array_index(subjects, slice, i);
        if (best_offer(s, records, v->rate, &offers[count])) {
            count++;
        } else {
            g_ptr_array_add(v->unreached, (void *)short_name(&records.records[0]->at));
        }
    }
    return count;
}

/* Ranks the offers that can be recommended, or those that cannot, and appends them. */
static void place(verdict *v, const offer *offers, size_t count, bool recommendable) {
    g_autofree contender *list = g_new(contender, count + 1);
    size_t entered = 0;
    for (size_t i = 0; i < count; i++) {
        if (can_be_recommended(offers[i].timed) == recommendable) {
            list[entered++] = contender_of_offer(&offers[i]);
        }
    }
    standing result = rank_contenders(list, entered);
    if (v->count == 0) {
        v->candidates = entered;
        v->standing = result;
    }
    for (size_t i = 0; i < entered; i++) {
        v->placings[v->count++].offer = *(const offer *)list[i].owner;
    }
}

verdict judge(const study *s, const situation *where, double rate) {
    verdict v = {.where = where,
                 .rate = rate,
                 .placings = g_new0(placing, where->filters.count),
                 .unreached = g_ptr_array_new()};
    g_autofree offer *offers = g_new(offer, where->filters.count);
    size_t count = collect_offers(s, &v, offers);
    place(&v, offers, count, true);
    place(&v, offers, count, false);
    for (size_t i = 0; i < v.count; i++) {
        contender own = contender_of_offer(&v.placings[i].offer);
        contender winner = contender_of_offer(&v.placings[0].offer);
        v.placings[i].time_ratio = i ? cost_ratio(&own, &winner) : (interval){1, 1, 1};
    }
    return v;
}

void verdict_free(verdict *v) {
    g_clear_pointer(&v->placings, g_free);
    g_clear_pointer(&v->unreached, g_ptr_array_unref);
}

GArray *rates_within_reach(const situation *where) {
    static const double steps[] = {5, 3, 2, 1};
    bool any_recommendable = false;
    for (size_t i = 0; i < where->filters.count; i++) {
        any_recommendable |= can_be_recommended(where->filters.records[i]);
    }
    double lowest = 1, highest = 0;
    for (size_t i = 0; i < where->filters.count; i++) {
        const record *r = where->filters.records[i];
        if (can_be_recommended(r) == any_recommendable) {
            lowest = fmin(lowest, rate_of(r));
            highest = fmax(highest, rate_of(r));
        }
    }
    GArray *rates = g_array_new(FALSE, FALSE, sizeof(double));
    for (int decade = 1; decade <= DBL_DIG; decade++) {
        for (size_t i = 0; i < COUNT_OF(steps); i++) {
            double rate = steps[i] / pow(10, decade);
            if (rate <= highest * RATE_REACH && rate >= lowest / RATE_REACH) {
                g_array_append_val(rates, rate);
            }
        }
    }
    if (rates->len == 0) {
        g_array_append_val(rates, highest);
    }
    return rates;
}

double nearest_rate(const situation *where, double wanted) {
    g_autoptr(GArray) rates = rates_within_reach(where);
    double nearest = g_array_index(rates, double, 0);
    for (guint i = 1; i < rates->len; i++) {
        double rate = g_array_index(rates, double, i);
        nearest = fabs(log(rate / wanted)) < fabs(log(nearest / wanted)) ? rate : nearest;
    }
    return nearest;
}
