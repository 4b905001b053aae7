/* Results with chosen times and rates, so that tests of what is said about them need no clock. */
#ifndef TEST_MADE_UP_RUN_H
#define TEST_MADE_UP_RUN_H

#include "check.h"
#include "report/findings.h"

enum { MADE_UP_ROUNDS = 9 };

static inline results empty_run(void) {
    return (results){.path = "made-up.json",
                     .context = json_loads(
                         "{\"backend\": \"avx2\", \"caches\": [{\"level\": 1, \"size\": 32768},"
                         "{\"level\": 2, \"size\": 1048576}, {\"level\": 3, \"size\": 33554432}]}",
                         0, nullptr)};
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
    r.slices = 1;
    r.fpr_model = plan.fpr;
    set_rate(&r, plan.fpr);
    set_time(&r, ns, nullptr, 0);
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

/* A run of the project's own, which is replaced now and then: tests may assume nothing of its
 * times. */
static inline results reference_run(void) {
    results run;
    assert_true(results_read_measured(GOLDEN "/../../results/reference.json", &run));
    return run;
}

/* Batch lookups, with the rule that the report uses. */
static inline need need_of(uint64_t count, double fpr) {
    need n = {count, fpr, .miss_ns = NAN, .hit_rate = 0.1, .workload = usual_point()};
    n.workload.backend = bb_backend_name(0);
    return n;
}

/* The sentences of an answer, a line each. The caller frees them. */
static inline char *words_of(const advice *a) {
    g_auto(answer) w = answer_with(a);
    GString *words = g_string_new("");
    const GPtrArray *parts[] = {w.verdict, w.alternatives, w.doubts};
    for (size_t part = 0; part < LENGTH(parts); part++) {
        for (guint i = 0; i < parts[part]->len; i++) {
            g_string_append_printf(words, "%s\n", (const char *)parts[part]->pdata[i]);
        }
    }
    return g_string_free(words, FALSE);
}

static inline void assert_says(const advice *a, const char *words, bool expected) {
    g_autofree char *said = words_of(a);
    if ((strstr(said, words) != nullptr) != expected) {
        fail_with("'%s' is %s:\n%s", words, expected ? "not in" : "in", said);
    }
}

/* Everything between records and advice, for tests to look into. */
typedef struct {
    need need;
    GPtrArray *machines;
    evidence evidence;
    advice advice;
} inquiry;

static inline inquiry *ask(const results *runs, size_t count, need n) {
    inquiry *q = g_new(inquiry, 1);
    q->need = n;
    q->machines = g_ptr_array_new_with_free_func((GDestroyNotify)estimator_free);
    for (size_t i = 0; i < count; i++) {
        g_ptr_array_add(q->machines, estimator_new(&runs[i], runs[i].path, &n.workload, nullptr));
    }
    q->evidence = estimate(q->machines, &q->need);
    q->advice = advise(&q->need, &q->evidence);
    return q;
}

static inline void inquiry_free(inquiry *q) {
    advice_free(&q->advice);
    evidence_free(&q->evidence);
    g_ptr_array_unref(q->machines);
    g_free(q);
}
G_DEFINE_AUTOPTR_CLEANUP_FUNC(inquiry, inquiry_free)

static inline void assert_answer(const results *run, uint64_t count, double rate, const char *words,
                                 bool expected) {
    g_autoptr(inquiry) q = ask(run, 1, need_of(count, rate));
    assert_says(&q->advice, words, expected);
}

#endif
