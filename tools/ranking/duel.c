#include "duel.h"

#include <math.h>
#include <string.h>

/* A rate this much higher than another is still about the same. */
constexpr double RATE_ALLOWANCE = 1.1;
constexpr double NEARLY_AS_ACCURATE = 1.5;

/* At a given rate, a filter may take this many times the memory of a classic one. */
constexpr double MEMORY_ALLOWANCE = 1.1;

static const char *opponent_name(const record *r) {
    return r->at.kind == KIND_PEER ? r->at.family : r->at.layout;
}

const char *opponent_of(const duel *d) {
    return opponent_name(d->theirs);
}

static bool about_as_accurate(const record *r, const record *other) {
    return r->fpr.low <= RATE_ALLOWANCE * other->fpr.high;
}

static bool is_faster(const record *r, const record *other) {
    return !other || r->ns_per_key.value < other->ns_per_key.value;
}

static bool is_better_at_a_rate(const record *r, const record *other) {
    double allowed = MEMORY_ALLOWANCE * r->at.bits_per_key;
    double own = fmax(r->real_bits_per_key, allowed),
           its = other ? fmax(other->real_bits_per_key, allowed) : INFINITY;
    /* A plug-in that promises no rate may not have met it. */
    bool meets = r->fpr.low <= NEARLY_AS_ACCURATE * r->at.target_fpr || r->fpr_model > 0;
    return meets && (own < its || (own == its && is_faster(r, other)));
}

static const char *our_backend(const results *run, const record *ours) {
    const char *backend = instruction_set(run, ours);
    return backend ? backend : context_text(run, "backend");
}

static bool same_call(const point *a, const point *b) {
    return a->access == b->access && a->batch == b->batch;
}

/* A caller with a batch in hand is free to give a peer its keys one by one. Against the run's own
 * backend, the best that the CPU has, the opponent may use any instruction set. */
static bool can_meet(const results *run, const record *theirs, const record *ours) {
    const point *t = &theirs->at, *o = &ours->at;
    bool one_by_one =
        t->kind == KIND_PEER && o->access == ACCESS_BATCH && t->access == ACCESS_SINGLE;
    const char *built_for = instruction_set(run, theirs), *backend = our_backend(run, ours);
    return (one_by_one || same_call(t, o)) && (!built_for || g_str_equal(built_for, backend) ||
                                               g_str_equal(backend, context_text(run, "backend")));
}

/* Their fastest that is about as accurate as ours, or failing that, their most accurate. NULL
 * unless they were timed in our way of calling too, since that might have been their best. */
static const record *best_reply(const results *run, slice cell, const record *opponent,
                                const record *ours) {
    const record *fastest = nullptr, *most_accurate = nullptr;
    bool called_our_way = false;
    for (size_t i = 0; i < cell.count; i++) {
        const record *r = cell.records[i];
        if (r->at.kind != opponent->at.kind ||
            !g_str_equal(opponent_name(r), opponent_name(opponent)) || !can_meet(run, r, ours)) {
            continue;
        }
        called_our_way |= same_call(&r->at, &ours->at);
        if (r->at.target_fpr > 0 ? is_better_at_a_rate(r, fastest)
                                 : about_as_accurate(r, ours) && is_faster(r, fastest)) {
            fastest = r;
        }
        if (!most_accurate || rate_of(r) < rate_of(most_accurate) ||
            (rate_of(r) == rate_of(most_accurate) && is_faster(r, most_accurate))) {
            most_accurate = r;
        }
    }
    return !called_our_way ? nullptr : fastest ? fastest : most_accurate;
}

static bool called_alike(const point *a, const point *b) {
    return a->kind == b->kind &&
           same_on_axes(a, b, VARY(AXIS_ACCESS) | VARY(AXIS_BATCH) | VARY(AXIS_BACKEND));
}

/* A filter for fixed sets meets only its like, and then no other layout takes part. */
static bool is_entered(const record *r, const point *way, bool both_static) {
    return called_alike(&r->at, way) && (r->at.updates == UPDATES_STATIC) == both_static;
}

/* We bring our fastest layout that is about as accurate as the reply to it. A rival or a plug-in
 * may be beyond them all, and then meets the fastest of those that come nearest. */
