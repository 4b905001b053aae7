/* The ranking, on made-up times so that no clock is involved. */
#include "made_up_run.h"

enum { ROUNDS = 9, MOST_CANDIDATES = 12 };

static candidate *add_timed(GArray *list, const char *name, const double *samples, double bytes) {
    candidate c = candidate_of(&(point){.subject = name}, bytes, 0.01);
    c.probe = measured_timing(median_interval(samples, ROUNDS), "");
    c.rounds = ROUNDS;
    memcpy(c.round_ns, samples, ROUNDS * sizeof *samples);
    g_array_append_val(list, c);
    return candidate_at(list, list->len - 1);
}

static void add_estimated(GArray *list, const char *name, double ns, double bytes, double fpr) {
    candidate c = candidate_of(&(point){.subject = name}, bytes, fpr);
    c.probe = measured_timing((interval){ns, ns, ns}, "");
    g_array_append_val(list, c);
}

static need fastest_wins(void) {
    need n = need_of(1000, 0.01);
    n.memory = 1e6;
    return n;
}

TEST(a_tie_goes_to_less_memory_and_then_to_the_lower_rate) {
    g_autoptr(GArray) list = new_candidates();
    add_estimated(list, "fastest", 1.00, 1200, 0.01);
    add_estimated(list, "slow", 1.10, 900, 0.01);
    add_estimated(list, "small", 1.01, 1000, 0.01);
    add_estimated(list, "exact", 1.015, 1000, 0.005);
    need n = fastest_wins();
    assert_int_equal(rank_candidates(&n, list), 3);
    assert_string_equal(candidate_at(list, 0)->at.subject, "exact");
    assert_string_equal(candidate_at(list, 3)->at.subject, "slow");
}

TEST(paired_rounds_see_through_noise_that_both_share) {
    const double fast[ROUNDS] = {1, 2, 1, 3, 1, 2, 1, 3, 2};
    double slow[ROUNDS];
    for (size_t i = 0; i < ROUNDS; i++) {
        slow[i] = 1.1 * fast[i];
    }
    g_autoptr(GArray) list = new_candidates();
    add_timed(list, "slow", slow, 1);
    add_timed(list, "fast", fast, 2);
    need n = fastest_wins();
    assert_int_equal(rank_candidates(&n, list), 1);

    /* Noise makes a tie of it, but does not hand the win to the slower. */
    candidate_at(list, 1)->group = 1;
    assert_int_equal(rank_candidates(&n, list), 2);
    assert_string_equal(candidate_at(list, 0)->at.subject, "fast");
}

static void check_order(const need *n, const GArray *list, size_t tied) {
    const candidate *winner = candidate_at(list, 0);
    EACH_CANDIDATE(c, list) {
        size_t place = (size_t)(c - winner);
        double own = score_of(n, c), best = score_of(n, winner);
        assert_true(best <= (1 + TIE_MARGIN) * own);
        assert_true(own > best || c->bytes >= winner->bytes);
        assert_int_equal(score_ratio(n, c, winner).low > 1 + TIE_MARGIN, place >= tied);
        assert_true(place < tied || own > best);
        assert_true(place < 2 || place == tied || score_of(n, c - 1) <= own);
    }
}

TEST(the_order_keeps_its_promises_whatever_the_times) {
    GRand *random = g_rand_new_with_seed(1);
    for (int trial = 0; trial < 2000; trial++) {
        double samples[ROUNDS], noise = g_rand_double_range(random, 0, 0.3);
        g_autoptr(GArray) list = new_candidates(), reversed = new_candidates();
        for (int i = g_rand_int_range(random, 0, MOST_CANDIDATES); i >= 0; i--) {
            double cost = g_rand_double_range(random, 1, 1.5);
            for (size_t round = 0; round < ROUNDS; round++) {
                samples[round] = cost * g_rand_double_range(random, 1, 1 + noise);
            }
            candidate *c = add_timed(list, "", samples, g_rand_int_range(random, 8, 12));
            c->group = (uint64_t)g_rand_int_range(random, 0, 2);
            g_array_prepend_vals(reversed, c, 1);
        }
        need n = trial % 2 ? fastest_wins() : need_of(1000, 0.01);
        check_order(&n, list, rank_candidates(&n, list));
        rank_candidates(&n, reversed);
        for (size_t i = 0; i < list->len; i++) {
            assert_true(candidate_at(list, i)->round_ns[0] ==
                        candidate_at(reversed, i)->round_ns[0]);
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
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
