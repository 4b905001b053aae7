#include "check.h"
#include "ranking/change.h"

static record timed(double ns, double noise, double control, const char *unstable) {
    record r = usual_record();
    r.ns_per_key = (interval){ns, ns * (1 - noise), ns * (1 + noise)};
    r.control_ns = (interval){control, control * 0.99, control * 1.01};
    r.unstable = unstable;
    return r;
}

TEST(the_control_tells_slower_code_from_a_slower_host) {
    const struct {
        double ns, noise, control;
        const char *unstable;
        change_verdict verdict;
    } cases[] = {
        {10, 0.01, 1, "", CHANGE_NONE},       {8, 0.01, 1, "", CHANGE_FASTER},
        {10.7, 0.01, 1, "", CHANGE_SLOWER},   {12, 0.01, 1, "", CHANGE_FAILS},
        {15, 0.01, 1.5, "", CHANGE_HOST},     {18, 0.01, 1.5, "", CHANGE_FAILS},
        {12, 0.01, NAN, "", CHANGE_FAILS},    {12, 0.3, 1, "", CHANGE_NONE},
        {12, 0.1, 1, "noise", CHANGE_UNSURE}, {30, 0.1, 1, "noise", CHANGE_FAILS},
        {10, 0.01, 1.6, "", CHANGE_NONE},     {10, 0.01, 0.9, "", CHANGE_NONE},
        {10, 0.01, 0.7, "", CHANGE_UNSURE},   {7, 0.01, 0.7, "", CHANGE_HOST},
    };
    const record before = timed(10, 0.01, 1, "");
    for (size_t i = 0; i < LENGTH(cases); i++) {
        record after = timed(cases[i].ns, cases[i].noise, cases[i].control, cases[i].unstable);
        change_verdict verdict = judge_change(&before, &after, 0.1).verdict;
        if (verdict != cases[i].verdict) {
            fail_with("case %zu: verdict %d, expected %d", i, verdict, cases[i].verdict);
        }
    }
}

TEST(one_repetition_as_fast_as_before_clears_the_code) {
    record before = timed(10, 0.01, 1, ""), after = timed(13, 0.01, 1, "");
    after.samples[after.repetitions++] = 13;
    assert_int_equal(judge_change(&before, &after, 0.1).verdict, CHANGE_FAILS);
    after.samples[after.repetitions++] = 10;
    assert_int_equal(judge_change(&before, &after, 0.1).verdict, CHANGE_UNSURE);
}

TEST(a_higher_rate_fails_whatever_the_time_did) {
    record before = timed(10, 0.01, 1, ""), after = timed(5, 0.01, 1, "");
    before.fpr = (interval){0.0096, 0.0095, 0.0097};
    after.fpr = (interval){0.095, 0.094, 0.096};
    after.false_positives = 1000;
    assert_int_equal(judge_change(&before, &after, 10).verdict, CHANGE_RATE);
    after.false_positives = 3;
    assert_int_equal(judge_change(&before, &after, 10).verdict, CHANGE_FASTER);
    after.false_positives = 1000;
    after.fpr = (interval){0.0101, 0.01, 0.0102};
    assert_int_equal(judge_change(&before, &after, 10).verdict, CHANGE_FASTER);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_control_tells_slower_code_from_a_slower_host),
        cmocka_unit_test(one_repetition_as_fast_as_before_clears_the_code),
        cmocka_unit_test(a_higher_rate_fails_whatever_the_time_did),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
