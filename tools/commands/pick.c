#include "key_options.h"
#include "pick/advice.h"
#include "pick/evidence.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const option_spec options[] = {
    {"count", "N", "distinct keys, such as 100M or 1e8 (default: the key file's)"},
    {"scenario", "NAME", "join, lsm or dedup: defaults for the options below"},
    {"fpr", "RATE", "the highest false-positive rate, such as 0.1% or 1e-3"},
    {"memory", "SIZE", "the most memory, such as 256MiB"},
    {"miss-cost", "TIME", "the work that a false positive wastes, such as 2us"},
    {"hit-rate", "SHARE", "the share of probes that are present (default 10%)"},
    {"probes", "N", "probes for each build, to spread its cost (default: leave it out)"},
    {"threads", "N", "threads that probe at once (default 1)"},
    {"op", "NAME", "lookup (default) or insert-new"},
    {"access", "NAME", "batch (default), single or dependent"},
    {"keys", "NAME", "random (default), sequential, strings or hashes"},
    {"key-bytes", "N", "the length of generated strings (default 16)"},
    KEY_FILE_OPTIONS,
    {"from", "FILE.json", "answer from a bench run instead of measuring here"},
    {"exhaustive", NULL, "measure every candidate, not a shortlist"},
    {"json", NULL, "print JSON"},
    {0}};

/* Sets an option that the user left out, and adds it to the list that is shown to them. */
static void assume(arguments *args, const char **assumed, const char *name, const char *value) {
    if (!option(args, name)) {
        set_option(args, name, value);
        *assumed = text("%s --%s %s", *assumed, name, value);
    }
}

static bool assume_defaults(arguments *args, uint64_t count, const char **assumed) {
    enum { JOIN, LSM, DEDUP, NONE };
    static const char *const scenarios[] = {"join", "lsm", "dedup", NULL};
    int scenario = NONE;
    if (!choice_option(args, "scenario", scenarios, &scenario)) {
        return false;
    }
    bool has_ceiling = option(args, "fpr") || option(args, "memory");
    if (scenario != NONE) {
        assume(args, assumed, "access", scenario == LSM ? "single" : "batch");
    }
    if (scenario != NONE && !option(args, "key-file")) {
        assume(args, assumed, "keys", scenario == JOIN ? "random" : "strings");
    }
    if (scenario == JOIN) { /* a false positive is a probe of the hash table */
        assume(args, assumed, "miss-cost", "50ns");
        assume(args, assumed, "probes", text("%.0f", 10 * (double)count));
    } else if (scenario == LSM) { /* a read from flash, with the filters competing for RAM */
        assume(args, assumed, "miss-cost", "50us");
        if (!has_ceiling) {
            assume(args, assumed, "memory", text("%.0f", fmax(64, 2 * (double)count)));
        }
    } else if (scenario == DEDUP) { /* a lost record, which no speed makes up for */
        assume(args, assumed, "op", "insert-new");
    }
    if (!has_ceiling && !option(args, "miss-cost")) {
        assume(args, assumed, "fpr", scenario == DEDUP ? "0.1%" : "1%");
    }
    if (scenario != DEDUP && !option(args, "probe-file")) {
        assume(args, assumed, "hit-rate", "10%");
    }
    return true;
}

static bool read_workload(const arguments *args, point *w) {
    static const char *const ops[] = {"lookup", "insert-new", NULL};
    static const char *const keys[] = {"random", "sequential", "strings", "hashes", NULL};
    const field *length = &fields[AXIS_KEY_BYTES];
    double threads = 1, key_bytes = length->usual;
    int op = 0;
    bool valid =
        quantity_option(args, "hit-rate", UNIT_FRACTION, 0, 1, &w->hit_rate) &&
        quantity_option(args, "threads", UNIT_COUNT, 1, fields[AXIS_THREADS].high, &threads) &&
        quantity_option(args, "key-bytes", UNIT_COUNT, length->low, length->high, &key_bytes) &&
        choice_option(args, "op", ops, &op) &&
        choice_option(args, "access", fields[AXIS_ACCESS].choices, &w->access) &&
        choice_option(args, "keys", keys, &w->keys);
    if (valid) {
        w->op = op ? OP_INSERT_NEW : OP_LOOKUP;
        w->threads = (uint64_t)threads;
        w->key_bytes = (uint64_t)key_bytes;
    }
    return valid;
}

