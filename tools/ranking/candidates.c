#include "candidates.h"

#include <math.h>
#include <stdlib.h>

enum { MOST_BITS_PER_KEY = 64, SIZES_PER_DOUBLING = 4 };

/* Costs this close are a tie. Noise widens it, but never so far that a tie is expensive. */
#define NARROWEST_TIE 0.02
#define WIDEST_TIE 0.03

static void add(const need *n, candidates *list, bb_plan plan) {
    if ((n->fpr > 0 && plan.fpr > n->fpr) ||
        (n->memory > 0 && (double)plan.size_bytes > n->memory)) {
        return;
    }
    for (size_t i = 0; i < list->count; i++) {
        const bb_plan *known = &list->items[i].plan;
        if (known->layout == plan.layout && known->k == plan.k &&
            known->size_bytes == plan.size_bytes) {
            return;
        }
    }
    list->items = reallocate(list->items, list->count + 1, sizeof *list->items);
    list->items[list->count++] = (candidate){.plan = plan, .measured_fpr = NAN};
}

bool best_within(uint64_t count, bb_layout layout, double size_bytes, bb_plan *plan) {
    uint64_t size = (uint64_t)fmin(size_bytes, (double)BB_MAX_SIZE_BYTES);
    bb_options options = {
        .capacity = count, .size_bytes = size < 64 ? size : size / 64 * 64, .layout = layout};
    return size > 0 && bb_plan_filter(&options, plan) == BB_OK && plan->size_bytes <= size;
}

/* A smaller k has a higher rate but may be faster, so it competes too. */
static void add_at_size(const need *n, candidates *list, bb_layout layout, double size_bytes) {
    bb_plan best, plan;
    if (!best_within(n->count, layout, size_bytes, &best)) {
        return;
    }
    add(n, list, best);
    for (unsigned k = 4; k <= 8 && k < best.k; k *= 2) {
        bb_options options = {
            .capacity = n->count, .size_bytes = best.size_bytes, .layout = layout, .k = k};
        if (bb_plan_filter(&options, &plan) == BB_OK) {
            add(n, list, plan);
        }
    }
}

candidates list_candidates(const need *n) {
    candidates list = {0};
    double most = fmax(64, (double)n->count * MOST_BITS_PER_KEY / 8);
    double ceiling = n->memory > 0 ? fmin(n->memory, most) : most;
    for (bb_layout layout = 1; bb_layout_name(layout); layout++) {
        bb_plan plan;
        bb_options least = {.capacity = n->count, .fpr = n->fpr, .layout = layout};
        if (n->fpr > 0 ? bb_plan_filter(&least, &plan) == BB_OK
                       : best_within(n->count, layout, ceiling, &plan)) {
            add(n, &list, plan);
        }
        for (int step = 0; !isnan(n->miss_ns) && step <= 5 * SIZES_PER_DOUBLING; step++) {
            add_at_size(n, &list, layout,
                        fmin(ceiling, most * exp2(-(double)step / SIZES_PER_DOUBLING)));
        }
    }
    return list;
}

double wasted_ns(const need *n, double fpr) {
    return isnan(n->miss_ns) ? 0 : (1 - n->workload.hit_rate) * fpr * n->miss_ns;
}

double build_ns(const need *n, const candidate *c) {
    return n->probes > 0 ? c->insert_ns * (double)n->count / n->probes : 0;
}

static int by_cost(const void *a, const void *b) {
    double x = ((const candidate *)a)->cost, y = ((const candidate *)b)->cost;
    return (x > y) - (x < y);
}

size_t rank_candidates(const need *n, candidates list) {
    candidate *c = list.items;
    for (size_t i = 0; i < list.count; i++) {
        c[i].cost = c[i].probe_ns.value + build_ns(n, &c[i]) + wasted_ns(n, c[i].plan.fpr);
    }
    qsort(c, list.count, sizeof *c, by_cost);
    double noise = (c->probe_ns.high - c->probe_ns.low) / c->cost;
    double limit = c->cost * (1 + fmin(WIDEST_TIE, fmax(NARROWEST_TIE, noise)));
    size_t tied = 1, smallest = 0;
    for (; tied < list.count && c[tied].cost <= limit; tied++) {
        const bb_plan *rival = &c[tied].plan, *leader = &c[smallest].plan;
        /* With nothing but a memory ceiling, sizes are equal and only the rates differ. */
        bool as_small = rival->size_bytes == leader->size_bytes && isnan(n->miss_ns);
        if (rival->size_bytes < leader->size_bytes || (as_small && rival->fpr < leader->fpr)) {
            smallest = tied;
        }
    }
    candidate winner = c[smallest];
    for (; smallest > 0; smallest--) {
        c[smallest] = c[smallest - 1];
    }
    c[0] = winner;
    return tied;
}

bool no_filter_wins(const need *n, const candidate *best) {
    return n->workload.hit_rate == 1 || (!isnan(n->miss_ns) && wasted_ns(n, 1) <= best->cost);
}

double break_even_ns(const need *n, const candidate *c) {
    return (c->probe_ns.value + build_ns(n, c)) / ((1 - n->workload.hit_rate) * (1 - c->plan.fpr));
}
