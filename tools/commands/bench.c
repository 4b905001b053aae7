#include "base/random.h"
#include "benchmark_flags.h"
#include "cli/progress.h"
#include "journal.h"
#include "key_options.h"
#include "measure/measure.h"
#include "plan/sweep.h"
#include "records/results_csv.h"
#include "report/summary.h"

#include <math.h>
#include <regex.h>
#include <string.h>

enum { FORMAT_CONSOLE, FORMAT_JSON, FORMAT_CSV };

static const option_spec options[] = {
    {"preset", "NAME", "smoke, quick (default), full or peers; any axis below replaces its own"},
    {"layouts", "LIST", "layouts, baselines and peers; NAME:K fixes k; 'all' is the layouts"},
    {"sizes", "LIST", "filter sizes such as 16KiB, or L1, L2, L3, DRAM, ladder"},
    {"bits-per-key", "LIST", "densities, such as 8,12"},
    {"threads", "LIST", "thread counts; 'auto' is 1, 2, 4, ... all"},
    {"ops", "LIST", "lookup, insert, insert-new, build, mixed (readers beside a writer)"},
    {"access", "LIST", "batch, single, dependent (each key waits for the last answer)"},
    {"hit-rates", "LIST", "shares of the probes that are present, such as 0,10%"},
    {"probes", "LIST", "uniform, zipf"},
    {"batch-sizes", "LIST", "keys a batch call (default 4096)"},
    {"keys", "LIST", "random, sequential, strings, hashes"},
    {"key-bytes", "LIST", "lengths of generated strings (default 16)"},
    KEY_FILE_OPTIONS,
    {"filters", "LIST", "split each size into this many filters, probed at random"},
    {"loads", "LIST", "multiples of the capacity to insert, such as 0.5,1,4"},
    {"strategies", "LIST", "for builds: shared, merge, owner"},
    {"backends", "LIST", "avx512, avx2, neon, portable, or all that this CPU runs"},
    {"pages", "LIST", "huge (default), small"},
    {"placement", "LIST", "compact (default), spread"},
    {"numa", "LIST", "local (default), interleave"},
    {"filter", "REGEX", "only the points whose names match; -REGEX for the others"},
    {"repetitions", "N", "exactly so many interleaved repetitions of each point"},
    {"min-time", "TIME", "the length of one repetition, such as 20ms"},
    {"iterations", "N", "a fixed count for each repetition, instead of a time"},
    {"seed", "N", "for the keys and the filters (default 0)"},
    {"label", "TEXT", "a name for this machine or run in reports"},
    {"out", "FILE.json", "default: the first free blockbloom-results[-N].json"},
    {"force", NULL, "replace an existing results file"},
    {"resume", NULL, "finish an interrupted run of the same command"},
    {"dry-run", NULL, "list the points with the time and memory that they need"},
    {"list", NULL, "list the points' names alone"},
    {"format", "NAME", "standard output: console (default), json or csv"},
    {0}};

static bool read_effort(const arguments *args, const preset *base, session *s) {
    double repetitions = base->effort.repetitions, nanoseconds = 1e9 * base->effort.min_seconds;
    double iterations = 0, seed = (double)s->seed;
    bool valid = quantity_option(args, "repetitions", UNIT_COUNT, 1, MAX_SAMPLES, &repetitions) &&
                 quantity_option(args, "min-time", UNIT_TIME, 1e3, 600e9, &nanoseconds) &&
                 quantity_option(args, "iterations", UNIT_COUNT, 1, 1e9, &iterations) &&
                 quantity_option(args, "seed", UNIT_COUNT, 0, 0x1p53 - 1, &seed);
    if (valid) {
        s->effort = (effort){(unsigned)repetitions, nanoseconds / 1e9, (uint64_t)iterations,
                             base->effort.probe_budget,
                             option(args, "repetitions") ? 0 : base->effort.extra_seconds};
        s->seed = (uint64_t)seed;
    }
    return valid;
}

