#include "runs.h"

#include <math.h>
#include <string.h>

/* A slowdown is real when the whole interval shows one, and counts when the ratio is too large. */
static bool is_real_slowdown(interval ratio, double allowed) {
    return ratio.low > 1 && ratio.value > 1 + allowed;
}

static void warn_if_unlike(const results *old, const results *new) {
    static const char *const keys[] = {"cpu", "backend", "compiler", "keys_fingerprint"};
    for (size_t i = 0; i < COUNT_OF(keys); i++) {
        const char *before = context_text(old, keys[i]), *after = context_text(new, keys[i]);
        if (strcmp(before, after) != 0) {
            note("the runs differ in %s: '%s' and '%s'", keys[i], before, after);
        }
    }
}

static int compare_runs(const arguments *args, const results *runs, size_t count) {
    (void)count;
    const results *old = &runs[0], *new = &runs[1];
    double allowed = INFINITY, log_sum = 0;
    if (!quantity_option(args, "fail-above", UNIT_FRACTION, 0, 1000, &allowed)) {
        return EXIT_USAGE;
    }
    warn_if_unlike(old, new);
    json_t *positions = json_object();
    for (size_t i = 0; i < old->count; i++) {
        json_object_set_new(positions, point_name(&old->records[i].at),
                            json_integer((json_int_t)i));
    }
    size_t matched = 0, slowdowns = 0;
    for (const record *after = new->records; after < new->records + new->count; after++) {
        const json_t *position = json_object_get(positions, point_name(&after->at));
        if (!position) {
            continue;
        }
        if (matched++ == 0) {
            printf("%9s %9s %8s %13s  %-7s %s\n", "old ns", "new ns", "new/old", "interval",
                   "verdict", "point");
        }
        const record *before = &old->records[json_integer_value(position)];
        interval ratio = ratio_interval(after->ns_per_key, before->ns_per_key);
        bool fails = is_real_slowdown(ratio, allowed);
        const char *verdict = fails            ? "FAIL"
                              : ratio.low > 1  ? "slower"
                              : ratio.high < 1 ? "faster"
                                               : "same";
        printf("%9.3f %9.3f %8.2f %13s  %-7s %s\n", before->ns_per_key.value,
               after->ns_per_key.value, ratio.value, text("%.2f-%.2f", ratio.low, ratio.high),
               verdict, point_name(&after->at));
        slowdowns += fails;
        log_sum += log(ratio.value);
    }
    json_decref(positions);
    if (matched == 0) {
        complain("%s and %s have no point in common", old->path, new->path);
        return EXIT_FAILED;
    }
    printf("\n%zu points matched, of %zu old and %zu new; geometric mean of new/old %.3f\n",
           matched, old->count, new->count, exp(log_sum / (double)matched));
    if (slowdowns) {
        complain("%zu of the points slowed by more than %s", slowdowns, format_percent(allowed));
    }
    return slowdowns ? EXIT_FAILED : EXIT_OK;
}

static int run(const arguments *args) {
    return with_runs(args, compare_runs);
}

const command compare_command = {
    .name = "compare",
    .summary = "Compare the times of the points that two runs share",
    .operands = "OLD.json NEW.json [OPTIONS]",
    .example = "blockbloom compare main.json branch.json --fail-above 10%",
    .fewest_files = 2,
    .most_files = 2,
    .options =
        (const option_spec[]){
            {"fail-above", "SHARE", "exit 1 if a point slowed by more, and beyond its noise"}, {0}},
    .run = run,
};
