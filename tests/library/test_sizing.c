/* Requests that other Bloom filters have got wrong. */
#include "check.h"
#include "random.h"

#include <pthread.h>

static bb_plan plan_of(bb_options options) {
    bb_plan plan;
    assert_ok(bb_plan_filter(&options, &plan));
    return plan;
}

static bb_status refusal(bb_options options) {
    bb_filter *filter = (bb_filter *)&options;
    bb_status status = bb_create(&options, &filter);
    assert_null(filter);
    return status;
}

static void *sum_planned_sizes(void *sum) {
    for (uint64_t capacity = 1; capacity < 3000; capacity += capacity / 4 + 1) {
        EACH_LAYOUT(layout) {
            bb_plan plan = {0};
            bb_plan_filter(&(bb_options){.capacity = capacity, .fpr = 1e-4, .layout = layout},
                           &plan);
            *(uint64_t *)sum += plan.size_bytes;
        }
    }
    return nullptr;
}

/* Runs first, while the models' tables are still to be filled. */
TEST(threads_may_plan_together) {
    pthread_t threads[4];
    uint64_t sums[LENGTH(threads)] = {0}, alone = 0;
    for (size_t i = 0; i < LENGTH(threads); i++) {
        pthread_create(&threads[i], nullptr, sum_planned_sizes, &sums[i]);
    }
    for (size_t i = 0; i < LENGTH(threads); i++) {
        pthread_join(threads[i], nullptr);
    }
    sum_planned_sizes(&alone);
    for (size_t i = 0; i < LENGTH(threads); i++) {
        assert_true(sums[i] == alone && alone > 0);
    }
}

TEST(large_capacities_never_wrap) {
    bb_plan plan =
        plan_of((bb_options){.capacity = 536870912, .fpr = 0.001, .layout = BB_LAYOUT_CLASSIC});
    assert_near(8 * (double)plan.size_bytes / 536870912, 14.378, 0.001);
    for (bb_layout layout = 0; layout == 0 || bb_layout_name(layout); layout++) {
        for (unsigned shift = 0; shift < 20; shift++) {
            assert_status(refusal((bb_options){
                              .capacity = UINT64_MAX >> shift, .fpr = 0.01, .layout = layout}),
                          BB_ERROR_TOO_LARGE);
        }
        assert_status(refusal((bb_options){.size_bytes = UINT64_MAX, .layout = layout}),
                      BB_ERROR_TOO_LARGE);
    }
}

/* Over as many seeds, or for parquet sets of keys, as make the mean sharp. */
static void check_mean_rate(bb_options options, unsigned filters) {
    bb_plan plan = plan_of(options);
    uint64_t probes = (uint64_t)(3000 / options.fpr / filters) + 1;
    double sum = 0, squares = 0;
    for (uint64_t i = 0; i < filters; i++) {
        bb_filter *filter = create((bb_options){.size_bytes = plan.size_bytes,
                                                .layout = plan.layout,
                                                .k = plan.k,
                                                .seed = plan.layout == BB_LAYOUT_PARQUET ? 0 : i});
        insert_range(filter, i << 40, options.capacity);
        double rate =
            (double)count_range(filter, (i << 40) + options.capacity, probes) / (double)probes;
        sum += rate;
        squares += rate * rate;
        bb_destroy(filter);
    }
    double mean = sum / filters, error = sqrt((squares / filters - mean * mean) / (filters - 1));
    if (!(plan.fpr <= options.fpr && mean <= options.fpr + 4 * error)) {
        fail_with("%s for %d keys: asked for %g, got %g", bb_layout_name(plan.layout),
                  (int)options.capacity, options.fpr, mean);
    }
}

TEST(tiny_capacities_meet_low_rates) {
    const uint64_t capacities[] = {1, 2, 10, 100};
    EACH_LAYOUT(layout) {
        for (size_t i = 0; i < LENGTH(capacities); i++) {
            check_mean_rate((bb_options){.capacity = capacities[i], .fpr = 2e-4, .layout = layout},
                            400);
        }
    }
}

TEST(any_request_is_met_by_the_fewest_blocks) {
    uint64_t state = 0;
    for (unsigned i = 0; i < 90; i++) {
        bb_options options = {.capacity =
                                  (uint64_t)pow(10, (double)(next_random(&state) % 4500) / 1000),
                              .fpr = pow(10, -0.1 - (double)(next_random(&state) % 2900) / 1000),
                              .layout = (bb_layout)(i % 8)};
        check_mean_rate(options, 50);
        bb_plan plan = plan_of(options);
        uint64_t block = plan_of((bb_options){.size_bytes = 1, .layout = plan.layout}).size_bytes;
        if (plan.size_bytes > block) {
            assert_true(bb_predict_fpr(plan.layout, plan.k, plan.size_bytes - block,
                                       options.capacity) > options.fpr);
        }
    }
}

