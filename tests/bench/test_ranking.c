/* The cost model, on made-up times so that no clock is involved. */
#include "check.h"
#include "ranking/candidates.h"

static candidate timed(bb_layout layout, uint64_t size_bytes, double fpr, double ns) {
    return (candidate){{layout, 8, size_bytes, fpr}, {ns, ns, ns}, .insert_ns = 2 * ns};
}

TEST(the_miss_cost_decides_between_speed_and_accuracy) {
    candidate two[] = {timed(BB_LAYOUT_CLASSIC, 1000, 0.001, 10),
                       timed(BB_LAYOUT_SECTORIZED, 1000, 0.002, 2)};
    need n = {.count = 100, .miss_ns = 1000, .probes = 400, .workload = {.hit_rate = 0.5}};
    assert_int_equal(rank_candidates(&n, (candidates){two, 2}), 1);
    assert_int_equal(two[0].plan.layout, BB_LAYOUT_SECTORIZED);
    assert_near(two[0].cost, 2 + 4 / 4.0 + 0.5 * 0.002 * 1000, 1e-9);
    assert_near(break_even_ns(&n, two), 3 / (0.5 * 0.998), 1e-9);
    assert_false(no_filter_wins(&n, two));

    n.miss_ns = 1e6;
    rank_candidates(&n, (candidates){two, 2});
    assert_int_equal(two[0].plan.layout, BB_LAYOUT_CLASSIC);

    n.miss_ns = 6;
    rank_candidates(&n, (candidates){two, 2});
    assert_true(no_filter_wins(&n, two));
}

TEST(a_tie_goes_to_less_memory) {
    candidate three[] = {timed(BB_LAYOUT_PARQUET, 1200, 0.01, 1.00),
                         timed(BB_LAYOUT_CLASSIC, 900, 0.01, 1.10),
                         timed(BB_LAYOUT_SECTORIZED, 1000, 0.01, 1.01)};
    assert_int_equal(rank_candidates(&(need){.miss_ns = NAN}, (candidates){three, 3}), 2);
    assert_int_equal(three[0].plan.layout, BB_LAYOUT_SECTORIZED);
    assert_int_equal(three[2].plan.layout, BB_LAYOUT_CLASSIC);
}

TEST(every_candidate_keeps_within_the_ceilings) {
    candidates list =
        list_candidates(&(need){.count = 1000000, .fpr = 0.001, .memory = 2e6, .miss_ns = 100});
    assert_true(list.count >= 3);
    for (size_t i = 0; i < list.count; i++) {
        assert_true(list.items[i].plan.fpr <= 0.001 && list.items[i].plan.size_bytes <= 2000000);
    }
    free(list.items);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_miss_cost_decides_between_speed_and_accuracy),
        cmocka_unit_test(a_tie_goes_to_less_memory),
        cmocka_unit_test(every_candidate_keeps_within_the_ceilings),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
