#include "advice.h"
#include "records/results.h"

#include <ctype.h>
#include <inttypes.h>
#include <math.h>

enum { MOST_ROWS = 12 };

static const candidate *best_classic(const advice *a) {
    for (size_t i = 0; i < a->ranked.count; i++) {
        if (a->ranked.items[i].plan.layout == BB_LAYOUT_CLASSIC) {
            return &a->ranked.items[i];
        }
    }
    return NULL;
}

static const char *describe_filter(const bb_plan *plan) {
    return text("%s with k = %u in %s", bb_layout_name(plan->layout), plan->k,
                format_bytes((double)plan->size_bytes));
}

static const char *reason(const advice *a) {
    const need *n = a->need;
    const candidate *best = a->ranked.items, *classic = best_classic(a);
    if (n->workload.hit_rate == 1) {
        return "Use no filter: every probe is a hit, so it would reject nothing.";
    }
    if (no_filter_wins(n, best)) {
        return text("Use no filter: a probe costs %s without one, and %s with the best, %s.",
                    format_time(wasted_ns(n, 1)), format_time(best->cost),
                    describe_filter(&best->plan));
    }
    const char *why =
        isnan(n->miss_ns)
            ? text("it is the fastest within the ceilings, at %s a key and a rate of %s",
                   format_time(best->cost), format_percent(best->plan.fpr))
            : text("a probe costs %s, false positives included, against %s with no filter",
                   format_time(best->cost), format_time(wasted_ns(n, 1)));
    if (classic && classic != best) {
        why = text("%s; classic takes %.1fx as long", why, classic->cost / best->cost);
    }
    const char *tie = a->tied > 1 ? text(" It ties with %s%s, and needs no more memory.",
                                         describe_filter(&best[1].plan),
                                         a->tied > 2 ? text(" and %zu more", a->tied - 2) : "")
                                  : "";
    return text("Use %s: %s.%s", describe_filter(&best->plan), why, tie);
}

static const char *program(const advice *a) {
    const bb_plan *plan = &a->ranked.items[0].plan;
    const char *constant = "BB_LAYOUT_";
    for (const char *c = bb_layout_name(plan->layout); *c; c++) {
        constant = text("%s%c", constant, toupper((unsigned char)*c));
    }
    const point *w = &a->need->workload;
    return text("#include <blockbloom.h>\n#include <stdio.h>\n\n"
                "int main(void) {\n"
                "    /* %" PRIu64 " keys at a false-positive rate of %s */\n"
                "    bb_options options = {.layout = %s, .k = %u, .size_bytes = %" PRIu64 "%s};\n"
                "    bb_filter *filter;\n"
                "    bb_status status = bb_create(&options, &filter);\n"
                "    if (status != BB_OK) {\n"
                "        fprintf(stderr, \"%%s\\n\", bb_status_message(status));\n"
                "        return 1;\n"
                "    }\n"
                "    printf(\"%%zu bytes\\n\", bb_size_bytes(filter));\n"
                "    bb_destroy(filter);\n"
                "    return 0;\n"
                "}\n",
                a->need->count, format_percent(plan->fpr), constant, plan->k, plan->size_bytes,
                w->op == OP_INSERT_NEW && w->threads > 1 ? ", .concurrent = true" : "");
}

void print_advice(const advice *a) {
    const candidate *best = a->ranked.items, *classic = best_classic(a);
    printf("%s\n\n%-10s %10s %8s %3s %10s %9s %9s %11s\n", reason(a), "layout", "memory",
           "bits/key", "k", "rate", "ns a key", "cost, ns", "vs classic");
    unsigned seen = 0;
    for (const candidate *c = best; c < best + a->ranked.count; c++) {
        if (c < best + MOST_ROWS || !(seen & 1U << c->plan.layout)) {
            printf("%-10s %10s %8.1f %3u %10s %9.2f %9.2f %11s\n", bb_layout_name(c->plan.layout),
                   format_bytes((double)c->plan.size_bytes),
                   8 * (double)c->plan.size_bytes / (double)a->need->count, c->plan.k,
                   format_percent(c->plan.fpr), c->probe_ns.value, c->cost,
                   classic ? text("%.2fx", classic->cost / c->cost) : "-");
        }
        seen |= 1U << c->plan.layout;
    }
    printf("\n%s\n", a->source);
    if (a->need->workload.hit_rate < 1) {
        printf("Break-even: this filter pays when a miss costs more than %s.\n",
               format_time(break_even_ns(a->need, best)));
    }
    if (!no_filter_wins(a->need, best)) {
        printf("\n%s", program(a));
    }
}

