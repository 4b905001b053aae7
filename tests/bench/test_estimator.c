/* The estimator, on made-up runs whose right answer is known, and on the reference run. */
#include "made_up_run.h"
#include "ranking/plans.h"

#define SIZE (256 * KIB)
enum { KEYS_THAT_FILL_IT = 200000 };

static record *add_layout(results *run, const char *name, uint64_t size, double bits, double ns) {
    return add_record(run, made_up(name, KIND_LAYOUT, size, bits, ns));
}

static const candidate *find(const inquiry *q, const char *layout, unsigned k) {
    EACH_CANDIDATE(c, q->evidence.timed) {
        if (g_str_equal(c->at.layout, layout) && c->at.k == k) {
            return c;
        }
    }
    fail_with("%s with k = %u is no candidate", layout, k);
    abort();
}

TEST(a_layout_gets_the_memory_that_its_model_gives) {
    results run = empty_run();
    add_layout(&run, "window", 4 * MIB, 24, 1);
    assert_answer(
        &run, 1000000, 1e-5,
        "Use window with k = 16: for 1M keys at a rate of 0.001% it needs 25.6 bits a key", true);
    results_free(&run);
}

TEST(subjects_are_compared_with_equal_keys) {
    results run = empty_run();
    for (uint64_t size = 8 * MIB; size <= 16 * MIB; size *= 2) {
        add_layout(&run, "sectorized", size, 12, size == 8 * MIB ? 1.4 : 7);
        add_layout(&run, "register", size, 12, size == 8 * MIB ? 1 : 7);
    }
    /* In equal bytes register is far ahead, but these keys put it beyond the step. */
    assert_answer(&run, 6600000, 0.01, "Use sectorized", true);
    results_free(&run);
}

TEST(what_size_costs_is_shared_by_a_layouts_ks_and_by_layouts_that_touch_as_many_lines) {
    results run = empty_run();
    add_layout(&run, "register", 8 * MIB, 12, 1.25);
    add_layout(&run, "register", 16 * MIB, 12, 6.75);
    add_layout(&run, "register", 8 * MIB, 16, 1.26);
    add_layout(&run, "parquet", 8 * MIB, 12, 1.35);
    add_layout(&run, "classic", 8 * MIB, 12, 5);
    add_layout(&run, "classic", 16 * MIB, 12, 20);
    g_autoptr(inquiry) q = ask(&run, 1, need_of(10000000, 0.01));
    assert_near(find(q, "register", 6)->probe.ns.value, find(q, "register", 5)->probe.ns.value,
                0.05);
    timing parquet = find(q, "parquet", 8)->probe;
    assert_near(parquet.ns.value, 1.35 + 5.5 * (1 - 8 / 12.55) / 0.5, 0.01);
    assert_true(parquet.least < 3 && parquet.most > 6);
    assert_says(&q->advice, " ns a key, probably about ", true);
    assert_says(&q->advice, "The time at 12.6 MiB is a rough estimate", true);
    results_free(&run);
}

TEST(a_k_that_was_timed_once_learns_of_a_step_that_only_a_stranger_met) {
    results run = empty_run();
    for (uint64_t size = SIZE; size <= 256 * MIB; size *= 2) {
        add_layout(&run, "sectorized", size, 12, size <= 8 * MIB ? 1 : 8);
        if (size == SIZE || size == 8 * MIB || size == 256 * MIB) {
            add_record(&run, made_up("mine", KIND_PLUGIN, size, 12, size <= 8 * MIB ? 2 : 9));
        }
    }
    add_record(&run, made_up("mine", KIND_PLUGIN, SIZE, 8, 2))->at.k_asked = 1;
    g_autoptr(inquiry) q = ask(&run, 1, need_of(16 * MIB, 0.03));
    assert_near(find(q, "mine", 4)->probe.ns.value, 9, 0.01);
    results_free(&run);
}

TEST(time_is_level_within_a_cache_and_then_follows_the_misses) {
    g_autoptr(timings) t = timings_new((uint64_t[]){32 * KIB, MIB, 32 * MIB});
    const point kernel = made_up("blocked", KIND_LAYOUT, SIZE, 12, 1).at;
    timings_add(t, &kernel, 8 * MIB, 12, measured_timing((interval){1, 1, 1}, ""));
    timings_add(t, &kernel, 256 * MIB, 12, measured_timing((interval){16, 16, 16}, ""));
    const double expected[][2] = {{3, NAN}, {5, 1}, {12, 1}, {32, 9}, {256, 16}, {100000, 16}};
    for (size_t i = 0; i < LENGTH(expected); i++) {
        timing time;
        bool known = estimate_time(t, &kernel, expected[i][0] * MIB, 12, &time);
        assert_near(known ? time.ns.value : -1, isnan(expected[i][1]) ? -1 : expected[i][1], 1e-9);
    }
}

