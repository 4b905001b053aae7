#include "benchmark_flags.h"

#include <string.h>

/* As the library reads a boolean. */
static bool is_true(const char *value) {
    static const char *const no[] = {"false", "no", "off", "0", "f", "n", nullptr};
    g_autofree char *lower = g_ascii_strdown(value, -1);
    return find_choice(lower, no) < 0;
}

/* Seconds with or without the "s" that only some versions accept, or iterations as "100x". */
static bool take_min_time(arguments *args, const char *value) {
    size_t length = strlen(value);
    if (g_str_has_suffix(value, "x")) {
        g_autofree char *count = g_strndup(value, length - 1);
        return add_option(args, "iterations", count);
    }
    bool bare = length && g_ascii_isdigit(value[length - 1]);
    g_autofree char *time = g_strconcat(value, bare ? "s" : "", nullptr);
    return add_option(args, "min-time", time);
}

static bool take_context(arguments *args, const char *value) {
    const char *before = option(args, "label");
    g_autofree char *label = before ? g_strconcat(before, ", ", value, nullptr) : g_strdup(value);
    set_option(args, "label", label);
    return true;
}

static bool take_list(arguments *args, const char *value) {
    return !is_true(value) || add_option(args, "list", "");
}

static bool is_false(const char *value) {
    return !is_true(value);
}

static bool is_json(const char *value) {
    return strcmp(value, "json") == 0;
}

static bool is_ns(const char *value) {
    return strcmp(value, "ns") == 0;
}

static bool allows_plain(const char *value) {
    return is_false(value) || strcmp(value, "auto") == 0;
}

#define MEDIANS "bench reports each point's median and interval, and saves its repetitions"

static const struct {
    const char *name;
    const char *option;                           /* that takes the value as it is, */
    bool (*take)(arguments *, const char *value); /* or a function that translates it, */
    bool (*already_holds)(const char *value);     /* or the values that ask for no change, */
    const char *refusal;                          /* and why the others cannot be had */
} flags[] = {
    {"filter", .option = "filter"},
    {"repetitions", .option = "repetitions"},
    {"out", .option = "out"},
    {"format", .option = "format"},
    {"min_time", .take = take_min_time},
    {"context", .take = take_context},
    {"list_tests", .take = take_list},
    {"out_format", .already_holds = is_json,
     "results are JSON; 'blockbloom export' makes CSV of them"},
    {"time_unit", .already_holds = is_ns, "times are always in ns a key"},
    {"color", .already_holds = allows_plain, "output is never in colour"},
    {"dry_run", .already_holds = is_false,
     "use --dry-run to see the plan, or --iterations 1 --repetitions 1 to try each point"},
    {"enable_random_interleaving", .refusal = "bench always interleaves its repetitions itself"},
    {"min_warmup_time", .refusal = "bench warms each point up itself"},
    {"report_aggregates_only", .refusal = MEDIANS},
    {"display_aggregates_only", .refusal = MEDIANS},
    {"counters_tabular", .refusal = "use --format csv for a table of every figure"},
    {"perf_counters", .refusal = "bench records no hardware counters; run it under perf"},
};

bool take_benchmark_flag(arguments *args, const char *flag) {
    g_auto(GStrv) parts = g_strsplit(flag + strlen(BENCHMARK_FLAG_PREFIX), "=", 2);
    for (size_t i = 0; parts[0] && i < COUNT_OF(flags); i++) {
        if (strcmp(parts[0], flags[i].name) != 0) {
            continue;
        }
        const char *value = parts[1] ? parts[1] : "";
        if (flags[i].refusal) {
            return (flags[i].already_holds && flags[i].already_holds(value)) ||
                   fail("%s: %s", flag, flags[i].refusal);
        }
        if (!parts[1] && flags[i].take != take_list) {
            return fail("%s needs a value, as in %s=VALUE", flag, flag);
        }
        return flags[i].take ? flags[i].take(args, value)
                             : add_option(args, flags[i].option, value);
    }
    return fail("unknown option '%s'; see 'blockbloom bench --help'", flag);
}

void note_benchmark_variables(void) {
    for (size_t i = 0; i < COUNT_OF(flags); i++) {
        g_autofree char *upper = g_ascii_strup(flags[i].name, -1);
        g_autofree char *variable = g_strconcat("BENCHMARK_", upper, nullptr);
        if (g_getenv(variable)) {
            note("%s is ignored: bench takes its settings from the command line alone", variable);
        }
    }
}
