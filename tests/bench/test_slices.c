/* The rule for spoiled slices, on made-up facts so that no clock is involved. */
#include "check.h"
#include "harness/slices.h"
#include "measure/rounds.h"

static disturbance judge(double lost_share, long preemptions, long waits, double crowding) {
    return judge_slice((slice_facts){1e-3, 1e-3 * lost_share, preemptions, waits, crowding});
}

TEST(a_slice_is_spoiled_by_what_others_took) {
    assert_int_equal(judge(0, 0, 0, 1), UNDISTURBED);
    assert_int_equal(judge(0.02, 1, 0, 1.1), UNDISTURBED);
    assert_int_equal(judge(0.5, 1, 0, 1), CPU_PREEMPTED);
    assert_int_equal(judge(0.5, 0, 0, 1), CPU_WITHHELD);
    assert_int_equal(judge(0, 0, 0, 1.5), CORE_SHARED);
    assert_int_equal(judge(0.5, 0, 3, 1), UNDISTURBED); /* it waited of its own accord */
}

TEST(the_gauge_learns_an_unshared_core_from_a_minority_of_readings) {
    core_gauge gauge = {0};
    for (int i = 0; i < 1000; i++) {
        gauge_add(&gauge, i % 200 == 0 ? 0.1 : i % 5 == 0 ? 0.4 : 0.7);
    }
    assert_near(gauge_add(&gauge, 0.4), 1, 0.03);
    assert_near(gauge_add(&gauge, 0.7), 1.75, 0.03);
}

/* Every `period`th slice loses the CPU, and so takes ten times as long. */
static sample disturbed_sample(slice_tally tally, uint64_t period) {
    do {
        bool lost = (tally.taken + 1) % period == 0;
        double ns = tally.parts > 1 && tally.taken % 2 ? 3 : 1;
        tally_slice(&tally, (span){(lost ? 10 : 1) * ns * 1e-6, 1000},
                    lost ? CPU_PREEMPTED : UNDISTURBED);
    } while (!tally_is_complete(&tally));
    return tally_finish(&tally);
}

TEST(spoiled_slices_are_taken_again) {
    sample s = disturbed_sample((slice_tally){.wanted = 20, .parts = 1}, 3);
    assert_near(s.ns_per_key, 1, 1e-9);
    assert_int_equal(s.kept, 20);
    assert_int_equal(s.spoiled, 9);
    assert_int_equal(s.flaw, UNDISTURBED);
}

TEST(a_sample_without_clean_slices_ends_and_names_the_cause) {
    sample s = disturbed_sample((slice_tally){.wanted = 20, .parts = 1}, 1);
    assert_near(s.ns_per_key, 10, 1e-9);
    assert_int_equal(s.kept, 40);
    assert_int_equal(s.flaw, CPU_PREEMPTED);
}

TEST(unlike_parts_are_summed_over_whole_passes) {
    sample s = disturbed_sample((slice_tally){.wanted = 10, .parts = 10}, 5);
    assert_near(s.ns_per_key, 2, 1e-9);
    assert_int_equal(s.kept + s.spoiled, 10);
}

static record timed(int op, const double samples[3]) {
    record r = usual_record();
    r.at.op = op;
    for (r.repetitions = 0; r.repetitions < 3; r.repetitions++) {
        r.samples[r.repetitions] = samples[r.repetitions];
    }
    r.ns_per_key = median_interval(samples, 3);
    return r;
}

TEST(further_rounds_go_to_the_contest_that_is_open) {
    const record records[] = {
        timed(OP_LOOKUP, (double[]){1, 1.1, 1}), timed(OP_LOOKUP, (double[]){2, 2.1, 2}),
        timed(OP_INSERT, (double[]){1, 1.1, 1}), timed(OP_INSERT, (double[]){1.1, 1, 1.1}),
        timed(OP_INSERT, (double[]){9, 9, 9}),   timed(OP_BUILD, (double[]){1, 1.5, 1})};
    bool going_on[] = {true, true, true, true, true, true};
    keep_open_contests(nullptr, records, LENGTH(records), going_on);
    assert_memory_equal(going_on, ((bool[]){false, false, true, true, true, true}),
                        sizeof going_on);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_slice_is_spoiled_by_what_others_took),
        cmocka_unit_test(the_gauge_learns_an_unshared_core_from_a_minority_of_readings),
        cmocka_unit_test(spoiled_slices_are_taken_again),
        cmocka_unit_test(a_sample_without_clean_slices_ends_and_names_the_cause),
        cmocka_unit_test(unlike_parts_are_summed_over_whole_passes),
        cmocka_unit_test(further_rounds_go_to_the_contest_that_is_open),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