TEST(a_stable_time_at_the_same_density_beats_a_nearer_one_that_is_neither) {
    const point kernel = made_up("multiline", KIND_LAYOUT, SIZE, 16, 1).at;
    for (int unstable = 0; unstable < 2; unstable++) {
        g_autoptr(timings) t = timings_new((uint64_t[]){32 * KIB, MIB, 32 * MIB});
        timings_add(t, &kernel, 170 * KIB, 16, measured_timing((interval){2, 2, 2}, ""));
        timings_add(t, &kernel, 195 * KIB, unstable ? 16 : 8,
                    measured_timing((interval){4, 4, 4}, unstable ? "busy" : ""));
        timing time;
        assert_true(estimate_time(t, &kernel, 200 * KIB, 16, &time));
        assert_near(time.ns.value, 2, 1e-9);
    }
}

TEST(an_estimate_from_an_unstable_time_reaches_down_to_its_low_end) {
    g_autoptr(timings) t = timings_new((uint64_t[]){32 * KIB, MIB, 32 * MIB});
    const point kernel = made_up("blocked", KIND_LAYOUT, SIZE, 12, 1).at;
    timings_add(t, &kernel, 128 * KIB, 12, measured_timing((interval){4, 2, 5}, "busy"));
    timing time;
    assert_true(estimate_time(t, &kernel, 150 * KIB, 12, &time));
    assert_true(is_rough(time) && time.least <= 2 && time.ns.value == 4);
    assert_true(estimate_time(t, &kernel, 128 * KIB, 12, &time));
    assert_false(is_rough(time));
}

TEST(lines_are_counted_through_the_public_calls) {
    assert_near(lines_touched(BB_LAYOUT_SECTORIZED, 16), 1, 0.05);
    assert_near(lines_touched(BB_LAYOUT_CLASSIC, 12), 12, 0.1);
    assert_near(lines_touched(BB_LAYOUT_WINDOW, 8), 1.45, 0.2);
}

TEST(a_plugin_is_read_between_its_densities_and_never_beyond_them) {
    results run = empty_run();
    add_layout(&run, "parquet", SIZE, 12, 2.75);
    for (int bits = 8; bits <= 12; bits += 4) {
        record *r = add_record(&run, made_up("mine", KIND_PLUGIN, SIZE, bits, 2));
        r->fpr_model = NAN;
        r->fpr = (interval){0, 0, 0};
        r->fpr.value = r->fpr.high = bits == 8 ? 0.02 : 0.005;
    }
    assert_answer(&run, KEYS_THAT_FILL_IT, 0.01,
                  "Use mine with k = 8: for 200k keys at a rate of 1% it needs 10.1 bits a key",
                  true);
    assert_answer(&run, KEYS_THAT_FILL_IT, 0.0049, "Use parquet", true);
    assert_answer(&run, KEYS_THAT_FILL_IT, 0.0049, "measurements: mine, ", true);
    results_free(&run);
}

TEST(a_rival_is_named_with_its_rate_and_never_recommended) {
    results run = empty_run();
    add_layout(&run, "sectorized", SIZE, 12, 1)->build_ns_per_key = 2;
    add_fuse_filter(&run, SIZE, 12, 0.5)->build_ns_per_key = 60;
    assert_answer(&run, KEYS_THAT_FILL_IT, 0.01, "Use sectorized", true);
    assert_answer(&run, KEYS_THAT_FILL_IT, 0.01,
                  "If the set never changes, fuse8 (binary fuse, not part of blockbloom) needs 11% "
                  "less memory, for a rate of 0.391% "
                  "instead of 1%. It takes 0.50x as long, and its build takes 30x as long.",
                  true);
    assert_answer(&run, KEYS_THAT_FILL_IT, 0.003, "binary fuse", false);
    results_free(&run);
}

