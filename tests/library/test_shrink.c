/* Folding a filter that was made for more keys than it got. */
#include "check.h"
#include "random.h"

static uint64_t block_bytes(bb_layout layout) {
    bb_plan plan;
    assert_ok(bb_plan_filter(&(bb_options){.size_bytes = 1, .layout = layout}, &plan));
    return plan.size_bytes;
}

static bb_filter *built_at(const bb_filter *like, uint64_t size, uint64_t keys) {
    bb_options options = bb_options_of(like);
    options.size_bytes = size;
    return insert_range(create(options), 0, keys);
}

static void check_shrink(bb_options options, uint64_t keys) {
    bb_filter *filter = insert_range(create(options), 0, keys), *direct;
    uint64_t before = bb_size_bytes(filter), block = block_bytes(options.layout);
    const bb_status status = bb_shrink(filter, options.fpr);
    uint64_t after = bb_size_bytes(filter);
    if (status == BB_ERROR_NO_DIVISOR && !options.foldable) {
        direct = built_at(filter, after * 6 / 10, keys);
        assert_true(bb_estimate(direct).fpr <= options.fpr);
        bb_destroy(direct);
    } else {
        assert_ok(status);
    }
    assert_true(after == before || bb_estimate(filter).fpr <= options.fpr);

    /* Still a filter like any other. */
    direct = built_at(filter, after, keys + 10);
    assert_ok(bb_insert_u64(filter, keys));
    assert_same_bits(insert_range(filter, keys + 1, 9), direct);
    bb_destroy(direct);

    uint64_t smaller = after - block;
    while (smaller && before % smaller) {
        smaller -= block;
    }
    if (smaller) {
        direct = built_at(filter, smaller, keys);
        assert_true(bb_estimate(direct).fpr > options.fpr);
        bb_destroy(direct);
    }
    bb_destroy(filter);
}

TEST(the_result_is_the_smallest_direct_build_that_meets_the_rate) {
    uint64_t state = 0;
    for (unsigned backend = 0; bb_backend_name(backend); backend++) {
        for (unsigned i = 0; i < 200; i++) {
            bb_options options = {.capacity = 100 + next_random(&state) % 30000,
                                  .fpr = pow(10, -1 - (double)(next_random(&state) % 250) / 100),
                                  .layout = i % 11 ? (bb_layout)(1 + i % 5) : BB_LAYOUT_MULTILINE,
                                  .foldable = i % 4 != 0,
                                  .concurrent = i % 7 == 0,
                                  .backend = bb_backend_name(backend)};
            if (options.layout != BB_LAYOUT_PARQUET) {
                options.seed = i;
                options.hash = i % 3 ? BB_HASH_FOLDED : BB_HASH_STIRRED;
            }
            check_shrink(options, options.capacity >> (1 + next_random(&state) % 15));
        }
    }
}

TEST(large_filters_shrink_where_they_are) {
    check_shrink(
        (bb_options){
            .capacity = 8000000, .fpr = 0.01, .layout = BB_LAYOUT_SECTORIZED, .foldable = true},
        2000000);
}

TEST(a_foldable_size_costs_little_and_ends_near_the_least) {
    for (uint64_t capacity = 1; capacity < UINT64_C(1) << 36; capacity += capacity / 2 + 1) {
        bb_plan plain, foldable;
        assert_ok(bb_plan_filter(&(bb_options){.capacity = capacity, .fpr = 0.01}, &plain));
        assert_ok(bb_plan_filter(&(bb_options){.capacity = capacity, .fpr = 0.01, .foldable = true},
                                 &foldable));
        assert_in_range(foldable.size_bytes, plain.size_bytes, plain.size_bytes * 5 / 4);
        assert_true(foldable.k == plain.k && foldable.fpr <= plain.fpr);
    }
    for (uint64_t keys = 1000; keys < 200000; keys += keys / 3) {
        bb_filter *filter =
            create((bb_options){.capacity = 1000000, .fpr = 0.01, .foldable = true});
        assert_ok(bb_shrink(insert_range(filter, 0, keys), 0.01));
        assert_in_range(8 * bb_size_bytes(filter), 9 * keys, 14 * keys);
        assert_true(count_range(filter, keys, 200000) < 2200);
        bb_destroy(filter);
    }
}

TEST(a_wrapped_filter_folds_into_the_start_of_its_memory) {
    static uint8_t arena[1 + 65536];
    bb_handle handle;
    bb_filter *filter;
    assert_ok(
        bb_wrap(&(bb_options){.layout = BB_LAYOUT_PARQUET}, arena + 1, 65536, &handle, &filter));
    assert_ok(bb_shrink(insert_range(filter, 0, 1000), 0.01));
    bb_filter *direct = built_at(filter, 2048, 1000);
    assert_ptr_equal(bb_data(filter), arena + 1);
    assert_same_bits(filter, direct);
    bb_destroy(direct);
}

TEST(a_refusal_leaves_the_filter_whole) {
    bb_filter *filter = insert_range(create((bb_options){.size_bytes = 4096}), 0, 3000), *before;
    assert_ok(bb_copy(filter, &before));
    const double rates[] = {0, 1, -1, NAN};
    for (size_t i = 0; i < LENGTH(rates); i++) {
        assert_status(bb_shrink(filter, rates[i]), BB_ERROR_RATE);
    }
    assert_status(bb_shrink(nullptr, 0.1), BB_ERROR_ARGUMENT);
    assert_status(bb_shrink(filter, 1e-4), BB_ERROR_UNREACHABLE);
    assert_ok(bb_shrink(filter, 0.02));
    assert_same_bits(filter, before);
    assert_status(bb_shrink(insert_range(filter, 0, 1000000), 0.99), BB_ERROR_UNREACHABLE);
    bb_destroy(filter), bb_destroy(before);

    bb_options window = {.size_bytes = 4096, .layout = BB_LAYOUT_WINDOW};
    filter = create(window);
    assert_status(bb_shrink(filter, 0.1), BB_ERROR_UNSUPPORTED);
    bb_destroy(filter);
    window.foldable = true;
    assert_status(bb_create(&window, &filter), BB_ERROR_UNSUPPORTED);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_result_is_the_smallest_direct_build_that_meets_the_rate),
        cmocka_unit_test(large_filters_shrink_where_they_are),
        cmocka_unit_test(a_foldable_size_costs_little_and_ends_near_the_least),
        cmocka_unit_test(a_wrapped_filter_folds_into_the_start_of_its_memory),
        cmocka_unit_test(a_refusal_leaves_the_filter_whole),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