static bool apply_filter(const char *pattern, results *plan) {
    if (!pattern || strcmp(pattern, "all") == 0) {
        return true;
    }
    bool inverted = *pattern == '-';
    regex_t expression;
    if (regcomp(&expression, pattern + inverted, REG_EXTENDED | REG_NOSUB) != 0) {
        return fail("--filter: '%s' is not a regular expression", pattern);
    }
    size_t kept = 0;
    for (size_t i = 0; i < plan->count; i++) {
        if ((regexec(&expression, point_name(&plan->records[i].at), 0, NULL, 0) == 0) != inverted) {
            plan->records[kept++] = plan->records[i];
        }
    }
    regfree(&expression);
    plan->count = kept;
    return kept > 0 || fail("--filter: '%s' matches no point; --list shows their names", pattern);
}

static int make_plan(const arguments *args, session *s, results *plan) {
    const preset *base = find_preset(option(args, "preset") ? option(args, "preset") : "quick");
    if (!base || !read_effort(args, base, s)) {
        return EXIT_USAGE;
    }
    int status = load_key_options(args, s);
    if (status != EXIT_OK) {
        return status;
    }
    sweep_block chosen = {{0}};
    for (axis a = 0; a < AXES; a++) {
        chosen.values[a] = option(args, fields[a].option);
    }
    if (s->file) {
        chosen.values[AXIS_KEYS] = fields[AXIS_KEYS].choices[file_key_kind(s)];
        if (!chosen.values[AXIS_HIT_RATE] && !isnan(s->file->probe_hit_rate)) {
            chosen.values[AXIS_HIT_RATE] = text("%.15g", s->file->probe_hit_rate);
        }
    }
    sweep_status planned = plan_sweep(s, base, &chosen, plan);
    if (planned != SWEEP_OK) {
        return planned == SWEEP_WRONG_USAGE ? EXIT_USAGE : EXIT_FAILED;
    }
    return apply_filter(option(args, "filter"), plan) ? EXIT_OK : EXIT_USAGE;
}

/* Files appear by name alone: their folders would tell who ran it. */
static const char *recorded_command(const arguments *args) {
    const char *line = "blockbloom bench";
    for (const option_spec *o = options; o->name; o++) {
        const char *value = option(args, o->name);
        if (value && o->value) {
            value = strncmp(o->value, "FILE", strlen("FILE")) == 0 ? base_name(value) : value;
            const char *quote = strpbrk(value, " *|()$^[\\") ? "'" : "";
            line = text("%s --%s %s%s%s", line, o->name, quote, value, quote);
        }
    }
    return line;
}

static void describe_run(const arguments *args, const session *s, results *plan) {
    uint64_t fingerprint = scramble((uint64_t)(1e9 * s->effort.min_seconds), s->effort.iterations);
    for (size_t i = 0; i < plan->count; i++) {
        const char *name = point_name(&plan->records[i].at);
        fingerprint = XXH3_64bits_withSeed(name, strlen(name), fingerprint);
    }
    plan->context = session_context(s);
    json_object_update_new(
        plan->context,
        json_pack("{so so sI ss ss}", "command", json_text(recorded_command(args)), "label",
                  json_text(option(args, "label") ? option(args, "label") : ""), "points",
                  (json_int_t)plan->count, "sweep_fingerprint",
                  text("%016llx", (unsigned long long)fingerprint), "keys_fingerprint",
                  s->file ? text("%016llx", (unsigned long long)s->file->fingerprint)
                          : "generated"));
}

/* Returns the estimated seconds for the points from `first`, and with `print`, lists them. */
static double survey(const session *s, const results *plan, size_t first, bool print) {
    double seconds = 0;
    uint64_t most_bytes = 0;
    for (size_t length; first < plan->count; first += length) {
        const record *group = plan->records + first;
        length = group_length(group, plan->count - first);
        group_cost cost = estimate_group(s, group, length);
        seconds += cost.seconds;
        most_bytes = larger(most_bytes, cost.bytes);
        if (print) {
            printf("%zu points, about %s and %s:\n", length, format_time(1e9 * cost.seconds),
                   format_bytes((double)cost.bytes));
        }
        for (const record *r = group; print && r < group + length; r++) {
            printf("  %s  k %u, CPUs %s\n", point_name(&r->at), (unsigned)r->at.k,
                   topology_cpu_list(&s->cpus, r->at.placement, (unsigned)r->at.threads));
        }
    }
    if (print) {
        printf("In all: %zu points, about %s, at most %s of memory.\n", plan->count,
               format_time(1e9 * seconds), format_bytes((double)most_bytes));
    }
    return seconds;
}

