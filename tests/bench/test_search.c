/* pick's search on made-up machines, where timing every candidate costs nothing. */
#include "made_up_run.h"
#include "pick/candidates.h"
#include "pick/search.h"
#include "ranking/plans.h"
#include "subjects/registry.h"

static const uint64_t caches[] = {32 * KIB, MIB, 32 * MIB};

typedef struct {
    const need *need;
    uint32_t seed;
    const char *unbuildable; /* a subject that is dropped, or NULL */
    unsigned timed_in_full;  /* at their real size */
} made_up_machine;

/* The machine's own number from 0 to 1 for that name and k. */
static double trait(const made_up_machine *m, const char *name, uint64_t k) {
    GRand *random =
        g_rand_new_with_seed_array((guint32[]){m->seed, g_str_hash(name), (guint32)k}, 3);
    double value = g_rand_double(random);
    g_rand_free(random);
    return value;
}

/* Work that grows unevenly with k, and for each line, a wait in each cache that the filter
 * outgrows. Layouts hide that wait unequally well, so the order in cache is not the order in
 * memory. */
static double true_ns(const made_up_machine *m, const point *p, double bytes) {
    double lines = is_ours(p) ? lines_touched(find_layout(p->family), (unsigned)p->k) : NAN;
    double wait = 0;
    for (size_t level = 0; level < LENGTH(caches); level++) {
        double room = (double)caches[level] * (0.25 + 0.75 * trait(m, "room", level));
        wait += pow(5, (double)level) * trait(m, "wait", level) * fmax(0, 1 - room / bytes) / 2;
    }
    double work = (0.4 + 2 * trait(m, p->layout, 0)) * (1 + 0.06 * (double)p->k) *
                  (1 + 0.4 * trait(m, p->layout, p->k));
    return work + sqrt(isnan(lines) ? 2 : lines) * wait * (0.7 + 0.6 * trait(m, p->layout, 100));
}

static double rate_of_plugin(double bits) {
    return pow(0.01, bits / 9.9);
}

static bool time_there(void *context, trial t, GArray *list) {
    made_up_machine *m = context;
    double share = t.most_keys ? fmin(1, (double)t.most_keys / (double)m->need->count) : 1;
    for (guint i = list->len; i-- > 0;) {
        candidate *c = candidate_at(list, i);
        double ns = true_ns(m, &c->at, share * c->bytes);
        c->probe = measured_timing((interval){ns, ns, ns}, "");
        c->insert_ns = 2 * ns;
        c->fpr = isnan(c->fpr) ? rate_of_plugin(bits_per_key(m->need, c)) : c->fpr;
        m->timed_in_full += !t.most_keys;
        if (g_strcmp0(c->at.layout, m->unbuildable) == 0) {
            g_array_remove_index(list, i);
        }
    }
    return true;
}

static evidence pick_there(made_up_machine *m, bool exhaustive) {
    evidence e = evidence_start(list_candidates(m->need));
    assert_true(search((stopwatch){time_there, m, caches}, m->need, exhaustive, e.timed));
    time_there(m, (trial){0}, e.timed);
    return e;
}

static need random_need(GRand *random, int kind) {
    const double keys = pow(10, g_rand_double_range(random, 3, 8.5));
    need n = need_of((uint64_t)keys, pow(10, g_rand_double_range(random, -7, -1)));
    if (kind == 1) {
        n.memory = 6 * (double)n.count;
    } else if (kind == 2) {
        n.fpr = 0;
        n.miss_ns = pow(10, g_rand_double_range(random, 1.5, 5));
        n.probes = g_rand_boolean(random) ? 3 * (double)n.count : 0;
    } else if (kind == 3) {
        n.workload.access = ACCESS_SINGLE;
        n.updates = UPDATES_STATIC;
    }
    return n;
}

TEST(the_search_finds_the_exhaustive_winner_with_a_fraction_of_the_timing) {
    enum { MACHINES = 60 };
    GRand *random = g_rand_new_with_seed(1);
    unsigned found = 0, timed[2] = {0, 0};
    for (uint32_t seed = 0; seed < MACHINES; seed++) {
        need n = random_need(random, (int)seed % 4);
        made_up_machine quick = {&n, seed, nullptr, 0}, slow = quick;
        g_auto(evidence) searched = pick_there(&quick, false), all = pick_there(&slow, true);
        g_auto(advice) a = advise(&n, &searched), truth = advise(&n, &all);
        double loss = score_of(&n, a.best) / score_of(&n, truth.best);
        if (loss > 1.1) {
            fail_with("machine %u: %s loses %.2fx to %s", seed, name_with_k(a.best), loss,
                      name_with_k(truth.best));
        }
        assert_true(rule_of(&n) == RULE_COST ||
                    cost_of(&n, a.fastest) < 1.2 * cost_of(&n, truth.fastest));
        assert_true(rule_of(&n) == RULE_COST || a.smallest->bytes == truth.smallest->bytes);
        found += loss <= 1 + TIE_MARGIN;
        timed[0] += quick.timed_in_full;
        timed[1] += slow.timed_in_full;
    }
    print_message("%u of %u winners found, with %u timings for %u\n", found, (unsigned)MACHINES,
                  timed[0], timed[1]);
    assert_true(found >= MACHINES - 2 && timed[0] < timed[1] / 4);
    g_rand_free(random);
}

TEST(a_rival_that_cannot_be_built_is_left_out) {
    need n = need_of(100000, 0.01);
    made_up_machine m = {&n, 1, "fuse8", 0};
    g_auto(evidence) e = pick_there(&m, false);
    g_auto(advice) a = advise(&n, &e);
    assert_non_null(a.choice);
    assert_says(&a, "fuse8", false);
}

static bool passes_nothing(const void *, uint64_t) {
    return false;
}

/* It stays in the registry, so this test comes last. */
TEST(a_plugin_without_a_promise_gets_the_least_memory_that_meets_the_rate) {
    register_plugin_subject(&(bb_subject){.name = "mine", .may_contain = passes_nothing});
    need n = need_of(1000000, 0.01);
    made_up_machine m = {&n, 1, nullptr, 0};
    g_auto(evidence) e = pick_there(&m, false);
    double bits = 0;
    EACH_CANDIDATE(c, e.timed) {
        bits = c->at.kind == KIND_PLUGIN ? bits_per_key(&n, c) : bits;
    }
    assert_true(bits >= 9.9 && bits <= 10);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_search_finds_the_exhaustive_winner_with_a_fraction_of_the_timing),
        cmocka_unit_test(a_rival_that_cannot_be_built_is_left_out),
        cmocka_unit_test(a_plugin_without_a_promise_gets_the_least_memory_that_meets_the_rate),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
