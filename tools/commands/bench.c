#include "base/input.h"
#include "base/random.h"
#include "benchmark_flags.h"
#include "cli/progress.h"
#include "journal.h"
#include "key_options.h"
#include "measure/measure.h"
#include "plan/sweep.h"
#include "records/results_csv.h"
#include "report/summary.h"
#include "subjects/plugin.h"

#include <inttypes.h>
#include <math.h>
#include <regex.h>
#include <string.h>

enum { FORMAT_CONSOLE, FORMAT_JSON, FORMAT_CSV };

static const option_spec other_options[] = {
    {"rates", "LIST", "size every subject for these false-positive rates, such as 1%,1e-6"},
    KEY_FILE_OPTIONS,
    {"plugin", "FILE.so...", "also measure the filters of a shared object; may repeat"},
    {"filter", "REGEX", "only the points whose names match; -REGEX for the others"},
    {"repetitions", "N", "exactly so many interleaved repetitions of each point"},
    {"min-time", "TIME", "the length of one repetition, such as 20ms"},
    {"iterations", "N", "a fixed count for each repetition, instead of a time"},
    {"seed", "N", "for the keys and the filters (default 0)"},
    {"label", "TEXT", "a name for this machine or run in reports"},
    {"out", "FILE.json", "default: a free blockbloom-results[-N].json; '-' is standard output"},
    {"force", nullptr, "replace an existing results file"},
    {"resume", nullptr, "finish an interrupted run of the same command"},
    {"dry-run", nullptr, "list the points with the time and memory that they need"},
    {"list", nullptr, "list the points' names alone"},
    {"format", "NAME", "standard output: console (default), json or csv"},
};

static option_spec options[MAX_OPTIONS + 1] = {
    {"preset", "NAME",
     "smoke, quick (default), peers, rivals, shapes or full; an axis replaces its own"}};

/* Each axis brings its own option. The innermost, --layouts, comes first. */
[[gnu::constructor]] static void list_options(void) {
    static_assert(1 + AXES + COUNT_OF(other_options) <= MAX_OPTIONS, "raise MAX_OPTIONS");
    for (size_t i = 0; i < AXES; i++) {
        const field *f = &fields[AXES - 1 - i];
        options[1 + i] = (option_spec){f->option, "LIST", f->help};
    }
    memcpy(options + 1 + AXES, other_options, sizeof other_options);
}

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
    if (g_regex_match_simple("^[0-9][0-9_,]*[kKM]?$", pattern, 0, 0)) {
        return fail("--filter takes a pattern: write --filters %s for a number of filters, or "
                    "--filter '(%s)' to match names",
                    pattern, pattern);
    }
    bool inverted = *pattern == '-';
    regex_t expression;
    if (regcomp(&expression, pattern + inverted, REG_EXTENDED | REG_NOSUB) != 0) {
        return fail("--filter: '%s' is not a regular expression", pattern);
    }
    size_t kept = 0;
    for (size_t i = 0; i < plan->count; i++) {
        if ((regexec(&expression, point_name(&plan->records[i].at), 0, nullptr, 0) == 0) !=
            inverted) {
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
    if (!load_plugins(option_values(args, "plugin"))) {
        return EXIT_FAILED;
    }
    int status = load_key_options(args, s);
    if (status != EXIT_OK) {
        return status;
    }
    sweep_block chosen = {.rates = option(args, "rates")};
    for (axis a = 0; a < AXES; a++) {
        chosen.values[a] = option(args, fields[a].option);
    }
    char hit_rate[G_ASCII_DTOSTR_BUF_SIZE];
    if (s->file) {
        chosen.values[AXIS_KEYS] = fields[AXIS_KEYS].choices[file_key_kind(s)];
        if (!chosen.values[AXIS_HIT_RATE] && !isnan(s->file->probe_hit_rate)) {
            chosen.values[AXIS_HIT_RATE] =
                g_ascii_formatd(hit_rate, sizeof hit_rate, "%.15g", s->file->probe_hit_rate);
        }
    }
    sweep_status planned = plan_sweep(s, base, &chosen, plan);
    if (planned != SWEEP_OK) {
        return planned == SWEEP_WRONG_USAGE ? EXIT_USAGE : EXIT_FAILED;
    }
    return apply_filter(option(args, "filter"), plan) ? EXIT_OK : EXIT_USAGE;
}

/* Files appear by name alone: their folders would tell who ran it. The caller frees the line. */
static char *recorded_command(const arguments *args) {
    GString *line = g_string_new("blockbloom bench");
    for (const option_spec *o = options; o->name; o++) {
        for (const char *const *each = option_values(args, o->name); o->value && *each; each++) {
            const char *value = g_str_has_prefix(o->value, "FILE") ? base_name(*each) : *each;
            bool plain = g_regex_match_simple("\\A[\\w%+,./:=@-]+\\z", value, G_REGEX_RAW, 0);
            g_autofree char *word = plain ? g_strdup(value) : g_shell_quote(value);
            g_string_append_printf(line, " --%s%c%s", o->name,
                                   g_str_has_prefix(value, "--") ? '=' : ' ', word);
        }
    }
    return g_string_free(line, false);
}

static json_t *fingerprint_to_json(uint64_t fingerprint) {
    return json_sprintf("%016" PRIx64, fingerprint);
}

static void describe_run(const arguments *args, const session *s, results *plan) {
    uint64_t fingerprint = scramble((uint64_t)(1e9 * s->effort.min_seconds), s->effort.iterations);
    for (size_t i = 0; i < plan->count; i++) {
        const char *name = point_name(&plan->records[i].at);
        fingerprint = XXH3_64bits_withSeed(name, strlen(name), fingerprint);
    }
    /* A plug-in that was rebuilt is other code under the same name. */
    for (const char *const *path = option_values(args, "plugin"); *path; path++) {
        g_autofree char *code = nullptr;
        size_t size;
        if (g_file_get_contents(*path, &code, &size, nullptr)) {
            fingerprint = XXH3_64bits_withSeed(code, size, fingerprint);
        }
    }
    plan->context = session_context(s);
    g_autofree char *line = recorded_command(args);
    json_object_update_new(
        plan->context,
        json_pack("{so so sI so so}", "command", json_text(line), "label",
                  json_text(option(args, "label") ? option(args, "label") : ""), "points",
                  (json_int_t)plan->count, "sweep_fingerprint", fingerprint_to_json(fingerprint),
                  "keys_fingerprint",
                  s->file ? fingerprint_to_json(s->file->fingerprint) : json_string("generated")));
}

static phrase as_points(size_t count) {
    phrase p;
    snprintf(p.text, sizeof p.text, "%zu point%s", count, count == 1 ? "" : "s");
    return p;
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
            printf("%s, about %s and %s:\n", as_points(length).text,
                   as_time(1e9 * cost.seconds).text, as_bytes((double)cost.bytes).text);
        }
        for (const record *r = group; print && r < group + length; r++) {
            printf("  %s  k %u, CPUs %s\n", point_name(&r->at), (unsigned)r->at.k,
                   topology_cpu_list(&s->cpus, r->at.placement, (unsigned)r->at.threads));
        }
    }
    if (print) {
        printf("In all: %s, about %s, at most %s of memory.\n", as_points(plan->count).text,
               as_time(1e9 * seconds).text, as_bytes((double)most_bytes).text);
    }
    return seconds;
}

