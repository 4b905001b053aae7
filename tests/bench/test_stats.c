#include "base/stats.h"
#include "check.h"

static void assert_interval(interval found, double value, double low, double high) {
    assert_near(found.value, value, 0.001);
    assert_near(found.low, low, 0.001);
    assert_near(found.high, high, 0.001);
}

TEST(the_median_ignores_one_outlier_in_nine) {
    const double samples[] = {5, 900, 3, 8, 1, 6, 2, 7, 4};
    assert_interval(median_interval(samples, 9), 5, 2, 8);
    assert_interval(median_interval(samples, 4), 6.5, 3, 900);
    assert_interval(median_interval(samples, 1), 5, 5, 5);
}

TEST(pairing_cancels_what_slows_a_whole_round) {
    const double fast[] = {1, 3, 1, 2, 1, 3, 2, 1, 2};
    const double slow[] = {1.2, 3.3, 1.1, 2.4, 1.3, 3.6, 2.4, 5, 2.2};
    assert_interval(paired_ratio(slow, fast, 9), 1.2, 1.1, 1.3);
    assert_true(ratio_separates(paired_ratio(slow, fast, 9)));
    assert_true(ratio_separates(paired_ratio(fast, slow, 9)));
    assert_false(
        ratio_separates(ratio_interval(median_interval(slow, 9), median_interval(fast, 9))));
}

TEST(a_ratio_within_the_margin_separates_nothing) {
    assert_false(ratio_separates((interval){1.015, 1.01, 1.02}));
    assert_false(ratio_separates((interval){0.985, 0.98, 0.99}));
}

static interval rate_of(uint64_t probes, const uint64_t *hits, size_t filters) {
    rate_tally tally = {0};
    for (size_t i = 0; i < filters; i++) {
        tally_filter(&tally, probes, hits[i]);
    }
    return rate_interval(&tally);
}

TEST(rates_have_wilsons_interval) {
    assert_interval(rate_of(100, (uint64_t[]){10}, 1), 0.1, 0.05523, 0.17437);
}

TEST(no_false_positive_is_an_upper_bound) {
    assert_interval(rate_of(1000000, (uint64_t[]){0}, 1), 3.8416e-6, 0, 3.8416e-6);
}

TEST(filters_that_differ_widen_the_interval) {
    interval alike = rate_of(10000, (uint64_t[]){100, 100, 100, 100}, 4);
    interval unlike = rate_of(10000, (uint64_t[]){50, 150, 50, 150}, 4);
    assert_true(unlike.high - unlike.low > 4 * (alike.high - alike.low));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_median_ignores_one_outlier_in_nine),
        cmocka_unit_test(pairing_cancels_what_slows_a_whole_round),
        cmocka_unit_test(a_ratio_within_the_margin_separates_nothing),
        cmocka_unit_test(rates_have_wilsons_interval),
        cmocka_unit_test(no_false_positive_is_an_upper_bound),
        cmocka_unit_test(filters_that_differ_widen_the_interval),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