TEST(a_lead_is_not_clear_while_a_layout_is_unmeasured) {
    results run = empty_run();
    json_object_set_new(run.context, "warnings", json_pack("[s]", "the load average is 7"));
    EACH_LAYOUT(layout) {
        if (layout != BB_LAYOUT_PARQUET && !is_static_layout(layout)) {
            add_layout(&run, bb_layout_name(layout), SIZE, 10, layout == BB_LAYOUT_BLOCKED ? 1 : 2);
        }
    }
    assert_answer(&run, KEYS_THAT_FILL_IT, 0.01, "Left out, for lack of measurements: parquet.",
                  true);
    assert_answer(&run, KEYS_THAT_FILL_IT, 0.01, "clear", false);
    add_layout(&run, "parquet", SIZE, 10, 2);
    assert_answer(&run, KEYS_THAT_FILL_IT, 0.01, "its lead is clear", true);
    assert_answer(&run, KEYS_THAT_FILL_IT, 0.01, "The run noted: the load average is 7.", true);
    results_free(&run);
}

TEST(no_filter_wins_by_being_the_only_one_large_enough_to_have_a_time) {
    results run = empty_run();
    add_layout(&run, "register", 16 * MIB, 12, 1);
    add_layout(&run, "sectorized", 16 * MIB, 12, 1);
    assert_answer(&run, 1000000, 1e-5, "Nothing was measured near 1M keys", true);
    results_free(&run);
}

/* ---- Several machines ---- */

static results machine_with(const char *path, double sectorized, double window, double blocked) {
    results run = empty_run();
    run.path = path;
    add_layout(&run, "sectorized", SIZE, 12, sectorized);
    add_layout(&run, "window", SIZE, 12, window);
    add_layout(&run, "blocked", SIZE, 12, blocked);
    return run;
}

TEST(a_fleet_gets_the_layout_whose_worst_loss_is_least) {
    results runs[] = {machine_with("a", 1, 2, 1.2), machine_with("b", 30, 10, 11),
                      machine_with("c", 5, 5, 5)};
    g_autoptr(inquiry) q = ask(runs, LENGTH(runs), need_of(KEYS_THAT_FILL_IT, 0.01));
    assert_says(&q->advice, "Use blocked", true);
    assert_says(&q->advice, "takes 11 ns a key on the slowest machine, b.", true);
    assert_says(&q->advice,
                "The machines differ: by time x memory it loses 1.19x on a, where sectorized",
                true);
    for (size_t i = 0; i < LENGTH(runs); i++) {
        results_free(&runs[i]);
    }
}

TEST(a_layout_that_ties_on_each_machine_serves_all_and_like_meets_only_like) {
    results runs[] = {machine_with("a", 1, 0.98, 2), machine_with("b", 3, 4, 4)};
    record *inlined = add_record(&runs[0], made_up("window", KIND_INLINE, SIZE, 12, 0.1));
    inlined->at.subject = inlined->at.layout = "window-inline";
    need n = need_of(KEYS_THAT_FILL_IT, 0.01);
    n.workload.access = ACCESS_SINGLE;
    for (size_t i = 0; i < LENGTH(runs); i++) {
        for (size_t j = 0; j < runs[i].count; j++) {
            runs[i].records[j].at.access = ACCESS_SINGLE;
        }
    }
    g_autoptr(inquiry) q = ask(runs, LENGTH(runs), n);
    assert_says(&q->advice, "Use sectorized", true);
    assert_says(&q->advice, "One filter serves every machine", true);
    assert_says(&q->advice, "Left out, for lack of measurements on some machine: window-inline",
                true);
    results_free(&runs[0]);
    results_free(&runs[1]);
}

/* ---- The reference run ---- */

typedef struct {
    unsigned asked, right;
} tally;

/* Estimates each record of one size from the others. */
static void leave_out(const situation *where, const results *run, uint64_t size_bytes, tally *t) {
    results rest = {.path = run->path, .context = json_incref(run->context)};
    for (size_t i = 0; i < where->filters.count; i++) {
        if (where->filters.records[i]->at.size_bytes != size_bytes) {
            results_add(&rest, where->filters.records[i]);
        }
    }
    estimator *e = estimator_new(&rest, "", &where->at, where->at.backend);
    g_auto(slice) hidden = at_size(where->filters, size_bytes);
    for (size_t i = 0; i < hidden.count; i++) {
        const record *r = hidden.records[i];
        double truth = r->ns_per_key.value * (double)r->at.threads;
        timing time;
        if (estimate_time(e->probes, &r->at, (double)r->real_bytes, r->real_bits_per_key, &time)) {
            t->asked++;
            t->right += fabs(time.ns.value / truth - 1) <= 0.25 ||
                        (is_rough(time) && time.least <= truth && truth <= time.most);
        }
    }
    estimator_free(e);
    results_free(&rest);
}