/* The caller frees it. */
static char *describe_group(const point *p) {
    phrase size = as_bytes((double)p->size_bytes);
    return p->target_fpr > 0
               ? g_strdup_printf("%s, a rate of %s", size.text, as_percent(p->target_fpr).text)
               : g_strdup_printf("%s, %g bits a key", size.text, p->bits_per_key);
}

static bool measure_rest(const session *s, results *plan, journal *j) {
    results *saved = &j->saved;
    progress bar = progress_start(survey(s, plan, saved->count, false));
    double next_save = 0;
    bool ok = true;
    while (ok && saved->count < plan->count) {
        record *group = plan->records + saved->count;
        size_t length = group_length(group, plan->count - saved->count);
        g_autofree char *label = describe_group(&group->at);
        progress_step(&bar, estimate_group(s, group, length).seconds, label);
        ok = measure_group(s, group, length, (progress_sink){progress_report, &bar});
        const bool has_saved = saved->count > 0, dropped = !ok && drop_failed_subjects(plan);
        if (dropped) {
            /* What it did before is no better: a filter that loses keys must never be chosen. */
            drop_failed_subjects(saved);
            json_object_set_new(saved->context, "points", json_integer((json_int_t)plan->count));
            ok = true;
            length = 0;
        }
        for (size_t i = 0; ok && i < length; i++) {
            results_add(saved, &group[i]);
        }
        /* Each save rewrites the file, so in a huge sweep they are kept to a tenth of the time. */
        double now = now_seconds();
        if ((has_saved || saved->count) &&
            (!ok || dropped || now >= next_save || saved->count == plan->count)) {
            ok = journal_save(j) && ok;
            next_save = saved->count > 1000 ? now + 10 * (now_seconds() - now) : 0;
        }
    }
    show_status("");
    g_autofree char *failures = describe_failures(saved);
    return (!failures || fail("%s", failures)) && ok;
}

static void print_results(const results *run, int format) {
    if (format == FORMAT_JSON) {
        g_autofree char *json = results_to_json(run);
        fputs(json, stdout);
    } else if (format == FORMAT_CSV) {
        print_csv(run, 1);
    } else {
        print_summary(run);
    }
    fflush(stdout);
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
    journal j;
    bool ok = journal_open(option(args, "out"), mode, plan, &j) && measure_rest(s, plan, &j);
    /* Without a file, the output is all that keeps the finished points of a failed run. */
    bool finished = ok || (j.saved.count && j.saved.count == plan->count);
    if (finished || (!j.path && j.saved.count)) {
        print_results(&j.saved, format);
    }
    if (finished && j.path) {
        fprintf(stderr, "\n%s has %s, which 'blockbloom report' plots.\n", j.path,
                as_points(j.saved.count).text);
    }
    journal_close(&j);
    return ok ? EXIT_OK : EXIT_FAILED;
}

static bool read_format(const arguments *args, int *format) {
    static const char *const formats[] = {"console", "json", "csv", nullptr};
    bool piped = is_standard_stream(option(args, "out"));
    *format = piped ? FORMAT_JSON : FORMAT_CONSOLE;
    if (!choice_option(args, "format", formats, format)) {
        return false;
    }
    if (piped && (*format != FORMAT_JSON || option(args, "resume"))) {
        return fail("--out - prints the results as JSON and keeps no file, so --%s cannot apply",
                    option(args, "resume") ? "resume" : "format");
    }
    return *format == FORMAT_CONSOLE ||
           (check_not_both(args, "format", "list") && check_not_both(args, "format", "dry-run"));
}

static int run(const arguments *args) {
    int format;
    if (!read_format(args, &format) || !check_not_both(args, "list", "dry-run") ||
        !check_not_both(args, "min-time", "iterations")) {
        return EXIT_USAGE;
    }
    if (option(args, "resume") && option(args, "force")) {
        note("--resume never replaces a file, even with --force");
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
