#include "cli/command.h"
#include "pick/advice.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

static void print_table(const need *n, candidates list) {
    bb_plan automatic = {0};
    bb_plan_filter(&(bb_options){.capacity = n->count, .fpr = n->fpr}, &automatic);
    printf("%s keys at a rate of at most %s:\n\n%-10s %10s %14s %8s %3s %10s\n",
           format_count((double)n->count), format_percent(n->fpr), "layout", "memory", "bytes",
           "bits/key", "k", "rate");
    const candidate *c = list.items, *end = c + list.count;
    for (bb_layout layout = 1; bb_layout_name(layout); layout++) {
        printf("%-10s ", bb_layout_name(layout));
        if (c == end || c->plan.layout != layout) {
            bb_plan none;
            puts(bb_status_message(bb_plan_filter(
                &(bb_options){.capacity = n->count, .fpr = n->fpr, .layout = layout}, &none)));
            continue;
        }
        double size = (double)c->plan.size_bytes;
        printf("%10s %14.0f %8.2f %3u %10s%s\n", format_bytes(size), size,
               8 * size / (double)n->count, c->plan.k, format_percent(c->plan.fpr),
               layout == automatic.layout ? "  (bb_create's default)" : "");
        c++;
    }
}

static int run(const arguments *args) {
    double count = 0;
    need n = {.miss_ns = NAN};
    if (!quantity_option(args, "count", UNIT_COUNT, 1, MOST_KEYS, &count) ||
        !quantity_option(args, "fpr", UNIT_RATE, 0, 1, &n.fpr)) {
        return EXIT_USAGE;
    }
    if (count == 0 || n.fpr == 0) {
        complain("--%s is missing: %s", count == 0 ? "count" : "fpr", args->command->example);
        return EXIT_USAGE;
    }
    n.count = (uint64_t)count;
    candidates list = list_candidates(&n);
    if (list.count == 0) {
        explain_impossible(&n);
    } else if (option(args, "json")) {
        json_t *items = json_array();
        for (size_t i = 0; i < list.count; i++) {
            json_array_append_new(items, plan_to_json(&list.items[i].plan, n.count));
        }
        print_json(json_pack("{sI sf so}", "count", (json_int_t)n.count, "fpr", n.fpr, "candidates",
                             items));
    } else {
        print_table(&n, list);
    }
    free(list.items);
    return list.count ? EXIT_OK : EXIT_FAILED;
}

const command size_command = {
    .name = "size",
    .summary = "Show each layout's memory and k for a request, from the model alone",
    .operands = "--count N --fpr RATE [OPTIONS]",
    .example = "blockbloom size --count 100M --fpr 0.1%",
    .options = (const option_spec[]){{"count", "N", "distinct keys, such as 100M or 1e8"},
                                     {"fpr", "RATE",
                                      "the highest false-positive rate, such as 0.1% or 1e-3"},
                                     {"json", NULL, "print JSON"},
                                     {0}},
    .run = run,
};
