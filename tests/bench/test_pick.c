/* pick's candidates, costs and advice, on made-up times so that no clock is involved. */
#include "check.h"
#include "pick/advice.h"
#include "pick/curve.h"

static need need_of(uint64_t count, double fpr, double miss_ns) {
    need n = {.count = count, .fpr = fpr, .miss_ns = miss_ns, .workload = usual_point()};
    n.workload.backend = bb_backend_name(0);
    return n;
}

static candidate *add_timed(GArray *list, const char *name, double bytes, double fpr, double ns) {
    candidate c = {usual_point(),       bytes,        fpr,           .probe_ns = {ns, ns, ns},
                   .insert_ns = 2 * ns, .fill_ns = 2, .unstable = ""};
    c.at.subject = c.at.layout = c.at.family = name;
    g_array_append_val(list, c);
    return candidate_at(list, list->len - 1);
}

static void add_rival(GArray *list, const char *name, int updates, double bytes, double ns) {
    candidate *c = add_timed(list, name, bytes, 0.004, ns);
    c->at.kind = KIND_RIVAL;
    c->at.updates = updates;
    c->fill_ns = 60;
}

static void assert_says(const char *sentence, const char *words) {
    if (!strstr(sentence, words)) {
        fail_with("'%s' is not in: %s", words, sentence);
    }
}

TEST(the_miss_cost_decides_between_speed_and_accuracy) {
    g_autoptr(GArray) two = new_candidates();
    add_timed(two, "classic", 1000, 0.001, 10);
    add_timed(two, "sectorized", 1000, 0.002, 2);
    const candidate *best = candidate_at(two, 0);
    need n = need_of(100, 0, 1000);
    n.probes = 400;
    n.hit_rate = 0.5;
    assert_int_equal(rank_candidates(&n, two).tied, 1);
    assert_string_equal(best->at.layout, "sectorized");
    assert_near(best->cost.value, 2 + 4 / 4.0 + 0.5 * 0.002 * 1000, 1e-9);
    assert_near(break_even_ns(&n, best), 3 / (0.5 * 0.998), 1e-9);
    assert_false(no_filter_wins(&n, best));

    n.miss_ns = 1e6;
    rank_candidates(&n, two);
    assert_string_equal(best->at.layout, "classic");

    n.miss_ns = 6;
    rank_candidates(&n, two);
    assert_true(no_filter_wins(&n, best));
}

TEST(every_filter_that_a_read_probes_can_waste_a_miss) {
    need n = need_of(100, 0, 1000);
    n.hit_rate = 1;
    assert_true(nothing_to_reject(&n));
    n.workload.fan_out = 8;
    assert_false(nothing_to_reject(&n));
    assert_near(wasted_ns(&n, 0.01), 7 * 0.01 * 1000, 1e-9);
}

TEST(every_k_that_meets_the_rate_is_a_candidate) {
    need n = need_of(10000000, 1e-4, NAN);
    g_autoptr(GArray) list = list_candidates(&n, true);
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
    need n = need_of(1000000, 0.001, 100);
    n.memory = 2e6;
    for (n.workload.filters = 1; n.workload.filters <= 1000; n.workload.filters *= 1000) {
        n.workload.access = ACCESS_SINGLE;
        g_autoptr(GArray) list = list_candidates(&n, false);
        assert_true(list->len >= 3);
        EACH_CANDIDATE(c, list) {
            assert_true(c->fpr <= 0.001 && c->bytes <= 2e6);
        }
    }
}

TEST(a_tie_is_called_one_and_goes_to_less_memory) {
    g_auto(evidence) e = evidence_start(new_candidates());
    add_timed(e.timed, "parquet", 1200, 0.01, 1.00);
    add_timed(e.timed, "classic", 900, 0.01, 2.02);
    add_timed(e.timed, "sectorized", 1000, 0.01, 1.01);
    need n = need_of(1000, 0.01, NAN);
    g_auto(advice) a = advise(&n, &e);
    assert_int_equal(a.call, CALL_TOO_CLOSE);
    assert_says(a.reason, "Use sectorized in");
    assert_says(a.reason, "classic costs 2.0x as much. Too close to call: it ties with parquet");
    assert_null(strstr(a.reason, "fastest"));
}