static json_t *real_or_null(double value) {
    return isfinite(value) ? json_real(value) : json_null();
}

json_t *plan_to_json(const bb_plan *plan, uint64_t count) {
    return json_pack("{ss si sI sf sf}", "layout", bb_layout_name(plan->layout), "k", (int)plan->k,
                     "size_bytes", (json_int_t)plan->size_bytes, "bits_per_key",
                     8 * (double)plan->size_bytes / (double)count, "fpr", plan->fpr);
}

json_t *advice_to_json(const advice *a) {
    const need *n = a->need;
    const candidate *best = a->ranked.items, *classic = best_classic(a);
    json_t *list = json_array();
    for (const candidate *c = best; c < best + a->ranked.count; c++) {
        json_t *item = plan_to_json(&c->plan, n->count);
        json_object_update_new(
            item, json_pack("{so sf sf sf sf sf so}", "fpr_measured", real_or_null(c->measured_fpr),
                            "ns_per_key", c->probe_ns.value, "ns_low", c->probe_ns.low, "ns_high",
                            c->probe_ns.high, "build_ns", build_ns(n, c), "cost_ns", c->cost,
                            "vs_classic", real_or_null(classic ? classic->cost / c->cost : NAN)));
        json_array_append_new(list, item);
    }
    bool none = no_filter_wins(n, best);
    return json_pack("{ss ss so sI si so so ss? so}", "recommendation",
                     none ? "none" : bb_layout_name(best->plan.layout), "reason", reason(a),
                     "source", json_text(a->source), "count", (json_int_t)n->count, "tied",
                     (int)a->tied, "break_even_ns", real_or_null(break_even_ns(n, best)),
                     "no_filter_cost_ns", real_or_null(isnan(n->miss_ns) ? NAN : wasted_ns(n, 1)),
                     "code", none ? NULL : program(a), "candidates", list);
}

void print_json(json_t *object) {
    json_dumpf(object, stdout, JSON_INDENT(2) | JSON_REAL_PRECISION(15));
    putchar('\n');
    json_decref(object);
}

/* Rounded up, so that the printed value can be typed back in. */
static double generously(double value, double unit_size) {
    double step = unit_size * pow(10, floor(log10(value / unit_size)) - 2);
    return ceil(value / step) * step;
}

void explain_impossible(const need *n) {
    /* classic has the lowest rate in any memory, so it marks the edge of what is possible. */
    bb_plan for_rate, in_memory;
    bb_options least = {.capacity = n->count, .fpr = n->fpr, .layout = BB_LAYOUT_CLASSIC};
    double most = fmax(8, (double)n->count * BB_MAX_BITS_PER_KEY / 8);
    const char *nearest = NULL;
    if (best_within(n->count, BB_LAYOUT_CLASSIC, n->memory > 0 ? fmin(n->memory, most) : most,
                    &in_memory) &&
        in_memory.fpr < 0.99) {
        nearest = text("--fpr %s", format_percent(generously(in_memory.fpr, 1)));
    }
    if (bb_plan_filter(&least, &for_rate) == BB_OK) {
        double size = (double)for_rate.size_bytes;
        const char *memory = text(
            "--memory '%s'", format_bytes(generously(size, pow(1024, floor(log2(size) / 10)))));
        nearest = nearest ? text("%s, or %s", memory, nearest) : memory;
    }
    complain("no filter holds %s keys%s%s; %s", format_count((double)n->count),
             n->fpr > 0 ? text(" at a rate of %s", format_percent(n->fpr)) : "",
             n->memory > 0 ? text(" in %s", format_bytes(n->memory)) : "",
             nearest ? text("the nearest possible is %s", nearest)
                     : "one is limited to 1 TiB, so split the keys among several");
}
