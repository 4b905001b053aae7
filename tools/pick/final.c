/* Times the finalists on this machine. */
#include "candidates.h"
#include "measure/estimate.h"
#include "ranking/ranking.h"
#include "search.h"
#include "sources.h"
#include "subjects/registry.h"

constexpr double MOST_SECONDS = 30.0;

/* Beyond this, a rival's build takes more time and memory than all the other finalists together. */
enum { MOST_KEYS_FOR_AN_ASIDE = 16000000 };

typedef struct {
    session *session;
    const need *need;
    evidence *evidence;
    trial_scale scale; /* of the last trial */
} this_machine;

static bool has_failed(const candidate *c) {
    return is_foreign(&c->at) && registry_at(registry_rank(c->at.layout))->failed;
}

/* A peer or rival that cannot be built must not cost the user the answer, so the trial is run again
 * without it. A failure of ours, or of the user's own filter, is the answer. */
static bool time_here(void *context, trial t, GArray *list) {
    this_machine *m = context;
    while (list->len > 0 &&
           !run_trial(m->session, m->need, t, candidate_at(list, 0), list->len, &m->scale)) {
        const char *failed = nullptr;
        for (guint i = list->len; i-- > 0;) {
            if (has_failed(candidate_at(list, i))) {
                failed = candidate_at(list, i)->at.layout;
                g_array_remove_index(list, i);
            }
        }
        if (!failed) {
            return false;
        }
        add_warning(m->evidence, "%s failed, and is left out.", failed);
    }
    return true;
}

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
    bool any_competes = any_candidate(competes, n, list);
    for (guint i = list->len; any_competes && n->count > MOST_KEYS_FOR_AN_ASIDE && i-- > 0;) {
        const candidate *c = candidate_at(list, i);
        if (!competes(n, &c->at) && c->at.updates != UPDATES_INSERTS) {
            g_array_append_vals(aside, c, 1);
            g_array_remove_index(list, i);
        }
    }
    return aside;
}

/* Times them beside the best finalist with fewer keys, and carries the ratios over. */
static bool time_aside(this_machine *m, trial t, GArray *aside) {
    evidence *e = m->evidence;
    rank_candidates(m->need, e->timed);
    const candidate real = *candidate_at(e->timed, 0);
    g_array_prepend_vals(aside, &real, 1);
    t.most_keys = MOST_KEYS_FOR_AN_ASIDE;
    t.label = "timing other kinds of filter";
    if (!time_here(m, t, aside)) {
        return false;
    }
    for (size_t i = 1; i < aside->len; i++) {
        const candidate *small = candidate_at(aside, 0);
        double faster = small->probe.ns.value / real.probe.ns.value;
        candidate c = *candidate_at(aside, i);
        c.probe = measured_timing(ratio_interval(c.probe.ns, (interval){faster, faster, faster}),
                                  c.probe.unstable);
        c.insert_ns *= real.insert_ns / small->insert_ns;
        c.fill_ns *= real.fill_ns / small->fill_ns;
        c.rounds = 0;
        g_array_append_val(e->timed, c);
    }
    g_string_append_printf(e->source, " Other kinds of filter were compared at %s keys.",
                           as_count((double)m->scale.keys).text);
    return true;
}

static void describe_source(const this_machine *m, size_t listed) {
    evidence *e = m->evidence;
    if (m->scale.limit) {
        g_string_printf(
            e->source,
            "Extrapolated from filters of %s keys at the same bits a key, limited by %s,",
            as_count((double)m->scale.keys).text, m->scale.limit);
    } else {
        g_string_assign(e->source, "Measured at the real size");
    }
    g_string_append_printf(
        e->source, " on %s with the %s backend; %u of %zu candidates were timed in full.",
        m->session->cpus.cpu_model, m->need->workload.backend, e->timed->len, listed);
    if (m->scale.into_cache && m->scale.limit) {
        add_warning(e, "The filters that were timed fit the caches better than the real ones will, "
                       "so expect longer times.");
    }
}

static void drop_those_over_the_ceilings(const need *n, GArray *list) {
    for (guint i = list->len; i-- > 0;) {
        const candidate *c = candidate_at(list, i);
        if (!within_ceilings(n, c)) {
            note("left out: %s, which was measured at %s and a rate of %s", c->at.subject,
                 as_bytes(c->bytes).text, as_percent(c->fpr).text);
            g_array_remove_index(list, i);
        }
    }
}

bool measure_candidates(session *s, const need *n, bool exhaustive, evidence *e) {
    s->without_control = true;
    size_t listed = e->timed->len;
    this_machine m = {s, n, e, {0}};
    if (!check_placement(s, &n->workload) ||
        !search((stopwatch){time_here, &m, s->cpus.cache_bytes}, n, exhaustive, e->timed)) {
        return false;
    }
    if (!any_candidate(can_serve, n, e->timed)) {
        return true;
    }
    g_autoptr(GArray) aside = set_aside(n, e->timed);
    trial t = {final_effort(s, n, e->timed, exhaustive), 0, exhaustive ? INFINITY : MOST_SECONDS,
               "timing the finalists"};
    if (!time_here(&m, t, e->timed)) {
        return false;
    }
    describe_source(&m, listed);
    bool ok = aside->len == 0 || time_aside(&m, t, aside);
    drop_those_over_the_ceilings(n, e->timed);
    return ok;
}
