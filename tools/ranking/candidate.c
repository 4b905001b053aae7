#include "candidate.h"
#include "plans.h"

GArray *new_candidates(void) {
    return g_array_new(false, false, sizeof(candidate));
}

candidate candidate_of(const point *at, double bytes, double fpr) {
    return (candidate){*at,
                       bytes,
                       fpr,
                       .measured_fpr = NAN,
                       .probe = measured_timing((interval){NAN, NAN, NAN}, ""),
                       .insert_ns = NAN,
                       .fill_ns = NAN};
}

candidate smallest_of(const need *n, bb_layout layout) {
    point p = n->workload;
    p.subject = p.layout = p.family = bb_layout_name(layout);
    p.kind = KIND_LAYOUT;
    p.updates = is_static_layout(layout) ? UPDATES_STATIC : UPDATES_INSERTS;
    candidate c = candidate_of(&p, INFINITY, NAN);
    g_autoptr(GArray) plans = list_plans(n, layout, USEFUL_KS);
    for (guint i = 0; can_serve(n, &p) && i < plans->len; i++) {
        const bb_plan *plan = &g_array_index(plans, bb_plan, i);
        p.k = plan->k;
        double bytes = (double)plan->size_bytes * (double)p.filters;
        c = bytes < c.bytes ? candidate_of(&p, bytes, plan->fpr) : c;
    }
    return c;
}

double least_memory(const need *n) {
    double least = INFINITY;
    for (bb_layout layout = 1; bb_layout_name(layout); layout++) {
        least = fmin(least, smallest_of(n, layout).bytes);
    }
    return least;
}

bool leads_its_kind(const GArray *list, const candidate *c) {
    const candidate *first = candidate_at(list, 0);
    while (!same_kind(first, c)) {
        first++;
    }
    return first == c;
}

bool has_subject(const GArray *list, const point *p) {
    bool found = false;
    EACH_CANDIDATE(c, list) {
        found = found || g_str_equal(c->at.layout, p->layout);
    }
    return found;
}

void take_rate(const record *measured, candidate *c) {
    bool counted = !measured->fpr_is_upper_bound && !measured->fpr_is_modelled;
    c->measured_fpr = counted ? measured->fpr.value : NAN;
    if (isnan(measured->fpr_model) ? !(measured->fpr.low <= c->fpr) : breaks_promise(measured)) {
        c->fpr = measured->fpr.high;
    }
}

bool suits_its_workload(const point *p) {
    return p->kind != KIND_INLINE ||
           (p->access != ACCESS_BATCH && p->access != ACCESS_EACH && !*p->supplied);
}

bool can_serve(const need *n, const point *p) {
    return n->updates == UPDATES_STATIC || p->updates == UPDATES_DELETES ||
           p->updates == n->updates;
}

bool competes(const need *n, const point *p) {
    return can_serve(n, p) && (is_ours(p) || p->kind == KIND_PLUGIN);
}

bool any_candidate(point_test test, const need *n, const GArray *list) {
    EACH_CANDIDATE(c, list) {
        if (test(n, &c->at)) {
            return true;
        }
    }
    return false;
}

point_test who_may_win(const need *n, const GArray *list) {
    return any_candidate(competes, n, list) ? competes : can_serve;
}

bool can_be_named(const need *n, const point *p) {
    return p->kind != KIND_BASELINE && (can_serve(n, p) || n->updates == UPDATES_INSERTS);
}

bool within_ceilings(const need *n, const candidate *c) {
    return !(c->fpr > highest_rate(n)) && !(n->memory > 0 && c->bytes > n->memory) &&
           c->bytes / (double)n->workload.filters <= (double)BB_MAX_SIZE_BYTES;
}

bool saves_memory(const need *n, const candidate *c, const candidate *other) {
    bool rate_is_all = n->fpr > 0 && isnan(n->miss_ns);
    return c->fpr <= (rate_is_all ? n->fpr : other->fpr) && c->bytes < 0.95 * other->bytes;
}

const char *name_with_k(const candidate *c) {
    g_autofree char *name = g_strdup_printf("%s with k = %u", c->at.subject, (unsigned)c->at.k);
    return c->at.k && c->at.kind != KIND_RIVAL ? g_intern_string(name) : c->at.subject;
}