TEST(a_size_that_is_left_out_is_estimated_well_nine_times_in_ten) {
    results run = reference_run();
    g_auto(study) s = study_runs(&run, 1, 0);
    tally t = {0, 0};
    for (const situation *where = s.situations; where < s.situations + s.count; where++) {
        g_auto(slice) sizes = distinct(where->filters, AXIS_SIZE);
        for (size_t i = 0; sizes.count > 1 && i < sizes.count; i++) {
            leave_out(where, &run, sizes.records[i]->at.size_bytes, &t);
        }
    }
    print_message("%u of %u estimates were right\n", t.right, t.asked);
    assert_true(t.asked > 100 && t.right >= 0.9 * t.asked);
    results_free(&run);
}

TEST(every_size_meets_its_rate_and_the_choice_obeys_its_rule) {
    results run = reference_run();
    g_auto(study) s = study_runs(&run, 1, 0);
    GRand *random = g_rand_new_with_seed(1);
    unsigned answered = 0;
    for (int trial = 0; trial < 400; trial++) {
        const situation *where = &s.situations[g_rand_int_range(random, 0, (int)s.count)];
        const uint64_t keys = (uint64_t)pow(10, g_rand_double_range(random, 3, 9));
        need n = need_for(trial % 2 ? where : s.usual,
                          (question){keys, pow(10, g_rand_double_range(random, -8, -1))});
        n.updates = trial % 3 ? n.updates : UPDATES_STATIC;
        g_auto(evidence) e = estimate((trial % 2 ? where : s.usual)->estimators, &n);
        g_auto(advice) a = advise(&n, &e);
        answered += a.best != nullptr;
        EACH_CANDIDATE(c, a.ranked) {
            const candidate *best = candidate_at(a.ranked, 0);
            uint64_t each = (uint64_t)c->bytes / n.workload.filters;
            double rate = is_ours(&c->at)
                              ? bb_predict_fpr(find_layout(c->at.family), (unsigned)c->at.k, each,
                                               keys_a_filter(&n))
                              : c->fpr;
            assert_true(rate <= n.fpr);
            assert_true(best->probe.ns.value * best->bytes <=
                        (1 + TIE_MARGIN) * c->probe.ns.value * c->bytes);
            assert_true(c->probe.least <= c->probe.ns.value * 1.000001 &&
                        c->probe.ns.value <= c->probe.most * 1.000001);
        }
    }
    assert_true(answered > 200);
    g_rand_free(random);
    results_free(&run);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_layout_gets_the_memory_that_its_model_gives),
        cmocka_unit_test(subjects_are_compared_with_equal_keys),
        cmocka_unit_test(
            what_size_costs_is_shared_by_a_layouts_ks_and_by_layouts_that_touch_as_many_lines),
        cmocka_unit_test(a_k_that_was_timed_once_learns_of_a_step_that_only_a_stranger_met),
        cmocka_unit_test(time_is_level_within_a_cache_and_then_follows_the_misses),
        cmocka_unit_test(a_stable_time_at_the_same_density_beats_a_nearer_one_that_is_neither),
        cmocka_unit_test(an_estimate_from_an_unstable_time_reaches_down_to_its_low_end),
        cmocka_unit_test(lines_are_counted_through_the_public_calls),
        cmocka_unit_test(a_plugin_is_read_between_its_densities_and_never_beyond_them),
        cmocka_unit_test(a_rival_is_named_with_its_rate_and_never_recommended),
        cmocka_unit_test(a_lead_is_not_clear_while_a_layout_is_unmeasured),
        cmocka_unit_test(no_filter_wins_by_being_the_only_one_large_enough_to_have_a_time),
        cmocka_unit_test(a_fleet_gets_the_layout_whose_worst_loss_is_least),
        cmocka_unit_test(a_layout_that_ties_on_each_machine_serves_all_and_like_meets_only_like),
        cmocka_unit_test(a_size_that_is_left_out_is_estimated_well_nine_times_in_ten),
        cmocka_unit_test(every_size_meets_its_rate_and_the_choice_obeys_its_rule),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