TEST(only_an_unstable_time_that_could_win_puts_the_choice_in_doubt) {
    for (int ns = 3; ns <= 5; ns += 2) {
        g_auto(evidence) e = evidence_start(new_candidates());
        add_timed(e.timed, "sectorized", 1000, 0.01, 2);
        add_timed(e.timed, "blocked", 900, 0.01, ns)->unstable = "other processes took the CPU";
        need n = need_of(1000, 0.01, NAN);
        g_auto(advice) a = advise(&n, &e);
        assert_int_equal(a.call, ns == 3 ? CALL_IN_DOUBT : CALL_CLEAR);
        assert_int_equal(e.doubts->len, ns == 3);
    }
}

TEST(rivals_are_named_with_their_price_and_chosen_only_when_needed) {
    g_auto(evidence) e = evidence_start(new_candidates());
    add_timed(e.timed, "sectorized", 1200, 0.004, 1);
    add_rival(e.timed, "fuse8", UPDATES_STATIC, 900, 2);
    add_rival(e.timed, "cuckoo12", UPDATES_DELETES, 1300, 3);
    need n = need_of(800, 0.005, NAN);
    g_auto(advice) growing = advise(&n, &e);
    assert_string_equal(growing.choice->at.layout, "sectorized");
    assert_int_equal(growing.on_alternatives->len, 1);
    assert_says(growing.on_alternatives->pdata[0], "If the set never changes, fuse8");
    assert_says(growing.on_alternatives->pdata[0],
                "needs 25% less memory at a rate of 0.4%, costs 2x as much a key, and takes 30x as "
                "long to build.");

    n.updates = UPDATES_DELETES;
    g_auto(advice) deleting = advise(&n, &e);
    assert_string_equal(deleting.choice->at.layout, "cuckoo12");
    assert_says(deleting.reason, "does not ship");
    assert_int_equal(deleting.on_alternatives->len, 0);

    n.updates = UPDATES_STATIC;
    n.memory = 1000;
    g_auto(advice) tight = advise(&n, &e);
    assert_string_equal(tight.choice->at.layout, "fuse8");
    assert_says(tight.reason, "does not ship");
}

TEST(a_plug_in_wins_unless_it_was_measured_above_the_rate) {
    g_auto(evidence) e = evidence_start(new_candidates());
    add_timed(e.timed, "sectorized", 1200, 0.01, 2);
    candidate *mine = add_timed(e.timed, "mine", 1200, 0.01, 1);
    mine->at.kind = KIND_PLUGIN;
    need n = need_of(800, 0.01, NAN);
    g_auto(advice) promised = advise(&n, &e);
    assert_string_equal(promised.choice->at.layout, "mine");

    take_rate(&(record){.fpr = {0.05, 0.049, 0.051}, .fpr_model = 0.01, .false_positives = 10000},
              mine);
    g_auto(advice) measured = advise(&n, &e);
    assert_string_equal(measured.choice->at.layout, "sectorized");
}

TEST(time_is_level_within_a_cache_and_then_follows_the_misses) {
    const uint64_t caches[] = {32 * KIB, MIB, 32 * MIB};
    assert_near(share_of_rise(caches, 8 * MIB, 12 * MIB, 256 * MIB), 0, 0);
    assert_near(share_of_rise(caches, 8 * MIB, 32 * MIB, 256 * MIB), 0.5 / (1 - 1.0 / 16), 1e-9);
    assert_near(share_of_rise(caches, 8 * MIB, 256 * MIB, 256 * MIB), 1, 1e-9);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_miss_cost_decides_between_speed_and_accuracy),
        cmocka_unit_test(every_filter_that_a_read_probes_can_waste_a_miss),
        cmocka_unit_test(every_k_that_meets_the_rate_is_a_candidate),
        cmocka_unit_test(every_candidate_keeps_within_the_ceilings),
        cmocka_unit_test(a_tie_is_called_one_and_goes_to_less_memory),
        cmocka_unit_test(only_an_unstable_time_that_could_win_puts_the_choice_in_doubt),
        cmocka_unit_test(rivals_are_named_with_their_price_and_chosen_only_when_needed),
        cmocka_unit_test(a_plug_in_wins_unless_it_was_measured_above_the_rate),
        cmocka_unit_test(time_is_level_within_a_cache_and_then_follows_the_misses),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