TEST(unreachable_rates_are_errors) {
    const bb_options requests[] = {
        {.capacity = 1000000, .fpr = 1e-15},
        {.capacity = 1000000, .fpr = 1e-9, .layout = BB_LAYOUT_REGISTER},
        {.capacity = 1000000, .fpr = 1e-11, .layout = BB_LAYOUT_PARQUET},
        {.capacity = 1000000, .fpr = 0.01, .size_bytes = 4096},
        {.capacity = 1, .fpr = 1e-300},
    };
    for (size_t i = 0; i < LENGTH(requests); i++) {
        assert_status(refusal(requests[i]), BB_ERROR_UNREACHABLE);
    }
}

TEST(nonsense_is_refused) {
    const double rates[] = {0, 1, 2, -1, NAN, INFINITY};
    for (size_t i = 0; i < LENGTH(rates); i++) {
        assert_status(refusal((bb_options){.capacity = 100, .fpr = rates[i]}), BB_ERROR_RATE);
    }
    const struct {
        bb_options options;
        bb_status status;
    } cases[] = {
        {{.k = 8}, BB_ERROR_NO_SIZE},
        {{.size_bytes = 64, .k = 65}, BB_ERROR_K},
        {{.size_bytes = 64, .layout = BB_LAYOUT_SECTORIZED, .k = 7}, BB_ERROR_K},
        {{.size_bytes = 64, .layout = BB_LAYOUT_PARQUET, .k = 4}, BB_ERROR_K},
        {{.size_bytes = 64, .layout = BB_LAYOUT_PARQUET, .seed = 1}, BB_ERROR_SEED},
        {{.size_bytes = 64, .layout = (bb_layout)99}, BB_ERROR_LAYOUT},
        {{.size_bytes = 64, .layout = (bb_layout)-1}, BB_ERROR_LAYOUT},
        {{.size_bytes = 64, .hash = (bb_hash_id)99}, BB_ERROR_HASH},
        {{.size_bytes = 64, .layout = BB_LAYOUT_BLOCKED, .hash = BB_HASH_PARQUET}, BB_ERROR_HASH},
        {{.size_bytes = 64, .arrow_sizes = true, .hash = BB_HASH_FOLDED}, BB_ERROR_HASH},
        {{.size_bytes = 64, .key_form = (bb_key_form)3}, BB_ERROR_ARGUMENT},
        {{.size_bytes = 64, .layout = BB_LAYOUT_WINDOW, .concurrent = true}, BB_ERROR_UNSUPPORTED},
        {{.size_bytes = 64, .backend = "sse9"}, BB_ERROR_BACKEND},
    };
    for (size_t i = 0; i < LENGTH(cases); i++) {
        assert_status(refusal(cases[i].options), cases[i].status);
    }
    bb_filter *filter;
    assert_status(bb_create(nullptr, &filter), BB_ERROR_ARGUMENT);
}

TEST(a_lax_rate_still_gives_a_filter) {
    EACH_LAYOUT(layout) {
        bb_filter *filter = create((bb_options){.capacity = 3, .fpr = 0.99, .layout = layout});
        assert_in_range(bb_size_bytes(filter), 8, 64);
        assert_int_equal(count_range(filter, 0, 3), 0);
        assert_int_equal(count_range(insert_range(filter, 0, 3), 0, 3), 3);
        bb_destroy(filter);
    }
}

TEST(the_default_layout_is_the_fastest_thrifty_one) {
    assert_int_equal(plan_of((bb_options){.capacity = 1000000, .fpr = 1e-2}).layout,
                     BB_LAYOUT_SECTORIZED);
    assert_int_equal(plan_of((bb_options){.capacity = 1000000, .fpr = 1e-9}).layout,
                     BB_LAYOUT_MULTILINE);
    assert_int_equal(plan_of((bb_options){.size_bytes = 64, .hash = BB_HASH_PARQUET}).layout,
                     BB_LAYOUT_PARQUET);
}

TEST(a_given_k_is_compared_with_classic_at_that_k) {
    bb_plan plan = plan_of((bb_options){.capacity = 1000000, .fpr = 1e-3, .k = 4});
    assert_true(plan.layout == BB_LAYOUT_SECTORIZED && plan.k == 4);
    plan = plan_of((bb_options){.capacity = 1000000, .fpr = 1e-3, .k = 3});
    assert_true(plan.layout == BB_LAYOUT_BLOCKED && plan.k == 3);
}

