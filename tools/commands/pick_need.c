#include "pick_need.h"
#include "key_options.h"

#include <math.h>
#include <string.h>

enum { JOIN, LSM, DEDUP, NO_SCENARIO };

/* A table of an LSM tree, and how many of them a point read consults. */
enum { LSM_KEYS_A_FILTER = 100000, LSM_FAN_OUT = 8 };

typedef struct {
    arguments *args;
    GString *assumed;
} reader;

/* Sets an option that the user left out, and adds it to the list that is shown to them. */
static void assume(reader r, const char *name, const char *value) {
    if (!option(r.args, name)) {
        set_option(r.args, name, value);
        g_string_append_printf(r.assumed, " --%s %s", name, value);
    }
}

static void assume_number(reader r, const char *name, double value) {
    char digits[32];
    g_snprintf(digits, sizeof digits, value >= 1 ? "%.0f" : "%.15g", value);
    assume(r, name, digits);
}

static bool is_set_to(const arguments *args, const char *name, const char *value) {
    return g_strcmp0(option(args, name), value) == 0;
}

static bool axis_option(const arguments *args, const char *name, axis a, point *p) {
    const field *f = &fields[a];
    double value = field_number(f, p);
    bool valid = quantity_option(args, name, f->unit, f->low, f->high, &value);
    set_field_number(f, p, value);
    return valid;
}

static bool read_filters(reader r, int scenario, need *n) {
    point *w = &n->workload;
    if (!axis_option(r.args, "filters", AXIS_FILTERS, w) ||
        !axis_option(r.args, "fan-out", AXIS_FAN_OUT, w)) {
        return false;
    }
    /* Other access, or another op, takes lsm back to one filter a read, or to one in all. */
    bool one_filter = is_set_to(r.args, "access", "batch") || option(r.args, "batch-size") ||
                      is_set_to(r.args, "op", "insert-new");
    if (scenario == LSM && !one_filter) {
        uint64_t tables =
            clamp(n->count / LSM_KEYS_A_FILTER, LSM_FAN_OUT, (uint64_t)fields[AXIS_FILTERS].high);
        w->filters =
            option(r.args, "filters") ? w->filters : smaller(larger(tables, w->fan_out), n->count);
        if (!option(r.args, "fan-out") && !is_set_to(r.args, "access", "single")) {
            w->fan_out = smaller(LSM_FAN_OUT, w->filters);
        }
        assume_number(r, "filters", (double)w->filters);
        assume_number(r, "fan-out", (double)w->fan_out);
    }
    if (w->filters > n->count) {
        return fail(
            "--filters %s is more than --count, which is the keys of all the filters together",
            option(r.args, "filters"));
    }
    return w->fan_out <= w->filters ||
           fail("--fan-out %s needs --filters of at least as many", option(r.args, "fan-out"));
}

static void assume_workload(reader r, int scenario, const session *s, const point *w) {
    if (w->filters > 1) {
        assume(r, "access", w->fan_out > 1 ? "each" : "single");
    } else if (scenario != NO_SCENARIO) {
        assume(r, "access", scenario == LSM && !option(r.args, "batch-size") ? "single" : "batch");
    }
    if (!s->file && (scenario != NO_SCENARIO || option(r.args, "key-bytes"))) {
        assume(r, "keys", scenario == JOIN && !option(r.args, "key-bytes") ? "random" : "strings");
    }
    if (scenario == DEDUP) {
        assume(r, "op", "insert-new");
    }
    if (s->file && !isnan(s->file->probe_hit_rate)) {
        assume_number(r, "hit-rate", s->file->probe_hit_rate);
    }
    if (!is_set_to(r.args, "op", "insert-new")) {
        assume(r, "hit-rate", "10%");
    }
}

static void assume_costs(reader r, int scenario, const need *n) {
    bool has_ceiling = option(r.args, "fpr") || option(r.args, "memory");
    if (scenario == JOIN) { /* a false positive is a probe of the hash table */
        assume(r, "miss-cost", "50ns");
        if (!is_set_to(r.args, "op", "insert-new")) {
            assume_number(r, "probes", 10 * (double)n->count);
        }
    } else if (scenario == LSM) { /* a read from flash, with the filters competing for RAM */
        assume(r, "miss-cost", "50us");
        if (!has_ceiling) {
            assume_number(r, "memory",
                          fmax(64 * (double)n->workload.filters, 2 * (double)n->count));
        }
    }
    if (!has_ceiling && !option(r.args, "miss-cost")) {
        /* In dedup a false positive is a lost record, which no speed makes up for. */
        assume(r, "fpr", scenario == DEDUP ? "0.1%" : "1%");
    }
}

static bool read_workload(const arguments *args, need *n) {
    static const char *const ops[] = {"lookup", "insert-new", nullptr};
    point *w = &n->workload;
    int op = 0;
    bool valid = quantity_option(args, "hit-rate", UNIT_FRACTION, 0, 1, &n->hit_rate) &&
                 axis_option(args, "threads", AXIS_THREADS, w) &&
                 axis_option(args, "key-bytes", AXIS_KEY_BYTES, w) &&
                 axis_option(args, "batch-size", AXIS_BATCH, w) &&
                 choice_option(args, "op", ops, &op) &&
                 choice_option(args, "access", fields[AXIS_ACCESS].choices, &w->access) &&
                 choice_option(args, "keys", fields[AXIS_KEYS].choices, &w->keys);
    w->op = op ? OP_INSERT_NEW : OP_LOOKUP;
    w->hit_rate = op ? w->hit_rate : n->hit_rate;
    w->strategy = op && w->threads > 1 ? STRATEGY_SHARED : STRATEGY_NONE;
    n->updates = option(args, "static")    ? UPDATES_STATIC
                 : option(args, "deletes") ? UPDATES_DELETES
                                           : UPDATES_INSERTS;
    return valid;
}

