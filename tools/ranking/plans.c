#include "plans.h"

#include <string.h>

enum { LINE = 64, MOST_BITS_PER_KEY = 64, DOUBLINGS = 5, SIZES_PER_DOUBLING = 4 };

/* A k above the one with the lowest rate takes more memory and more work, except that kernels are
 * often fastest at this one. */
enum { FAVOURED_K = 8 };

static uint64_t within_budget(const need *n, double bytes) {
    double budget = n->memory > 0 ? n->memory / (double)n->workload.filters : bytes;
    uint64_t size = (uint64_t)fmin(bytes, budget), step = size < LINE ? 8 : LINE;
    return size / step * step;
}

static double generous_bytes(const need *n) {
    return fmin(fmax(LINE, (double)keys_a_filter(n) * (double)MOST_BITS_PER_KEY / 8),
                (double)BB_MAX_SIZE_BYTES);
}

uint64_t largest_filter(const need *n) {
    return within_budget(n, generous_bytes(n));
}

GArray *sizes_to_try(const need *n) {
    GArray *sizes = g_array_new(FALSE, FALSE, sizeof(uint64_t));
    int steps = rule_of(n) == RULE_COST ? DOUBLINGS * SIZES_PER_DOUBLING : n->fpr > 0 ? -1 : 0;
    for (int step = 0; step <= steps; step++) {
        uint64_t size =
            within_budget(n, generous_bytes(n) * exp2(-step / (double)SIZES_PER_DOUBLING));
        if (size > 0 && (step == 0 || size != g_array_index(sizes, uint64_t, sizes->len - 1))) {
            g_array_append_val(sizes, size);
        }
    }
    return sizes;
}

/* Adds the plan for each k, where `options` give either the rate or the size. */
static void add_each_k(GArray *plans, const need *n, bb_options options, k_range ks) {
    bb_plan best, plan;
    if (bb_plan_filter(&options, &best) != BB_OK) {
        return;
    }
    double most_bytes = fmax(generous_bytes(n), 2 * (double)best.size_bytes);
    most_bytes =
        n->memory > 0 ? fmin(most_bytes, n->memory / (double)n->workload.filters) : most_bytes;
    unsigned most_k = ks.most ? ks.most : MAX(best.k, (unsigned)FAVOURED_K);
    for (options.k = ks.least; options.k <= most_k; options.k++) {
        if (bb_plan_filter(&options, &plan) == BB_OK && (double)plan.size_bytes <= most_bytes &&
            plan.fpr <= highest_rate(n)) {
            g_array_append_val(plans, plan);
        }
    }
}

static int by_rate(const void *a, const void *b) {
    double x = ((const bb_plan *)a)->fpr, y = ((const bb_plan *)b)->fpr;
    return (x > y) - (x < y);
}

GArray *list_plans(const need *n, bb_layout layout, k_range ks) {
    GArray *plans = g_array_new(FALSE, FALSE, sizeof(bb_plan));
    g_autoptr(GArray) sizes = sizes_to_try(n);
    bb_options options = {.capacity = keys_a_filter(n),
                          .fpr = n->fpr,
                          .layout = layout,
                          .concurrent = n->workload.strategy == STRATEGY_SHARED};
    if (n->fpr > 0) {
        add_each_k(plans, n, options, ks);
    }
    if (sizes->len > 0 && is_static_layout(layout)) {
        /* Its size follows from its rate, and each further bit of k halves that. */
        for (unsigned k = ks.least; k <= (ks.most ? ks.most : BB_MAX_K); k++) {
            options.fpr = 1.2 * exp2(-(double)k);
            add_each_k(plans, n, options, (k_range){k, k});
        }
    } else {
        options.fpr = 0;
        for (guint i = 0; i < sizes->len; i++) {
            options.size_bytes = g_array_index(sizes, uint64_t, i);
            add_each_k(plans, n, options, ks);
        }
    }
    if (rule_of(n) == RULE_TIME && n->fpr == 0) {
        g_array_sort(plans, by_rate);
        g_array_set_size(plans, MIN(plans->len, 1));
    }
    return plans;
}

bool is_static_layout(bb_layout layout) {
    bb_filter *filter = nullptr;
    bb_status status = bb_create(&(bb_options){.size_bytes = KIB, .layout = layout}, &filter);
    bb_destroy(filter);
    return status != BB_OK && status != BB_ERROR_MEMORY && status != BB_ERROR_BACKEND;
}

/* The API has no word for it, so a few keys go into an empty filter and the lines are counted. */
double lines_touched(bb_layout layout, unsigned k) {
    enum { KEYS = 32, LINES = 4096 };
    static const uint8_t empty[LINE];
    bb_filter *filter;
    if (bb_create(&(bb_options){.size_bytes = LINE * LINES, .layout = layout, .k = k}, &filter) !=
        BB_OK) {
        return NAN;
    }
    for (uint64_t key = 0; key < KEYS; key++) {
        bb_insert_u64(filter, key);
    }
    double touched = 0;
    for (size_t at = 0; at + LINE <= bb_size_bytes(filter); at += LINE) {
        touched += memcmp((const uint8_t *)bb_data(filter) + at, empty, LINE) != 0;
    }
    bb_destroy(filter);
    return touched / (double)KEYS;
}