static bool read_need(arguments *args, const key_file *file, need *n, const char **assumed) {
    *n = (need){.miss_ns = NAN, .workload = usual_point()};
    double count = file ? (double)file->distinct : 0;
    if (!quantity_option(args, "count", UNIT_COUNT, 1, MOST_KEYS, &count)) {
        return false;
    }
    if (count == 0) {
        return fail("--count is missing: %s", args->command->example);
    }
    n->count = (uint64_t)count;
    if (file && !isnan(file->probe_hit_rate)) {
        assume(args, assumed, "hit-rate", text("%.3g", file->probe_hit_rate));
    }
    return assume_defaults(args, n->count, assumed) &&
           quantity_option(args, "fpr", UNIT_RATE, 0, 1, &n->fpr) &&
           quantity_option(args, "memory", UNIT_BYTES, 8, 0x1p60, &n->memory) &&
           quantity_option(args, "miss-cost", UNIT_TIME, 0, 1e15, &n->miss_ns) &&
           quantity_option(args, "probes", UNIT_COUNT, 0, 1e30, &n->probes) &&
           read_workload(args, &n->workload);
}

/* The size decides the speed far more than the keys do, so a small sample only lends its shape. */
static void choose_keys(session *s, need *n) {
    if (!s->file) {
        return;
    }
    n->workload.keys = file_key_kind(s);
    if (s->file->usable < larger(1, n->count / 2)) {
        bool strings = has_string_keys(&n->workload);
        n->workload.keys = strings ? KEYS_STRINGS : KEYS_RANDOM;
        n->workload.key_bytes =
            clamp(s->file->mean_length, 16, (uint64_t)fields[AXIS_KEY_BYTES].high);
        note("the file has too few keys for --count, so generated %s stand in for them",
             strings ? text("strings of %u bytes", (unsigned)n->workload.key_bytes) : "integers");
        s->file = NULL;
    }
}

static int advise(const arguments *args, session *s, const need *n, const char *assumed) {
    advice a = {.need = n, .ranked = list_candidates(n)};
    if (a.ranked.count == 0) {
        explain_impossible(n);
    } else if (option(args, "from")) {
        a.source = look_up_candidates(option(args, "from"), n, &a.ranked);
    } else {
        json_decref(session_warn(s));
        a.source = measure_candidates(s, n, option(args, "exhaustive") != NULL, &a.ranked);
    }
    if (a.source) {
        a.tied = rank_candidates(n, a.ranked);
        if (option(args, "json")) {
            json_t *object = advice_to_json(&a);
            json_object_set_new(object, "assumed", json_string(assumed + (*assumed == ' ')));
            print_json(object);
        } else {
            printf("%s", *assumed ? text("Assuming%s\n\n", assumed) : "");
            print_advice(&a);
        }
    }
    free(a.ranked.items);
    return a.source ? EXIT_OK : EXIT_FAILED;
}

static int run(const arguments *given) {
    arguments args = *given;
    const char *assumed = "";
    session s;
    need n;
    int status = session_start(&s) ? load_key_options(&args, &s) : EXIT_FAILED;
    if (status == EXIT_OK && !read_need(&args, s.file, &n, &assumed)) {
        status = EXIT_USAGE;
    } else if (status == EXIT_OK) {
        choose_keys(&s, &n);
        status = advise(&args, &s, &n, assumed);
    }
    session_end(&s);
    return status;
}

const command pick_command = {
    .name = "pick",
    .summary = "Choose the layout, k and size to ship, by measuring them here",
    .operands = "--count N [OPTIONS]",
    .example = "blockbloom pick --count 10M --miss-cost 2us --memory 64MiB",
    .options = options,
    .run = run,
};
