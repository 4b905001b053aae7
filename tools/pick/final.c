/* Times the finalists on this machine. */
#include "cost.h"
#include "evidence.h"
#include "measure/estimate.h"
#include "shortlist.h"
#include "trial.h"

#include <math.h>

#define MOST_SECONDS 30.0

/* Beyond this, a rival's build takes more time and memory than all the other finalists together. */
enum { MOST_KEYS_FOR_AN_ASIDE = 16000000 };

static effort final_effort(const session *s, const need *n, const GArray *list, bool exhaustive) {
    /* Close rivals are told apart best by many short turns. But the warm-up flatters single calls
     * on a filter that only just fits the last cache, until they have run for a while. */
    double bytes = candidate_at(list, 0)->bytes;
    bool flattered = n->workload.access != ACCESS_BATCH &&
                     bytes > (double)cache_size(&s->cpus, 2) &&
                     bytes < 2 * (double)last_cache_bytes(&s->cpus);
    return (effort){.repetitions = 6,
                    .min_seconds = flattered ? 0.02 : 0.004,
                    .probe_budget = 1 << 21,
                    .extra_seconds = exhaustive ? 10 : 1.5};
}

/* Takes out of the list those that are slow to build, and can only be named beside the winner. */
static GArray *set_aside(const need *n, GArray *list) {
    GArray *aside = new_candidates();
    bool any_competes = any_competitor(n, list);
    for (guint i = list->len; any_competes && n->count > MOST_KEYS_FOR_AN_ASIDE && i-- > 0;) {
        const candidate *c = candidate_at(list, i);
        if (!competes(n, &c->at) && c->at.updates != UPDATES_INSERTS) {
            g_array_append_vals(aside, c, 1);
            g_array_remove_index(list, i);
        }
    }
    return aside;
}

/* Times them beside the cheapest finalist with fewer keys, and carries the ratios over. */
static bool time_aside(session *s, const need *n, trial t, GArray *aside, evidence *e) {
    rank_candidates(n, e->timed);
    const candidate real = *candidate_at(e->timed, 0);
    g_array_prepend_vals(aside, &real, 1);
    t.most_keys = MOST_KEYS_FOR_AN_ASIDE;
    t.label = "timing other kinds of filter";
    trial_scale scale;
    if (!run_trial(s, n, t, candidate_at(aside, 0), aside->len, &scale)) {
        return false;
    }
    const candidate *small = candidate_at(aside, 0);
    double slower = real.probe_ns.value / small->probe_ns.value;
    for (size_t i = 1; i < aside->len; i++) {
        candidate c = *candidate_at(aside, i);
        c.probe_ns = (interval){slower * c.probe_ns.value, slower * c.probe_ns.low,
                                slower * c.probe_ns.high};
        c.insert_ns *= real.insert_ns / small->insert_ns;
        c.fill_ns *= real.fill_ns / small->fill_ns;
        c.rounds = 0;
        g_array_append_val(e->timed, c);
    }
    g_string_append_printf(e->source, " Other kinds of filter were compared at %s keys.",
                           as_count((double)scale.keys).text);
    return true;
}

static void describe_source(const session *s, const need *n, trial_scale scale, size_t listed,
                            evidence *e) {
    if (scale.limit) {
        g_string_printf(
            e->source,
            "Extrapolated from filters of %s keys at the same bits a key, limited by %s,",
            as_count((double)scale.keys).text, scale.limit);
    } else {
        g_string_assign(e->source, "Measured at the real size");
    }
    g_string_append_printf(e->source,
                           " on %s with the %s backend; %u of %zu candidates were timed in full.",
                           s->cpus.cpu_model, n->workload.backend, e->timed->len, listed);
    if (scale.into_cache && scale.limit) {
        add_doubt(e, "The filters that were timed fit the caches better than the real ones will, "
                     "so expect longer times.");
    }
}

bool measure_candidates(session *s, const need *n, bool exhaustive, evidence *e) {
    s->without_control = true;
    size_t listed = e->timed->len;
    if (!check_placement(s, &n->workload) || !shortlist(s, n, exhaustive, &e->timed)) {
        return false;
    }
    if (!any_serves(n, e->timed)) {
        return true;
    }
    g_autoptr(GArray) aside = set_aside(n, e->timed);
    trial t = {final_effort(s, n, e->timed, exhaustive), 0, exhaustive ? INFINITY : MOST_SECONDS,
               "timing the finalists"};
    trial_scale scale;
    if (!run_trial(s, n, t, candidate_at(e->timed, 0), e->timed->len, &scale)) {
        return false;
    }
    describe_source(s, n, scale, listed, e);
    return aside->len == 0 || time_aside(s, n, t, aside, e);
}
