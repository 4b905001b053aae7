/* The speed targets, as a Markdown table computed from a run of the peers or full preset. */
#include "records/slice.h"
#include "runs.h"

#include <math.h>
#include <string.h>

#define RATE_ALLOWANCE 1.06
#define CELL_AXES (VARY_SUBJECT | VARY(AXIS_ACCESS))

typedef struct target {
    const char *title;
    double goal[4]; /* in L1, L2, L3 and DRAM; 0 where there is none */
    int op, access;
    const char *ours;
    const char *rival, *rival_build; /* the start of its name, and its backend if that matters */
    /* How many times faster we are, or NaN. The default is against the rival's fastest form. */
    double (*ratio)(const results *, const struct target *, point where);
    uint64_t key_bytes;
} target;

static double time_of(const results *run, const char *subject, point where) {
    slice cell = slice_like(run, &where, VARY_SUBJECT, NULL);
    const record *r = find_in(cell, subject, &where, 0);
    slice_free(&cell);
    return r ? r->ns_per_key.value : NAN;
}

/* A named rival always competes at its best k. Any other form needs a rate near ours, and gets the
 * benefit of both intervals. */
static bool competes(const target *t, const record *ours, const record *r) {
    bool named = strcmp(r->at.layout, t->rival) == 0;
    bool any_boost =
        strcmp(t->rival, "boost") == 0 && strncmp(r->at.layout, "boost", strlen("boost")) == 0;
    bool accurate = r->fpr.low <= RATE_ALLOWANCE * ours->fpr.high;
    bool style =
        r->at.access == t->access || (t->access == ACCESS_BATCH && r->at.access == ACCESS_SINGLE);
    return style && (!t->rival_build || strcmp(r->at.backend, t->rival_build) == 0) &&
           ((named && !strchr(r->at.subject, ':')) || ((named || any_boost) && accurate));
}

static double against_fastest(const results *run, const target *t, point where) {
    slice cell = slice_like(run, &where, CELL_AXES, NULL);
    const record *ours = find_in(cell, t->ours, &where, VARY(AXIS_ACCESS));
    double fastest = NAN;
    for (size_t i = 0; ours && i < cell.count; i++) {
        if (competes(t, ours, cell.records[i])) {
            fastest = fmin(fastest, cell.records[i]->ns_per_key.value);
        }
    }
    slice_free(&cell);
    return ours ? fastest / ours->ns_per_key.value : NAN;
}

static double against_parts(const results *run, const target *t, point where) {
    point strings = where, hashes = where;
    strings.keys = KEYS_STRINGS;
    strings.key_bytes = t->key_bytes;
    hashes.keys = KEYS_HASHES;
    return (time_of(run, t->rival, strings) + time_of(run, t->ours, hashes)) /
           time_of(run, t->ours, strings);
}

static double against_scaling(const results *run, const target *t, point where) {
    point two = where;
    two.threads = 2;
    return time_of(run, t->ours, where) / time_of(run, t->ours, two) /
           (time_of(run, t->rival, where) / time_of(run, t->rival, two));
}

#define LOOKUP OP_LOOKUP, ACCESS_BATCH
#define INSERT OP_INSERT, ACCESS_BATCH
#define LOOKUP_ONE OP_LOOKUP, ACCESS_SINGLE
#define INSERT_ONE OP_INSERT, ACCESS_SINGLE
#define ALL(goal) \
    { goal, goal, goal, goal }
#define OURS "sectorized"

static const target targets[] = {
    {"batch lookup, against the fastest Boost", {2, 2, 2, 1}, LOOKUP, OURS, .rival = "boost"},
    {"... its `fast_multiblock64`", {2, 2, 2}, LOOKUP, OURS, .rival = "boost-fast64"},
    {"... its stride 1, by clang",
     {1.3, 1.3, 1.8},
     LOOKUP,
     OURS,
     "boost-fast32-stride1",
     .rival_build = "clang"},
    {"... `floor`", {0, 0, 0, 0.9}, LOOKUP, OURS, .rival = "floor"},
    {"... our `classic`", {0, 4, 0, 2.5}, LOOKUP, OURS, .rival = "classic"},
    {"batch insert, against the fastest Boost", {2, 2, 2, 1}, INSERT, OURS, .rival = "boost"},
    {"... its `fast_multiblock64`", {1.5, 1.5, 1.5}, INSERT, OURS, .rival = "boost-fast64"},
    {"... its stride 1, by clang",
     {1.2, 1.2, 1.2},
     INSERT,
     OURS,
     "boost-fast32-stride1",
     .rival_build = "clang"},
    {"... `floor`", {0, 0, 0, 0.9}, INSERT, OURS, .rival = "floor"},
    {"`blocked` lookup, against Boost's `block`", ALL(2.5), LOOKUP, "blocked",
     .rival = "boost-block"},
    {"`blocked` insert, against Boost's `block`", ALL(1.5), INSERT, "blocked",
     .rival = "boost-block"},
    {"one-key lookup, against `fast_multiblock64`", ALL(1), LOOKUP_ONE, OURS,
     .rival = "boost-fast64"},
    {"... the fastest Boost", ALL(0), LOOKUP_ONE, OURS, .rival = "boost"},
    {"... inline, against `fast_multiblock64`", ALL(1), LOOKUP_ONE, OURS "-inline",
     .rival = "boost-fast64"},
    {"... inline, against the fastest Boost", ALL(0), LOOKUP_ONE, OURS "-inline", .rival = "boost"},
    {"one-key insert, against `fast_multiblock64`", ALL(1), INSERT_ONE, OURS,
     .rival = "boost-fast64"},
    {"... the fastest Boost", ALL(0), INSERT_ONE, OURS, .rival = "boost"},
    {"... inline, against `fast_multiblock64`", ALL(1), INSERT_ONE, OURS "-inline",
     .rival = "boost-fast64"},
    {"... inline, against the fastest Boost", ALL(0), INSERT_ONE, OURS "-inline", .rival = "boost"},
    {"`classic` lookup, against Boost's classic", ALL(1), LOOKUP, "classic",
     .rival = "boost-classic"},
    {"`classic` insert, against Boost's classic", ALL(1), INSERT, "classic",
     .rival = "boost-classic"},
    {"batch lookup, against libbloom", ALL(0), LOOKUP, OURS, .rival = "libbloom"},
    {"16-byte strings, against hashing plus probing", ALL(0.77), LOOKUP, OURS, "hash-only", NULL,
     against_parts, 16},
    {"64-byte strings, against hashing plus probing", ALL(0.77), LOOKUP, OURS, "hash-only", NULL,
     against_parts, 64},
    {"scaling to 2 threads, against `floor`'s", ALL(0.95), LOOKUP, OURS, "floor",
     .ratio = against_scaling},
    {"`portable` lookup, against a scalar loop", ALL(1), LOOKUP, OURS "@portable",
     .rival = "scalar-loop"},
    {"`portable` insert, against a scalar loop", ALL(1), INSERT, OURS "@portable",
     .rival = "scalar-loop"},
};

