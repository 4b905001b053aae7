#include "candidates.h"
#include "subjects/subject.h"

#include <math.h>
#include <string.h>

enum { MOST_BITS_PER_KEY = 64, DOUBLINGS = 5, SIZES_PER_DOUBLING = 4 };

/* A k above the one with the lowest rate takes more memory and more work, except that kernels are
 * often fastest at this one. */
enum { FAVOURED_K = 8 };

GArray *new_candidates(void) {
    return g_array_new(false, false, sizeof(candidate));
}

candidate candidate_of(const record *planned) {
    candidate c = {.at = planned->at,
                   .bytes = (double)planned->real_bytes,
                   .fpr = planned->fpr_model,
                   .measured_fpr = NAN,
                   .insert_ns = NAN,
                   .fill_ns = NAN,
                   .unstable = ""};
    c.at.size_bytes = c.at.sizes_itself ? planned->real_bytes : c.at.size_bytes;
    return c;
}

bool is_shipped(const point *p) {
    return p->kind == KIND_LAYOUT || p->kind == KIND_INLINE;
}

bool can_serve(const need *n, const point *p) {
    return n->updates == UPDATES_STATIC || p->updates == UPDATES_DELETES ||
           p->updates == n->updates;
}

bool competes(const need *n, const point *p) {
    return can_serve(n, p) && (is_shipped(p) || p->kind == KIND_PLUGIN);
}

bool can_be_named(const need *n, const point *p) {
    return can_serve(n, p) || n->updates == UPDATES_INSERTS;
}

static bool any_is(bool (*test)(const need *, const point *), const need *n, const GArray *list) {
    bool any = false;
    EACH_CANDIDATE(c, list) {
        any |= test(n, &c->at);
    }
    return any;
}

bool any_competitor(const need *n, const GArray *list) {
    return any_is(competes, n, list);
}

bool any_serves(const need *n, const GArray *list) {
    return any_is(can_serve, n, list);
}

bool saves_memory(const need *n, const candidate *c, const candidate *other) {
    bool rate_is_all = n->fpr > 0 && isnan(n->miss_ns);
    return c->fpr <= (rate_is_all ? n->fpr : other->fpr) && c->bytes < 0.95 * other->bytes;
}

bool within_ceilings(const need *n, const candidate *c) {
    return !(c->fpr > highest_rate(n)) && !(n->memory > 0 && c->bytes > n->memory);
}

bool same_kernel(const point *a, const point *b) {
    return strcmp(a->layout, b->layout) == 0 && strcmp(a->compiler, b->compiler) == 0 &&
           strcmp(a->backend, b->backend) == 0 && a->k == b->k;
}

char *describe_candidate(const candidate *c) {
    phrase memory = as_bytes(c->bytes);
    return c->at.k && c->at.kind != KIND_RIVAL
               ? g_strdup_printf("%s with k = %u in %s", c->at.subject, (unsigned)c->at.k,
                                 memory.text)
               : g_strdup_printf("%s in %s", c->at.subject, memory.text);
}

void note_if_left_out(const need *n, const point *p, const GArray *timed, const char *reason) {
    if (p->kind != KIND_PLUGIN) {
        return;
    }
    bool is_timed = false;
    EACH_CANDIDATE(c, timed) {
        is_timed |= strcmp(c->at.layout, p->layout) == 0;
    }
    if (!is_timed || !can_serve(n, p)) {
        note("left out: %s, since %s", p->layout,
             can_serve(n, p)                 ? reason
             : n->updates == UPDATES_DELETES ? "it cannot delete keys"
                                             : "it needs all its keys at once; see --static");
    }
}

typedef struct {
    const need *need;
    const subject *subject;
    GArray *list;
    size_t first; /* of this subject's candidates */
} lister;

static record unplanned(const need *n) {
    record r = usual_record();
    r.at = n->workload;
    r.at.capacity = n->count;
    return r;
}

/* The size is one filter's. A k of 0 asks for the best. */
static bool plan_at(const lister *l, uint64_t size, unsigned k, record *r) {
    *r = unplanned(l->need);
    r->at.size_bytes = size * r->at.filters;
    r->at.bits_per_key = 8 * (double)r->at.size_bytes / (double)r->at.capacity;
    r->at.k = k;
    return plan_point(l->subject, r) == NULL;
}

