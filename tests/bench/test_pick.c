/* pick's candidates, costs and advice, on made-up times so that no clock is involved. */
#include "made_up_run.h"
#include "pick/candidates.h"

static candidate *add_timed(GArray *list, const char *name, double bytes, double fpr, double ns) {
    point at = usual_point();
    at.subject = at.layout = at.family = name;
    candidate c = candidate_of(&at, bytes, fpr);
    c.probe = measured_timing((interval){ns, ns, ns}, "");
    c.insert_ns = 2 * ns;
    c.fill_ns = 2;
    g_array_append_val(list, c);
    return candidate_at(list, list->len - 1);
}

static void add_rival(GArray *list, const char *name, int updates, double bytes, double ns) {
    candidate *c = add_timed(list, name, bytes, 0.004, ns);
    c->at.kind = KIND_RIVAL;
    c->at.updates = updates;
    c->fill_ns = 60;
}

TEST(the_miss_cost_decides_between_speed_and_accuracy) {
    g_auto(evidence) e = evidence_start(new_candidates());
    add_timed(e.timed, "classic", 1000, 0.001, 10);
    add_timed(e.timed, "sectorized", 2000, 0.002, 2);
    need n = need_of(100, 0);
    n.miss_ns = 1000;
    n.probes = 400;
    n.hit_rate = 0.5;
    g_auto(advice) cheap = advise(&n, &e);
    assert_string_equal(cheap.choice->at.layout, "sectorized");
    assert_near(cost_of(&n, cheap.choice), 2 + 4 / 4.0 + 0.5 * 0.002 * 1000, 1e-9);

    n.miss_ns = 1e6;
    g_auto(advice) dear = advise(&n, &e);
    assert_string_equal(dear.choice->at.layout, "classic");

    n.miss_ns = 6;
    g_auto(advice) trifling = advise(&n, &e);
    assert_says(&trifling, "Use no filter: a key costs 3 ns without one, and 3.01 ns with the best",
                true);
}

TEST(more_memory_must_buy_at_least_as_much_speed) {
    g_auto(evidence) e = evidence_start(new_candidates());
    add_timed(e.timed, "register", 1260, 0.01, 0.85);
    add_timed(e.timed, "sectorized", 1000, 0.01, 1);
    add_timed(e.timed, "classic", 950, 0.01, 3);
    need n = need_of(800, 0.01);
    g_auto(advice) balanced = advise(&n, &e);
    assert_says(&balanced, "Use sectorized: for 800 keys at a rate of 1% it needs 10 bits a key",
                true);
    assert_says(&balanced,
                "register, takes 0.85x as long and needs 26% more memory.\nThe fastest is that "
                "same register.",
                true);
    assert_says(&balanced, "The smallest, classic, takes 3.00x as long and needs 5% less memory.",
                true);

    n.memory = 2000;
    g_auto(advice) within_a_budget = advise(&n, &e);
    assert_says(&within_a_budget, "Use register", true);
}

TEST(every_filter_that_a_read_probes_can_waste_a_miss) {
    need n = need_of(100, 0);
    n.miss_ns = 1000;
    n.hit_rate = 1;
    assert_near(wasted_ns(&n, 0.01), 0, 0);
    n.workload.fan_out = 8;
    assert_near(wasted_ns(&n, 0.01), 7 * 0.01 * 1000, 1e-9);
}

TEST(every_k_that_meets_the_rate_is_a_candidate) {
    need n = need_of(10000000, 1e-4);
    g_autoptr(GArray) list = list_candidates(&n);
    EACH_LAYOUT(layout) {
        bb_options options = {.capacity = n.count, .fpr = n.fpr, .layout = layout};
        bb_plan best, plan;
        assert_ok(bb_plan_filter(&options, &best));
        for (options.k = 1; options.k <= best.k; options.k++) {
            bool listed = bb_plan_filter(&options, &plan) != BB_OK || plan.size_bytes > 8 * n.count;
            EACH_CANDIDATE(c, list) {
                listed |= find_layout(c->at.layout) == layout && c->at.k == plan.k &&
                          c->bytes == (double)plan.size_bytes;
            }
            assert_true(listed);
        }
    }
}

TEST(every_candidate_keeps_within_the_ceilings) {
    need n = need_of(1000000, 0.001);
    n.miss_ns = 100;
    n.memory = 2e6;
    for (n.workload.filters = 1; n.workload.filters <= 1000; n.workload.filters *= 1000) {
        n.workload.access = ACCESS_SINGLE;
        g_autoptr(GArray) list = list_candidates(&n);
        assert_true(list->len >= 3);
        EACH_CANDIDATE(c, list) {
            assert_true(c->fpr <= 0.001 && c->bytes <= 2e6);
        }
    }
}

TEST(a_tie_is_called_one_and_goes_to_less_memory) {
    g_auto(evidence) e = evidence_start(new_candidates());
    add_timed(e.timed, "parquet", 1000, 0.01, 1.00);
    add_timed(e.timed, "classic", 900, 0.01, 2.02);
    add_timed(e.timed, "sectorized", 990, 0.01, 1.02);
    need n = need_of(1000, 0.01);
    g_auto(advice) a = advise(&n, &e);
    assert_int_equal(a.call, CALL_TOO_CLOSE);
    assert_says(&a, "Use sectorized", true);
    assert_says(&a, "too close to call: the next, parquet, takes 0.98x as long", true);
}

