/* The ranking, on made-up times so that no clock is involved. */
#include "check.h"
#include "ranking/ranking.h"

enum { ROUNDS = 9, MOST_CONTENDERS = 12 };

static contender timed(const char *name, const double *samples, double bytes) {
    return (contender){name, median_interval(samples, ROUNDS), samples, ROUNDS, .bytes = bytes};
}

static contender estimated(const char *name, double cost, double bytes, double fpr) {
    return (contender){name, {cost, cost, cost}, .bytes = bytes, .fpr = fpr};
}

TEST(a_tie_goes_to_less_memory_and_then_to_the_lower_rate) {
    contender list[] = {estimated("fastest", 1.00, 1200, 0.01), estimated("slow", 1.10, 900, 0.01),
                        estimated("small", 1.01, 1000, 0.01),
                        estimated("exact", 1.015, 1000, 0.005)};
    standing s = rank_contenders(list, COUNT_OF(list));
    assert_int_equal(s.tied, 3);
    assert_string_equal(list[0].owner, "exact");
    assert_string_equal(list[s.fastest].owner, "fastest");
    assert_string_equal(list[3].owner, "slow");
}

TEST(paired_rounds_see_through_noise_that_both_share) {
    const double fast[ROUNDS] = {1, 2, 1, 3, 1, 2, 1, 3, 2};
    double slow[ROUNDS];
    for (size_t i = 0; i < ROUNDS; i++) {
        slow[i] = 1.1 * fast[i];
    }
    contender list[] = {timed("slow", slow, 1), timed("fast", fast, 2)};
    assert_int_equal(rank_contenders(list, 2).tied, 1);
    assert_string_equal(list[0].owner, "fast");

    list[1].group = 1;
    assert_int_equal(rank_contenders(list, 2).tied, 2);
    assert_string_equal(list[0].owner, "slow");
}

TEST(the_order_keeps_its_promises_whatever_the_times) {
    GRand *random = g_rand_new_with_seed(1);
    for (int trial = 0; trial < 2000; trial++) {
        double samples[MOST_CONTENDERS][ROUNDS], noise = g_rand_double_range(random, 0, 0.3);
        contender list[MOST_CONTENDERS], reversed[MOST_CONTENDERS];
        size_t count = (size_t)g_rand_int_range(random, 1, MOST_CONTENDERS + 1);
        for (size_t i = 0; i < count; i++) {
            double cost = g_rand_double_range(random, 1, 1.5);
            for (size_t round = 0; round < ROUNDS; round++) {
                samples[i][round] = cost * g_rand_double_range(random, 1, 1 + noise);
            }
            list[i] = timed(NULL, samples[i], g_rand_int_range(random, 8, 12));
            list[i].group = (uint64_t)g_rand_int_range(random, 0, 2);
            reversed[count - 1 - i] = list[i];
        }
        standing s = rank_contenders(list, count);
        rank_contenders(reversed, count);
        assert_true(s.fastest < s.tied);
        for (size_t i = 0; i < count; i++) {
            assert_ptr_equal(list[i].samples, reversed[i].samples);
            assert_true(list[s.fastest].cost.value <= list[i].cost.value);
            bool beaten = false;
            for (size_t j = 0; j < count; j++) {
                beaten |= list[j].cost.value < list[i].cost.value &&
                          cost_ratio(&list[i], &list[j]).low > 1 + TIE_MARGIN;
            }
            assert_int_equal(beaten, i >= s.tied);
            assert_true(i >= s.tied || list[0].bytes <= list[i].bytes);
            assert_true(i <= s.tied || list[i - 1].cost.value <= list[i].cost.value);
        }
    }
    g_rand_free(random);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_tie_goes_to_less_memory_and_then_to_the_lower_rate),
        cmocka_unit_test(paired_rounds_see_through_noise_that_both_share),
        cmocka_unit_test(the_order_keeps_its_promises_whatever_the_times),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