static void add(const lister *l, const record *planned) {
    candidate c = candidate_of(planned);
    /* Inline calls take one key, and must not need help that the user's code would lack. */
    bool misplaced = c.at.kind == KIND_INLINE &&
                     (c.at.access == ACCESS_BATCH || c.at.access == ACCESS_EACH || *c.at.supplied);
    bool wanted = !misplaced && within_ceilings(l->need, &c);
    for (size_t i = l->first; wanted && i < l->list->len; i++) {
        wanted =
            candidate_at(l->list, i)->at.k != c.at.k || candidate_at(l->list, i)->bytes != c.bytes;
    }
    if (wanted) {
        g_array_append_val(l->list, c);
    }
}

static uint64_t keys_a_filter(const need *n) {
    return larger(1, n->count / n->workload.filters);
}

static double largest_filter(const need *n) {
    return fmin(fmax(64, (double)keys_a_filter(n) * (double)MOST_BITS_PER_KEY / 8),
                (double)BB_MAX_SIZE_BYTES);
}

static void add_at_size(const lister *l, double bytes, bool every_k) {
    double allowed =
        l->need->memory > 0 ? l->need->memory / (double)l->need->workload.filters : bytes;
    uint64_t size = (uint64_t)fmin(bytes, allowed);
    size = size / (size < 64 ? 8 : 64) * (size < 64 ? 8 : 64);
    record best, other;
    if (!plan_at(l, size, 0, &best)) {
        return;
    }
    add(l, &best);
    for (unsigned k = 1; every_k && is_shipped(&best.at) && k <= larger(best.at.k, FAVOURED_K);
         k++) {
        if (plan_at(l, size, k, &other)) {
            add(l, &other);
        }
    }
}

static void add_ladder(const lister *l) {
    for (int step = 0; step <= DOUBLINGS * SIZES_PER_DOUBLING; step++) {
        add_at_size(l, largest_filter(l->need) * exp2(-(double)step / (double)SIZES_PER_DOUBLING),
                    true);
    }
}

/* The library finds its own least sizes, which need not be whole lines. */
static void add_layout_for_rate(const lister *l, bb_layout layout) {
    bb_options least = {.capacity = keys_a_filter(l->need), .fpr = l->need->fpr, .layout = layout};
    bb_plan best, plan;
    record r;
    if (bb_plan_filter(&least, &best) != BB_OK) {
        return;
    }
    double most = fmax(largest_filter(l->need), 2 * (double)best.size_bytes);
    for (least.k = 1; least.k <= larger(best.k, FAVOURED_K); least.k++) {
        if (bb_plan_filter(&least, &plan) == BB_OK && (double)plan.size_bytes <= most &&
            plan_at(l, plan.size_bytes, plan.k, &r)) {
            add(l, &r);
        }
    }
}

static void add_subject(const lister *l) {
    const need *n = l->need;
    record r = unplanned(n), largest;
    bool promises =
        !plan_at(l, (uint64_t)largest_filter(n), 0, &largest) || !isnan(largest.fpr_model);
    int kind = l->subject->is.kind;
    if (n->fpr > 0 && (kind == KIND_LAYOUT || kind == KIND_INLINE)) {
        add_layout_for_rate(l, find_layout(l->subject->is.family));
    } else if (n->fpr > 0 && promises && !plan_point_for_rate(l->subject, n->fpr, &r)) {
        add(l, &r);
    }
    if (!isnan(n->miss_ns) || (n->fpr > 0 && !promises)) {
        add_ladder(l);
    } else if (n->fpr == 0) {
        add_at_size(l, largest_filter(n), false);
    }
    if (kind == KIND_PLUGIN && l->list->len == l->first) {
        const char *obstacle = plan_point(l->subject, &largest);
        note("left out: %s, since %s", l->subject->is.name,
             obstacle ? obstacle : "it does not keep within the ceilings");
    }
}

GArray *list_candidates(const need *n, bool ours_only) {
    GArray *list = new_candidates();
    const registry_row *row;
    for (size_t i = 0; (row = registry_at(i)); i++) {
        bool ours = row->kind == KIND_LAYOUT || row->kind == KIND_INLINE;
        bool other = row->kind == KIND_PEER || row->kind == KIND_RIVAL || row->kind == KIND_PLUGIN;
        /* A peer gets its better compiler. Ours is timed as the library itself was built. */
        size_t builds = ours ? 1 : other && !ours_only ? SIZE_MAX : 0;
        for (size_t build = 0; build < builds; build++) {
            const subject *s =
                subject_for(row->name, n->workload.backend, n->only_that_backend, build);
            if (!s) {
                break;
            }
            add_subject(&(lister){n, s, list, list->len});
        }
    }
    return list;
}
