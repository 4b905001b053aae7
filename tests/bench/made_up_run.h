/* Results with chosen times and rates, so that tests of what is said about them need no clock. */
#ifndef TEST_MADE_UP_RUN_H
#define TEST_MADE_UP_RUN_H

#include "check.h"
#include "ranking/study.h"

enum { MADE_UP_ROUNDS = 9 };

static inline results empty_run(void) {
    return (results){.path = "made-up.json",
                     .context = json_loads(
                         "{\"backend\": \"avx2\", \"caches\": [{\"level\": 1, \"size\": 32768},"
                         "{\"level\": 2, \"size\": 1048576}, {\"level\": 3, \"size\": 33554432}]}",
                         0, NULL)};
}

static inline void set_rate(record *r, double measured) {
    r->fpr = (interval){measured, 0.99 * measured, 1.01 * measured};
    r->false_positives = 40000;
}

/* Its rounds differ by up to `noise`, as a share; without `random` they are equal. */
static inline void set_time(record *r, double ns, GRand *random, double noise) {
    r->repetitions = MADE_UP_ROUNDS;
    for (size_t i = 0; i < r->repetitions; i++) {
        r->samples[i] = ns * (random ? g_rand_double_range(random, 1, 1 + noise) : 1);
    }
    r->ns_per_key = median_interval(r->samples, r->repetitions);
    r->mkeys_per_s = 1e3 / r->ns_per_key.value;
}

/* Batch lookups, with the rate of the layout of that name, or else of sectorized. */
static inline record made_up(const char *name, int kind, uint64_t size_bytes, double bits,
                             double ns) {
    record r = usual_record();
    r.at.subject = r.at.layout = r.at.family = name;
    r.at.kind = kind;
    r.at.backend = kind == KIND_PLUGIN ? "plain" : "avx2";
    r.real_bytes = r.at.size_bytes = size_bytes;
    r.real_bits_per_key = r.at.bits_per_key = bits;
    r.at.capacity = (uint64_t)(8 * (double)size_bytes / bits);
    bb_layout layout = find_layout(name) ? find_layout(name) : BB_LAYOUT_SECTORIZED;
    bb_plan plan;
    assert_ok(bb_plan_filter(
        &(bb_options){.capacity = r.at.capacity, .size_bytes = size_bytes, .layout = layout},
        &plan));
    r.at.k = plan.k;
    r.fpr_model = plan.fpr;
    set_rate(&r, plan.fpr);
    set_time(&r, ns, NULL, 0);
    return r;
}

static inline record *add_record(results *run, record r) {
    results_add(run, &r);
    return &run->records[run->count - 1];
}

static inline record *add_fuse_filter(results *run, uint64_t size_bytes, double bits, double ns) {
    record *r = add_record(run, made_up("fuse8", KIND_RIVAL, size_bytes, bits, ns));
    r->at.family = "binary fuse";
    r->at.sizes_itself = 1;
    r->at.updates = UPDATES_STATIC;
    r->at.k = 0;
    r->real_bits_per_key = 9;
    r->fpr_model = 1.0 / 256;
    set_rate(r, r->fpr_model);
    return r;
}

#endif