static duel fight(const results *run, slice cell, const record *opponent, const point *way) {
    duel fair = {0}, nearest = {0};
    bool both_static = false;
    for (size_t i = 0; i < cell.count; i++) {
        both_static |=
            is_entered(cell.records[i], way, true) && opponent->at.updates == UPDATES_STATIC;
    }
    double our_lowest = 1;
    for (size_t i = 0; i < cell.count; i++) {
        const record *r = cell.records[i];
        our_lowest = is_entered(r, way, both_static) ? fmin(our_lowest, rate_of(r)) : our_lowest;
    }
    for (size_t i = 0; i < cell.count; i++) {
        const record *ours = cell.records[i];
        const record *theirs =
            is_entered(ours, way, both_static) ? best_reply(run, cell, opponent, ours) : nullptr;
        if (theirs && (ours->at.target_fpr > 0 ? is_better_at_a_rate(ours, fair.ours)
                                               : (both_static || about_as_accurate(ours, theirs)) &&
                                                     is_faster(ours, fair.ours))) {
            fair = (duel){.ours = ours, .theirs = theirs};
        }
        if (theirs && theirs->at.kind != KIND_PEER &&
            rate_of(ours) <= NEARLY_AS_ACCURATE * our_lowest && is_faster(ours, nearest.ours)) {
            nearest = (duel){.ours = ours, .theirs = theirs};
        }
    }
    return fair.ours ? fair : nearest;
}

static void add_duels(GArray *duels, const results *run, slice cell, const record *opponent) {
    for (size_t i = 0; i < cell.count; i++) {
        const point *way = &cell.records[i]->at;
        size_t first = 0;
        while (!called_alike(&cell.records[first]->at, way)) {
            first++;
        }
        duel d = first == i && is_ours(way) ? fight(run, cell, opponent, way) : (duel){0};
        if (d.ours) {
            d.backend = our_backend(run, d.ours);
            d.speed_up = time_ratio(d.theirs, d.ours);
            g_array_append_val(duels, d);
        }
    }
}

static int in_reading_order(const void *a, const void *b) {
    const duel *first = a, *second = b;
    const point *x = &first->ours->at, *y = &second->ours->at;
    const int steps[] = {
        strcmp(opponent_of(first), opponent_of(second)),
        compare_numbers(oddness(x, ~(DUEL_VARIES | VARY(AXIS_BITS))),
                        oddness(y, ~(DUEL_VARIES | VARY(AXIS_BITS)))),
        compare_numbers(y->target_fpr, x->target_fpr),
        compare_numbers(oddness(x, ~DUEL_VARIES), oddness(y, ~DUEL_VARIES)),
        compare_numbers((double)axes_key(x, ~DUEL_VARIES), (double)axes_key(y, ~DUEL_VARIES)),
        x->access - y->access,
        compare_numbers((double)y->batch, (double)x->batch),
        y->kind - x->kind,
        strcmp(first->backend, second->backend),
        x->op - y->op,
        compare_numbers((double)x->size_bytes, (double)y->size_bytes)};
    for (size_t i = 0; i < COUNT_OF(steps); i++) {
        if (steps[i]) {
            return steps[i];
        }
    }
    return 0;
}

GArray *list_duels(const results *run, int kind) {
    g_auto(slice) filters = slice_of_run(run, has_rate);
    g_autoptr(GArray) cells =
        split_slice(filters, ~(VARY_SUBJECT | VARY(AXIS_ACCESS) | VARY(AXIS_BATCH)));
    GArray *duels = g_array_new(FALSE, FALSE, sizeof(duel));
    for (guint i = 0; i < cells->len; i++) {
        slice cell = g_array_index(cells, slice, i);
        g_autoptr(GHashTable) met = g_hash_table_new(g_str_hash, g_str_equal);
        for (size_t j = 0; j < cell.count; j++) {
            const record *r = cell.records[j];
            if (r->at.kind == kind && g_hash_table_add(met, (void *)opponent_name(r))) {
                add_duels(duels, run, cell, r);
            }
        }
    }
    g_array_sort(duels, in_reading_order);
    return duels;
}

bool same_setting(const duel *a, const duel *b) {
    return same_on_axes(&a->ours->at, &b->ours->at, ~DUEL_VARIES);
}

phrase as_way_of_calling(const duel *d) {
    const point *p = &d->ours->at;
    const char *how = p->kind == KIND_INLINE ? "inline" : "a library call";
    phrase way;
    if (p->access == ACCESS_BATCH && (double)p->batch == fields[AXIS_BATCH].usual) {
        g_snprintf(way.text, sizeof way.text, "long batch, %s", d->backend);
    } else if (p->access == ACCESS_BATCH) {
        g_snprintf(way.text, sizeof way.text, "batches of %s, %s", as_count((double)p->batch).text,
                   d->backend);
    } else {
        g_snprintf(way.text, sizeof way.text, "%s, %s, %s",
                   p->access == ACCESS_SINGLE ? "one key" : axis_label(AXIS_ACCESS, p), how,
                   d->backend);
    }
    return way;
}

outcome outcome_of(const duel *d) {
    return !ratio_separates(d->speed_up) ? TIED : d->speed_up.value > 1 ? AHEAD : BEHIND;
}
