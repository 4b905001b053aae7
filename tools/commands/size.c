#include "cli/command.h"
#include "pick/impossible.h"
#include "pick/output.h"

#include <stdio.h>

static bb_status plan_for(const need *n, bb_layout layout, bb_plan *plan) {
    return bb_plan_filter(&(bb_options){.capacity = n->count, .fpr = n->fpr, .layout = layout},
                          plan);
}

static void print_table(const need *n) {
    bb_plan automatic = {0}, plan;
    plan_for(n, BB_LAYOUT_AUTO, &automatic);
    printf("%s keys at a rate of at most %s:\n\n%-10s %10s %14s %8s %3s %10s\n",
           as_count((double)n->count).text, as_percent(n->fpr).text, "layout", "memory", "bytes",
           "bits/key", "k", "rate");
    for (bb_layout layout = 1; bb_layout_name(layout); layout++) {
        printf("%-10s ", bb_layout_name(layout));
        bb_status status = plan_for(n, layout, &plan);
        if (status != BB_OK) {
            puts(bb_status_message(status));
            continue;
        }
        double size = (double)plan.size_bytes;
        printf("%10s %14.0f %8.2f %3u %10s%s\n", as_bytes(size).text, size,
               8 * size / (double)n->count, plan.k, as_percent(plan.fpr).text,
               layout == automatic.layout   ? "  (bb_create's default)"
               : layout == BB_LAYOUT_RIBBON ? "  (if the set never changes)"
                                            : "");
    }
}

static json_t *list_plans(const need *n) {
    json_t *items = json_array();
    for (bb_layout layout = 1; bb_layout_name(layout); layout++) {
        bb_plan plan;
        if (plan_for(n, layout, &plan) == BB_OK) {
            json_array_append_new(items,
                                  shape_to_json(bb_layout_name(layout), plan.k,
                                                (double)plan.size_bytes, plan.fpr, n->count));
        }
    }
    return items;
}

static int run(const arguments *args) {
    double count = 0;
    need n = {.workload = usual_point()};
    if (!quantity_option(args, "count", UNIT_COUNT, 1, MOST_KEYS, &count) ||
        !quantity_option(args, "fpr", UNIT_RATE, 0, 1, &n.fpr)) {
        return EXIT_USAGE;
    }
    if (count == 0 || n.fpr == 0) {
        complain("--%s is missing: %s", count == 0 ? "count" : "fpr", args->command->example);
        return EXIT_USAGE;
    }
    n.count = (uint64_t)count;
    json_t *plans = list_plans(&n);
    bool possible = json_array_size(plans) > 0;
    if (!possible) {
        explain_impossible(&n);
    } else if (option(args, "json")) {
        print_json(json_pack("{sI sf sO}", "count", (json_int_t)n.count, "fpr", n.fpr, "candidates",
                             plans));
    } else {
        print_table(&n);
    }
    json_decref(plans);
    return possible ? EXIT_OK : EXIT_FAILED;
}

const command size_command = {
    .name = "size",
    .summary = "Show each layout's memory and k for a request, from the model alone",
    .operands = "--count N --fpr RATE [OPTIONS]",
    .example = "blockbloom size --count 100M --fpr 0.1%",
    .options = (const option_spec[]){{"count", "N", "distinct keys, such as 100M or 1e8"},
                                     {"fpr", "RATE",
                                      "the highest false-positive rate, such as 0.1% or 1e-3"},
                                     {"json", nullptr, "print JSON"},
                                     {0}},
    .run = run,
};
