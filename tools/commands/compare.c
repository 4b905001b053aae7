#include "ranking/change.h"
#include "records/describe.h"
#include "runs.h"

#include <math.h>
#include <string.h>

static const char *const verdicts[] = {[CHANGE_NONE] = "same",     [CHANGE_FASTER] = "faster",
                                       [CHANGE_SLOWER] = "slower", [CHANGE_HOST] = "host",
                                       [CHANGE_UNSURE] = "unsure", [CHANGE_FAILS] = "FAIL",
                                       [CHANGE_RATE] = "RATE"};

typedef struct {
    size_t matched, controlled, verdicts[COUNT_OF(verdicts)];
    double time_logs, host_logs;
} totals;

static void warn_if_unlike(const results *old, const results *new) {
    static const char *const keys[] = {"cpu", "backend", "compiler", "keys_fingerprint"};
    for (size_t i = 0; i < COUNT_OF(keys); i++) {
        const char *before = context_text(old, keys[i]), *after = context_text(new, keys[i]);
        if (strcmp(before, after) != 0) {
            note("the runs differ in %s: '%s' and '%s'", keys[i], before, after);
        }
    }
}

static void print_change(const record *before, const record *after, change c) {
    g_autofree char *host = isnan(c.host) ? g_strdup("-") : g_strdup_printf("%.2f", c.host);
    g_autofree char *range = g_strdup_printf("%.2f-%.2f", c.time.low, c.time.high);
    printf("%9.3f %9.3f %8.2f %13s  %-7s %5s %5.2f  %s", before->ns_per_key.value,
           after->ns_per_key.value, c.time.value, range, verdicts[c.verdict], host, c.code.value,
           point_name(&after->at));
    if (c.verdict == CHANGE_RATE) {
        printf(": the rate rose from %s to %s", as_measured_rate(before).text,
               as_measured_rate(after).text);
    }
    putchar('\n');
}

static totals compare_points(const results *old, const results *new, double allowed) {
    g_autoptr(GHashTable) earlier = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, nullptr);
    for (size_t i = 0; i < old->count; i++) {
        g_hash_table_insert(earlier, g_strdup(point_name(&old->records[i].at)), &old->records[i]);
    }
    totals t = {0};
    for (const record *after = new->records; after < new->records + new->count; after++) {
        const record *before = g_hash_table_lookup(earlier, point_name(&after->at));
        if (!before) {
            continue;
        }
        if (t.matched++ == 0) {
            printf("%9s %9s %8s %13s  %-7s %5s %5s  %s\n", "old ns", "new ns", "new/old",
                   "interval", "verdict", "host", "code", "point");
        }
        change c = judge_change(before, after, allowed);
        print_change(before, after, c);
        t.verdicts[c.verdict]++;
        t.time_logs += log(c.time.value);
        t.controlled += isnan(c.host) ? 0 : 1;
        t.host_logs += isnan(c.host) ? 0 : log(c.host);
    }
    return t;
}

static void print_totals(const results *old, const results *new, totals t) {
    printf("\n%zu points matched, of %zu old and %zu new; geometric mean of new/old %.3f",
           t.matched, old->count, new->count, exp(t.time_logs / (double)t.matched));
    if (t.controlled) {
        printf(", and of the host %.3f", exp(t.host_logs / (double)t.controlled));
    }
    putchar('\n');
    fflush(stdout);
    if (t.controlled < t.matched) {
        note("%zu of the points lack a control in one run, so a slower host looks like slower code",
             t.matched - t.controlled);
    }
    if (t.verdicts[CHANGE_UNSURE]) {
        note(
            "%zu of the points may have slowed too much, but their timings were disturbed; measure "
            "them again",
            t.verdicts[CHANGE_UNSURE]);
    }
}

/* Names every kind of fault, and not only the first. */
static bool check_totals(const results *old, const results *new, totals t, double allowed) {
    if (t.verdicts[CHANGE_FAILS]) {
        complain("%zu of the points slowed by more than %s", t.verdicts[CHANGE_FAILS],
                 as_percent(allowed).text);
    }
    if (t.verdicts[CHANGE_RATE]) {
        complain("%zu of the points have a higher false-positive rate", t.verdicts[CHANGE_RATE]);
    }
    if (t.matched < old->count) {
        complain("%zu of the %zu old points are not in %s", old->count - t.matched, old->count,
                 new->path);
    }
    return !t.verdicts[CHANGE_FAILS] && !t.verdicts[CHANGE_RATE] && t.matched >= old->count;
}

static int compare_runs(const arguments *args, const results *runs, size_t count) {
    const results *old = &runs[0], *new = &runs[1];
    double allowed = INFINITY;
    if (!quantity_option(args, "fail-above", UNIT_FRACTION, 0, 1000, &allowed)) {
        return EXIT_USAGE;
    }
    for (size_t i = 0; option(args, "fail-above") && i < count; i++) {
        if (is_cut_short(&runs[i])) {
            complain("--fail-above cannot judge %s, which was cut short", runs[i].path);
            return EXIT_FAILED;
        }
        g_autofree char *failures = describe_failures(&runs[i]);
        if (failures) {
            complain("--fail-above cannot judge %s. %s", runs[i].path, failures);
            return EXIT_FAILED;
        }
    }
    warn_if_unlike(old, new);
    totals t = compare_points(old, new, allowed);
    if (t.matched == 0) {
        complain("%s and %s have no point in common", old->path, new->path);
        return EXIT_FAILED;
    }
    print_totals(old, new, t);
    return !option(args, "fail-above") || check_totals(old, new, t, allowed) ? EXIT_OK
                                                                             : EXIT_FAILED;
}

static int run(const arguments *args) {
    return with_runs(args, compare_runs);
}

const command compare_command = {
    .name = "compare",
    .summary = "Compare the times and rates of the points that two runs share",
    .operands = "OLD.json NEW.json [OPTIONS]",
    .example = "blockbloom compare main.json branch.json --fail-above 10%",
    .fewest_files = 2,
    .most_files = 2,
    .options =
        (const option_spec[]){{"fail-above", "SHARE",
                               "exit 1 if a point slowed by more, its rate rose, or it is missing"},
                              {0}},
    .run = run,
};