static bool measure_rest(const session *s, const results *plan, results *saved) {
    progress bar = progress_start(survey(s, plan, saved->count, false));
    double next_save = 0;
    bool ok = true;
    while (ok && saved->count < plan->count) {
        record *group = plan->records + saved->count;
        size_t length = group_length(group, plan->count - saved->count);
        progress_step(
            &bar, estimate_group(s, group, length).seconds,
            text("%s, %g bits a key", axis_label(AXIS_SIZE, &group->at), group->at.bits_per_key));
        ok = measure_group(s, group, length, (progress_sink){progress_report, &bar});
        for (size_t i = 0; ok && i < length; i++) {
            results_add(saved, &group[i]);
        }
        /* Each save rewrites the file, so in a huge sweep they are kept to a tenth of the time. */
        double now = now_seconds();
        if (!ok || now >= next_save || saved->count == plan->count) {
            ok = results_save(saved) && ok;
            next_save = saved->count > 1000 ? now + 10 * (now_seconds() - now) : 0;
        }
    }
    show_status("");
    return ok;
}

static int run_plan(const arguments *args, const session *s, results *plan, int format) {
    if (option(args, "list")) {
        for (size_t i = 0; i < plan->count; i++) {
            puts(point_name(&plan->records[i].at));
        }
        return EXIT_OK;
    }
    if (option(args, "dry-run")) {
        bool possible = check_resources(s, plan->records, plan->count);
        survey(s, plan, 0, possible);
        return possible ? EXIT_OK : EXIT_FAILED;
    }
    if (!check_resources(s, plan->records, plan->count)) {
        return EXIT_FAILED;
    }
    describe_run(args, s, plan);
    journal_mode mode = option(args, "resume")  ? JOURNAL_RESUME
                        : option(args, "force") ? JOURNAL_OVERWRITE
                                                : JOURNAL_NEW;
    results saved = {0};
    bool ok =
        journal_open(option(args, "out"), mode, plan, &saved) && measure_rest(s, plan, &saved);
    if (ok) {
        if (format == FORMAT_JSON) {
            results_print(&saved, stdout);
        } else if (format == FORMAT_CSV) {
            print_csv(&saved, 1);
        } else {
            print_summary(&saved);
        }
        fflush(stdout);
        fprintf(stderr, "\n%zu points are in %s; 'blockbloom report' plots them.\n", saved.count,
                saved.path);
    }
    results_free(&saved);
    return ok ? EXIT_OK : EXIT_FAILED;
}

static int run(const arguments *args) {
    static const char *const formats[] = {"console", "json", "csv", NULL};
    int format = FORMAT_CONSOLE;
    if (!choice_option(args, "format", formats, &format)) {
        return EXIT_USAGE;
    }
    note_benchmark_variables();
    session s;
    results plan = {0};
    int status = session_start(&s) ? make_plan(args, &s, &plan) : EXIT_FAILED;
    status = status == EXIT_OK ? run_plan(args, &s, &plan, format) : status;
    results_free(&plan);
    session_end(&s);
    return status;
}

const command bench_command = {
    .name = "bench",
    .summary = "Measure layouts across sizes, densities, workloads and threads",
    .operands = "[OPTIONS] [--benchmark_FLAG...]",
    .example = "blockbloom bench --layouts classic,sectorized --sizes 16KiB,8MiB --out run.json",
    .options = options,
    .run = run,
    .foreign_prefix = BENCHMARK_FLAG_PREFIX,
    .take_foreign = take_benchmark_flag,
};