TEST(no_keys_get_the_smallest_filter) {
    assert_int_equal(plan_of((bb_options){.fpr = 1e-30}).size_bytes, 64);
    EACH_LAYOUT(layout) {
        bb_plan plan = plan_of((bb_options){.fpr = 1e-30, .layout = layout});
        assert_int_equal(plan.size_bytes,
                         plan_of((bb_options){.size_bytes = 1, .layout = layout}).size_bytes);
        assert_true(plan.size_bytes <= 64 && plan.fpr == 0);
    }
}

TEST(parquet_sizes_fit_in_a_file) {
    const uint64_t largest = (UINT64_C(1) << 31) - 32;
    bb_options options = {.size_bytes = largest, .layout = BB_LAYOUT_PARQUET};
    assert_int_equal(plan_of(options).size_bytes, largest);
    options.size_bytes++;
    assert_status(refusal(options), BB_ERROR_TOO_LARGE);
    options = (bb_options){.capacity = 2000000000, .fpr = 0.01, .layout = BB_LAYOUT_PARQUET};
    assert_status(refusal(options), BB_ERROR_TOO_LARGE);
}

/* Filters that were planned apart must merge, so plans stay as release 0.1 made them. */
TEST(plans_stay_the_same) {
    static const struct {
        uint64_t capacity;
        double fpr;
        bb_layout asked, layout;
        unsigned k;
        uint64_t size_bytes;
    } plans[] = {
        {10, 0.001, BB_LAYOUT_AUTO, BB_LAYOUT_SECTORIZED, 16, 64},
        {1000000, 0.01, BB_LAYOUT_AUTO, BB_LAYOUT_SECTORIZED, 8, 1262464},
        {1000000, 0.5, BB_LAYOUT_BLOCKED, BB_LAYOUT_BLOCKED, 1, 180352},
        {50000, 1e-06, BB_LAYOUT_CLASSIC, BB_LAYOUT_CLASSIC, 20, 179728},
        {1000000, 1e-08, BB_LAYOUT_CLASSIC, BB_LAYOUT_CLASSIC, 27, 4792904},
        {1, 1e-09, BB_LAYOUT_CLASSIC, BB_LAYOUT_CLASSIC, 34, 8},
        {14, 3e-08, BB_LAYOUT_CLASSIC, BB_LAYOUT_CLASSIC, 28, 72},
        {100, 0.001, BB_LAYOUT_CLASSIC, BB_LAYOUT_CLASSIC, 10, 184},
        {3, 1e-15, BB_LAYOUT_BLOCKED, BB_LAYOUT_BLOCKED, 64, 64},
        {100000000, 0.9, BB_LAYOUT_BLOCKED, BB_LAYOUT_BLOCKED, 1, 5428736},
        {1000000000, 0.01, BB_LAYOUT_PARQUET, BB_LAYOUT_PARQUET, 8, 1316231968},
        {5000, 0.001, BB_LAYOUT_REGISTER, BB_LAYOUT_REGISTER, 7, 15000},
    };
    for (size_t i = 0; i < LENGTH(plans); i++) {
        bb_plan plan = plan_of((bb_options){
            .capacity = plans[i].capacity, .fpr = plans[i].fpr, .layout = plans[i].asked});
        assert_int_equal(plan.layout, plans[i].layout);
        assert_int_equal(plan.k, plans[i].k);
        assert_int_equal(plan.size_bytes, plans[i].size_bytes);
    }
}

TEST(arrow_sizes_are_bounded_powers_of_two) {
    bb_options options = {.capacity = 1000000, .fpr = 0.01, .arrow_sizes = true};
    assert_int_equal(plan_of(options).layout, BB_LAYOUT_PARQUET);
    assert_int_equal(plan_of(options).size_bytes, 2 << 20);
    options.capacity = 1;
    assert_int_equal(plan_of(options).size_bytes, 32);
    options.capacity = 200000000;
    assert_status(refusal(options), BB_ERROR_ARROW_SIZE);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(threads_may_plan_together),
        cmocka_unit_test(large_capacities_never_wrap),
        cmocka_unit_test(tiny_capacities_meet_low_rates),
        cmocka_unit_test(any_request_is_met_by_the_fewest_blocks),
        cmocka_unit_test(unreachable_rates_are_errors),
        cmocka_unit_test(nonsense_is_refused),
        cmocka_unit_test(a_lax_rate_still_gives_a_filter),
        cmocka_unit_test(the_default_layout_is_the_fastest_thrifty_one),
        cmocka_unit_test(a_given_k_is_compared_with_classic_at_that_k),
        cmocka_unit_test(no_keys_get_the_smallest_filter),
        cmocka_unit_test(parquet_sizes_fit_in_a_file),
        cmocka_unit_test(plans_stay_the_same),
        cmocka_unit_test(arrow_sizes_are_bounded_powers_of_two),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
