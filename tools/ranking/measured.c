#include "measured.h"

#include <math.h>

const char *instruction_set(const results *run, const record *r) {
    const char *backend = r->at.backend;
    if (!*backend || g_str_equal(backend, "plain") || g_str_equal(backend, "system")) {
        return nullptr;
    }
    /* Files of 0.1 say here how code was inlined; it was built for the run's backend. */
    bool unsaid = g_str_equal(backend, r->at.compiler) || g_str_equal(backend, "inline");
    return unsaid ? context_text(run, "backend") : backend;
}

const char *leading_backend(const results *run) {
    const char *best = context_text(run, "backend"), *first = nullptr;
    for (const record *r = run->records; r < run->records + run->count; r++) {
        const char *own = is_ours(&r->at) ? instruction_set(run, r) : nullptr;
        if (own && (!r->at.backend_asked || g_str_equal(own, best))) {
            return best;
        }
        first = first ? first : own;
    }
    return first ? first : best;
}

/* A file that was edited may have samples that no longer belong to its times. */
static bool has_rounds(const record *r) {
    return r->repetitions > 0 &&
           fabs(median_interval(r->samples, r->repetitions).value / r->ns_per_key.value - 1) < 1e-3;
}

interval time_ratio(const record *a, const record *b) {
    bool paired = same_on_axes(&a->at, &b->at, VARY(AXIS_OP) - 1) && has_rounds(a) && has_rounds(b);
    return paired ? paired_ratio(a->samples, b->samples, smaller(a->repetitions, b->repetitions))
                  : ratio_interval(a->ns_per_key, b->ns_per_key);
}

double rate_of(const record *r) {
    bool borne_out = r->fpr_model > 0 && r->fpr_model >= r->fpr.low && r->fpr_model <= r->fpr.high;
    return borne_out ? r->fpr_model : r->fpr.value;
}

bool same_build(const point *a, const point *b) {
    return g_str_equal(a->layout, b->layout) && g_str_equal(a->compiler, b->compiler) &&
           g_str_equal(a->backend, b->backend);
}