static size_t tier_of(const results *run, uint64_t size) {
    size_t tier = 0;
    while (tier < 3 && size > context_cache(run, (int)tier + 1)) {
        tier++;
    }
    return tier;
}

static const char *describe_cell(const results *run, const target *t, point where,
                                 slice densities) {
    double goal = t->goal[tier_of(run, where.size_bytes)];
    const char *cell = "";
    where.op = t->op;
    where.access = t->access;
    for (size_t i = 0; i < densities.count; i++) {
        where.bits_per_key = densities.records[i]->at.bits_per_key;
        double ratio = (t->ratio ? t->ratio : against_fastest)(run, t, where);
        if (!isnan(ratio)) {
            const char *mark = round(100 * ratio) < round(100 * goal) ? "**" : "";
            cell = text("%s %s%.2f%s", cell, mark, ratio, mark);
        }
    }
    return *cell && goal > 0 ? text("%s (%g)", cell, goal) : cell;
}

static void print_table(const results *run, slice rivals) {
    slice sizes = distinct(rivals, AXIS_SIZE), densities = distinct(rivals, AXIS_BITS);
    printf("\nOn %s pages, at", axis_label(AXIS_PAGES, &rivals.records[0]->at));
    for (size_t i = 0; i < densities.count; i++) {
        printf("%s %g", i ? "," : "", densities.records[i]->at.bits_per_key);
    }
    printf(" bits a key:\n\n| times faster (target) |");
    const char *rule = "|---|";
    for (size_t i = 0; i < sizes.count; i++) {
        printf(" %s |", describe_size(run, sizes.records[i]->at.size_bytes));
        rule = text("%s---|", rule);
    }
    printf("\n%s\n", rule);
    for (const target *t = targets; t < targets + COUNT_OF(targets); t++) {
        const char *row = "";
        for (size_t i = 0; i < sizes.count; i++) {
            row = text("%s%s |", row, describe_cell(run, t, sizes.records[i]->at, densities));
        }
        if (row[strspn(row, " |")]) {
            printf("| %s |%s\n", t->title, row);
        }
    }
    slice_free(&sizes);
    slice_free(&densities);
}

static bool is_boost(const record *r) {
    return strncmp(r->at.layout, "boost", strlen("boost")) == 0;
}

static int print_targets(const arguments *args, const results *run, size_t count) {
    (void)args, (void)count;
    const unsigned table_axes = CELL_AXES | VARY(AXIS_SIZE) | VARY(AXIS_BITS) | VARY(AXIS_OP);
    slice rivals = choose_slice(run, table_axes | VARY(AXIS_PAGES), AXES, is_boost);
    slice pages = distinct(rivals, AXIS_PAGES);
    for (size_t i = 0; i < pages.count; i++) {
        slice on_these_pages = slice_like(run, &pages.records[i]->at, table_axes, is_boost);
        print_table(run, on_these_pages);
        slice_free(&on_these_pages);
    }
    bool found = pages.count > 0 ||
                 fail("%s has no Boost points; run 'blockbloom bench --preset peers'", run->path);
    slice_free(&pages);
    slice_free(&rivals);
    return found ? EXIT_OK : EXIT_FAILED;
}

static int run(const arguments *args) {
    return with_runs(args, print_targets);
}

const command targets_command = {
    .name = "targets",
    .summary = "Print the ratios to the peers and the speed targets; misses are in bold",
    .operands = "FILE.json",
    .example = "blockbloom bench --preset peers --out peers.json && blockbloom targets peers.json",
    .fewest_files = 1,
    .most_files = 1,
    .options = (const option_spec[]){{0}},
    .run = run,
};
