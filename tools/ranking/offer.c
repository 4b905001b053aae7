#include "offer.h"

#include <math.h>

/* How far, as a factor of bits a key, a time may be carried from the density that it was taken at.
 * With k and the size fixed a layout does the same work at any density, so the model reaches far;
 * the rule of thumb for other filters is good only nearby. */
#define MODEL_REACH 1.5
#define EXTRAPOLATION_REACH 1.3

static double distance(double a, double b) {
    return fabs(log(a / b));
}

static offer as_measured(const record *r) {
    return (offer){r, NULL, BASIS_MEASURED, r->at.k, bits_per_member(r), rate_of(r), r->ns_per_key};
}

/* Of two records that would do, all subjects prefer the same density: that of a typical filter
 * with this rate. Their times then come from the same rounds, and can be paired. */
static bool is_more_typical(const record *r, const record *other, double rate) {
    double typical = 1.55 * -log2(rate);
    return distance(r->at.bits_per_key / r->at.load, typical) <
           distance(other->at.bits_per_key / other->at.load, typical);
}

/* NaN if the layout cannot reach the rate with that k. */
static double model_bits(const study *s, const point *p, double rate) {
    const uint64_t keys = 1000000;
    g_autofree char *question = g_strdup_printf("%s %u %a", p->family, (unsigned)p->k, rate);
    double *bits = g_hash_table_lookup(s->model_bits, question);
    if (!bits) {
        bb_options options = {
            .capacity = keys, .fpr = rate, .layout = find_layout(p->family), .k = (unsigned)p->k};
        bb_plan plan;
        bits = g_new(double, 1);
        *bits = options.layout && bb_plan_filter(&options, &plan) == BB_OK
                    ? 8 * (double)plan.size_bytes / (double)keys
                    : NAN;
        g_hash_table_insert(s->model_bits, g_steal_pointer(&question), bits);
    }
    return *bits;
}

/* Takes the measured k that needs the least memory. */
static bool by_model(const study *s, slice records, double rate, offer *made) {
    made->timed = NULL;
    for (size_t i = 0; i < records.count; i++) {
        const record *r = records.records[i];
        if (!is_ours(r) || breaks_promise(r)) {
            return false;
        }
        double bits = model_bits(s, &r->at, rate);
        if (distance(bits, bits_per_member(r)) <= log(MODEL_REACH) &&
            (!made->timed || bits < made->bits_per_key ||
             (bits == made->bits_per_key && is_more_typical(r, made->timed, rate)))) {
            *made = (offer){r, NULL, BASIS_MODEL, r->at.k, bits, rate, r->ns_per_key};
        }
    }
    return made->timed != NULL;
}

/* The logarithm of a filter's rate falls about in step with its bits a key. */
static bool by_measured_rates(slice records, double rate, offer *made) {
    const record *above = NULL, *below = NULL;
    for (size_t i = 0; i < records.count; i++) {
        const record *r = records.records[i], **side = rate_of(r) > rate ? &above : &below;
        if (!r->at.sizes_itself && rate_of(r) < 1 &&
            (!*side || distance(rate_of(r), rate) < distance(rate_of(*side), rate))) {
            *side = r;
        }
    }
    if (above && below) {
        double share = distance(rate, rate_of(above)) / distance(rate_of(below), rate_of(above));
        *made = (offer){above,
                        below,
                        BASIS_INTERPOLATED,
                        above->at.k == below->at.k ? above->at.k : 0,
                        (1 - share) * bits_per_member(above) + share * bits_per_member(below),
                        rate,
                        blend_costs(above->ns_per_key, below->ns_per_key, share)};
        return true;
    }
    const record *nearest = above ? above : below;
    if (!nearest || distance(log(rate), log(rate_of(nearest))) > log(EXTRAPOLATION_REACH)) {
        return false;
    }
    *made = as_measured(nearest);
    made->basis = BASIS_EXTRAPOLATED;
    made->bits_per_key *= log(rate) / log(made->fpr);
    made->fpr = rate;
    return true;
}

static bool as_it_is(slice records, double rate, offer *made) {
    made->timed = NULL;
    for (size_t i = 0; i < records.count; i++) {
        const record *r = records.records[i];
        if (rate_of(r) <= rate &&
            (!made->timed || (r->at.sizes_itself ? is_more_typical(r, made->timed, rate)
                                                 : bits_per_member(r) < made->bits_per_key))) {
            *made = as_measured(r);
        }
    }
    return made->timed != NULL;
}

bool make_offer(const study *s, slice records, double rate, offer *made) {
    return by_model(s, records, rate, made) || by_measured_rates(records, rate, made) ||
           as_it_is(records, rate, made);
}

contender contender_of_offer(const offer *o) {
    contender c = contender_of(o->timed);
    c.owner = o;
    c.cost = o->ns_per_key;
    c.rounds = o->also_timed ? 0 : c.rounds;
    c.bytes = o->bits_per_key / 8;
    c.fpr = o->fpr;
    return c;
}