/* Returns why the options do not go together, or NULL. */
static const char *find_conflict(const arguments *args, const need *n) {
    const point *w = &n->workload;
    bool inserts = w->op == OP_INSERT_NEW;
    const struct {
        bool applies;
        const char *why;
    } conflicts[] = {
        {has_file_keys(w), "--keys names generated keys; for your own, use --key-file"},
        {option(args, "key-bytes") && w->keys != KEYS_STRINGS,
         "--key-bytes is the length of --keys strings"},
        {option(args, "batch-size") && w->access != ACCESS_BATCH,
         "--batch-size needs --access batch, on one filter"},
        {w->filters > 1 && w->access == ACCESS_BATCH,
         "a batch goes to one filter, so --filters needs another --access"},
        {w->filters > 1 && inserts, "--filters applies to lookups"},
        {w->fan_out > 1 && w->access == ACCESS_SINGLE,
         "--fan-out needs --access each or dependent"},
        {w->fan_out == 1 && w->access == ACCESS_EACH,
         "--access each needs --filters and a --fan-out of 2 or more"},
        {inserts && n->updates == UPDATES_STATIC,
         "--static is a set that never changes, and insert-new changes it"},
        {inserts && n->probes > 0, "--probes spreads the cost of a build, and insert-new has none"},
        {inserts && option(args, "hit-rate") && isnan(n->miss_ns) && !option(args, "probe-file"),
         "insert-new is timed on new keys, so --hit-rate counts only with --miss-cost"},
    };
    for (size_t i = 0; i < COUNT_OF(conflicts); i++) {
        if (conflicts[i].applies) {
            return conflicts[i].why;
        }
    }
    return nullptr;
}

/* A key file that holds under half of --count cannot fill filters of anything like the real size,
 * and size matters more to speed than what the keys are. Generated keys of the same length can. */
static bool choose_keys(session *s, need *n) {
    n->workload.keys = file_key_kind(s);
    if (s->file->usable >= larger(n->workload.filters, n->count / 2)) {
        return true;
    }
    const field *length = &fields[AXIS_KEY_BYTES];
    if (has_string_keys(&n->workload)) {
        if ((double)s->file->mean_length > length->high) {
            return fail("the file has too few keys for --count, and generated ones cannot be as "
                        "long as its %zu bytes",
                        s->file->mean_length);
        }
        n->workload.keys = KEYS_STRINGS;
        n->workload.key_bytes = larger(s->file->mean_length, (uint64_t)length->low);
        note("the file has too few keys for --count, so generated strings of %u bytes stand in for "
             "them",
             (unsigned)n->workload.key_bytes);
    } else {
        n->workload.keys = KEYS_RANDOM;
        note("the file has too few keys for --count, so generated integers stand in for them");
    }
    s->file = nullptr;
    return true;
}

/* A results file may come from any CPU, so with --from the backend need not be one of this one's.
 */
static bool read_backend(const arguments *args, const session *s, need *n) {
    const char *names[16] = {0};
    for (unsigned i = 0; i + 1 < COUNT_OF(names); i++) {
        names[i] = bb_backend_name(i);
    }
    int index = -1;
    bool valid = option(args, "from") || choice_option(args, "backend", names, &index);
    n->only_that_backend = index >= 0;
    n->workload.backend = index < 0 ? s->backend : names[index];
    return valid;
}

bool read_need(arguments *args, session *s, need *n, GString *assumed) {
    static const char *const scenarios[] = {"join", "lsm", "dedup", nullptr};
    reader r = {args, assumed};
    *n = (need){.miss_ns = NAN, .workload = usual_point()};
    double count = s->file ? (double)s->file->distinct : 0;
    int scenario = NO_SCENARIO;
    if (!quantity_option(args, "count", UNIT_COUNT, 1, MOST_KEYS, &count) ||
        !choice_option(args, "scenario", scenarios, &scenario)) {
        return false;
    }
    if (count == 0) {
        return fail("--count is missing: %s", args->command->example);
    }
    n->count = (uint64_t)count;
    if (!read_filters(r, scenario, n)) {
        return false;
    }
    assume_workload(r, scenario, s, &n->workload);
    assume_costs(r, scenario, n);
    if (!quantity_option(args, "fpr", UNIT_RATE, 0, 1, &n->fpr) ||
        !quantity_option(args, "memory", UNIT_BYTES, 8, 0x1p60, &n->memory) ||
        !quantity_option(args, "miss-cost", UNIT_TIME, 0, 1e15, &n->miss_ns) ||
        !quantity_option(args, "probes", UNIT_COUNT, 0, 1e30, &n->probes) ||
        !read_workload(args, n) || !read_backend(args, s, n)) {
        return false;
    }
    const char *conflict = find_conflict(args, n);
    return conflict ? fail("%s", conflict) : !s->file || choose_keys(s, n);
}