TEST(only_an_unstable_time_that_could_win_puts_the_choice_in_doubt) {
    for (int ns = 3; ns <= 5; ns += 2) {
        g_auto(evidence) e = evidence_start(new_candidates());
        add_timed(e.timed, "sectorized", 1000, 0.01, 2);
        add_timed(e.timed, "blocked", 900, 0.01, ns)->probe.unstable =
            "other processes took the CPU";
        need n = need_of(1000, 0.01);
        g_auto(advice) a = advise(&n, &e);
        assert_int_equal(a.call, ns == 3 ? CALL_IN_DOUBT : CALL_CLEAR);
        assert_says(&a, "Measure again", ns == 3);
        assert_says(&a, "lead is clear", ns != 3);
    }
}

TEST(rivals_are_named_with_their_price_and_chosen_only_when_needed) {
    g_auto(evidence) e = evidence_start(new_candidates());
    add_timed(e.timed, "sectorized", 1200, 0.004, 1);
    add_rival(e.timed, "fuse8", UPDATES_STATIC, 600, 2);
    add_rival(e.timed, "cuckoo12", UPDATES_DELETES, 1300, 3);
    need n = need_of(800, 0.005);
    g_auto(advice) growing = advise(&n, &e);
    assert_string_equal(growing.choice->at.layout, "sectorized");
    assert_says(&growing,
                "If the set never changes, fuse8 (fuse8, not part of blockbloom) needs 50% less "
                "memory. It takes 2.00x as long, and its build takes 30x as long.",
                true);
    assert_says(&growing, "cuckoo", false);

    n.updates = UPDATES_DELETES;
    g_auto(advice) deleting = advise(&n, &e);
    assert_string_equal(deleting.choice->at.layout, "cuckoo12");
    assert_says(&deleting, "does not ship", true);
    assert_int_equal(deleting.alternatives->len, 0);

    n.updates = UPDATES_STATIC;
    g_array_remove_index(e.timed, 0);
    g_auto(advice) tight = advise(&n, &e);
    assert_string_equal(tight.choice->at.layout, "fuse8");
    assert_says(&tight, "does not ship", true);
}

TEST(a_plug_in_wins_unless_it_was_measured_above_the_rate) {
    g_auto(evidence) e = evidence_start(new_candidates());
    add_timed(e.timed, "sectorized", 1200, 0.01, 2);
    candidate *mine = add_timed(e.timed, "mine", 1200, 0.01, 1);
    mine->at.kind = KIND_PLUGIN;
    need n = need_of(800, 0.01);
    g_auto(advice) promised = advise(&n, &e);
    assert_string_equal(promised.choice->at.layout, "mine");

    take_rate(&(record){.fpr = {0.05, 0.049, 0.051}, .fpr_model = 0.01, .false_positives = 10000},
              mine);
    assert_false(within_ceilings(&n, mine));
}

TEST(our_filter_for_fixed_sets_is_named_in_place_of_a_rival_and_competes_when_asked) {
    g_auto(evidence) e = evidence_start(new_candidates());
    add_timed(e.timed, "sectorized", 1200, 0.01, 1);
    add_timed(e.timed, "ribbon", 600, 0.01, 1.5)->at.updates = UPDATES_STATIC;
    add_rival(e.timed, "fuse8", UPDATES_STATIC, 700, 2);
    need n = need_of(800, 0.01);
    g_auto(advice) growing = advise(&n, &e);
    assert_says(&growing, "Use sectorized", true);
    assert_says(&growing, "If the set never changes, ribbon needs 50% less memory.", true);
    assert_says(&growing, "fuse8", false);

    n.updates = UPDATES_STATIC;
    g_auto(advice) fixed = advise(&n, &e);
    assert_says(&fixed, "Use ribbon", true);

    candidate_at(e.timed, 1)->probe = measured_timing((interval){9, 9, 9}, "");
    g_auto(advice) slow = advise(&n, &e);
    assert_says(&slow, "The smallest is that same ribbon", true);
    assert_says(&slow, "fuse8", false);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_miss_cost_decides_between_speed_and_accuracy),
        cmocka_unit_test(more_memory_must_buy_at_least_as_much_speed),
        cmocka_unit_test(every_filter_that_a_read_probes_can_waste_a_miss),
        cmocka_unit_test(every_k_that_meets_the_rate_is_a_candidate),
        cmocka_unit_test(every_candidate_keeps_within_the_ceilings),
        cmocka_unit_test(a_tie_is_called_one_and_goes_to_less_memory),
        cmocka_unit_test(only_an_unstable_time_that_could_win_puts_the_choice_in_doubt),
        cmocka_unit_test(rivals_are_named_with_their_price_and_chosen_only_when_needed),
        cmocka_unit_test(a_plug_in_wins_unless_it_was_measured_above_the_rate),
        cmocka_unit_test(
            our_filter_for_fixed_sets_is_named_in_place_of_a_rival_and_competes_when_asked),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
