#include "candidates.h"
#include "ranking/plans.h"
#include "subjects/subject.h"

void note_if_left_out(const need *n, const point *p, const GArray *timed, const char *reason) {
    if (p->kind == KIND_PLUGIN && (!has_subject(timed, p) || !can_serve(n, p))) {
        note("left out: %s, since %s", p->layout,
             can_serve(n, p)                 ? reason
             : n->updates == UPDATES_DELETES ? "it cannot delete keys"
                                             : "it needs all its keys at once; see --static");
    }
}

static record unplanned(const need *n) {
    record r = usual_record();
    r.at = n->workload;
    r.at.capacity = n->count;
    return r;
}

static candidate as_planned(const record *r) {
    candidate c = candidate_of(&r->at, (double)r->real_bytes, r->fpr_model);
    c.at.size_bytes = c.at.sizes_itself ? r->real_bytes : c.at.size_bytes;
    return c;
}

/* The size is one filter's, and a k of 0 asks for the best. Returns NULL, or the obstacle. */
static const char *plan_at(const need *n, const subject *s, uint64_t size, unsigned k,
                           candidate *c) {
    record r = unplanned(n);
    r.at.size_bytes = size * r.at.filters;
    r.at.bits_per_key = 8 * (double)r.at.size_bytes / (double)r.at.capacity;
    r.at.k = k;
    const char *obstacle = plan_point(s, &r);
    *c = as_planned(&r);
    return obstacle;
}

bool resize_candidate(const need *n, const candidate *c, uint64_t size, candidate *resized) {
    return plan_at(n, subject_of(&c->at), size, 0, resized) == nullptr;
}

bool has_filter(const GArray *list, const candidate *c) {
    EACH_CANDIDATE(other, list) {
        if (other->bytes == c->bytes && other->at.k == c->at.k && same_build(&other->at, &c->at)) {
            return true;
        }
    }
    return false;
}

/* Several sizes that are asked for may give one filter. */
static void add(GArray *list, const need *n, const candidate *c) {
    if (suits_its_workload(&c->at) && within_ceilings(n, c) && !has_filter(list, c)) {
        g_array_append_vals(list, c, 1);
    }
}

static void add_layout(GArray *list, const need *n, const subject *s) {
    g_autoptr(GArray) plans = list_plans(n, find_layout(s->is.family), USEFUL_KS);
    for (guint i = 0; i < plans->len; i++) {
        const bb_plan *plan = &g_array_index(plans, bb_plan, i);
        candidate c;
        if (!plan_at(n, s, plan->size_bytes, plan->k, &c)) {
            add(list, n, &c);
        }
    }
}

static void add_other(GArray *list, const need *n, const subject *s) {
    guint before = list->len;
    g_autoptr(GArray) sizes = sizes_to_try(n);
    record least = unplanned(n);
    candidate c;
    const char *obstacle = plan_at(n, s, largest_filter(n), 0, &c);
    if (!obstacle && isnan(c.fpr)) {
        add(list, n, &c);
    } else if (n->fpr > 0 && !plan_point_for_rate(s, n->fpr, &least)) {
        c = as_planned(&least);
        add(list, n, &c);
    }
    for (guint i = 0; i < sizes->len; i++) {
        if (!plan_at(n, s, g_array_index(sizes, uint64_t, i), 0, &c)) {
            add(list, n, &c);
        }
    }
    if (s->is.kind == KIND_PLUGIN && list->len == before) {
        note("left out: %s, since %s", s->is.name,
             obstacle ? obstacle : "it does not keep within the ceilings");
    }
}

GArray *list_candidates(const need *n) {
    GArray *list = new_candidates();
    const registry_row *row;
    for (size_t i = 0; (row = registry_at(i)); i++) {
        bool ours = row->kind == KIND_LAYOUT || row->kind == KIND_INLINE;
        bool other = row->kind == KIND_PEER || row->kind == KIND_RIVAL || row->kind == KIND_PLUGIN;
        /* A peer gets its better compiler. Ours is timed as the library itself was built. */
        const subject *s;
        for (size_t build = 0;
             (other || (ours && build == 0)) &&
             (s = subject_for(row->name, n->workload.backend, n->only_that_backend, build));
             build++) {
            (ours ? add_layout : add_other)(list, n, s);
        }
    }
    return list;
}
