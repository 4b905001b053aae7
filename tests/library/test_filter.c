/* Unusual keys, and operations on whole filters. */
#include "check.h"

TEST(unusual_keys_are_keys_like_any_other) {
    const bb_bytes strings[] = {{nullptr, 0}, {"\0", 1}, {"\0\0", 2}, {"a\0b", 3}, {"a\0c", 3}};
    const uint64_t integers[] = {0, UINT64_MAX};
    EACH_LAYOUT(layout) {
        bb_filter *filter = create((bb_options){.size_bytes = 4096, .layout = layout});
        for (size_t i = 0; i < LENGTH(strings); i++) {
            assert_false(bb_may_contain(filter, strings[i].data, strings[i].len));
            assert_ok(bb_insert(filter, strings[i].data, strings[i].len));
            assert_true(bb_may_contain(filter, strings[i].data, strings[i].len));
        }
        for (size_t i = 0; i < LENGTH(integers); i++) {
            assert_false(bb_may_contain_u64(filter, integers[i]));
            assert_ok(bb_insert_u64(filter, integers[i]));
            assert_true(bb_may_contain_u64(filter, integers[i]));
        }
        uint8_t bitmap;
        const int32_t offsets[9] = {0};
        assert_int_equal(bb_may_contain_batch(filter, bb_keys_arrow(offsets, nullptr, 8), &bitmap),
                         8);
        assert_int_equal(bb_may_contain_u64_batch(filter, nullptr, 0, nullptr), 0);
        bb_destroy(filter);
    }
}

TEST(a_merge_equals_inserting_both_sets) {
    EACH_LAYOUT(layout) {
        for (unsigned shared = 0; shared < (layout == BB_LAYOUT_WINDOW ? 1 : 4); shared++) {
            bb_options options = {.size_bytes = 50000, .layout = layout, .concurrent = shared & 1};
            bb_filter *whole = insert_range(create(options), 0, 30000);
            bb_filter *first = insert_range(create(options), 0, 20000);
            options.concurrent = shared & 2;
            bb_filter *second = insert_range(create(options), 10000, 20000);
            assert_ok(bb_merge(first, second));
            assert_ok(bb_merge(first, first));
            assert_same_bits(first, whole);
            bb_destroy(whole), bb_destroy(first), bb_destroy(second);
        }
    }
}

TEST(an_intersection_keeps_the_common_keys_at_the_rate_that_the_header_states) {
    EACH_LAYOUT(layout) {
        bb_options options = {.capacity = 50000, .fpr = 0.02, .layout = layout};
        bb_filter *both = insert_range(create(options), 0, 50000);
        bb_filter *common = insert_range(create(options), 40000, 10000);
        options.concurrent = layout != BB_LAYOUT_WINDOW;
        bb_filter *second = insert_range(create(options), 40000, 50000);
        assert_ok(bb_intersect(both, second));
        assert_ok(bb_intersect(both, both));
        assert_int_equal(count_range(both, 40000, 10000), 10000);
        assert_int_equal(count_range(both, 0, 40000), count_range(second, 0, 40000));
        double rate = (double)count_range(both, 90000, 2000000) / 2e6;
        assert_near(bb_estimate(both).fpr, rate, 0.15);
        assert_true(rate > bb_estimate(common).fpr && rate < bb_estimate(second).fpr);
        bb_destroy(both), bb_destroy(common), bb_destroy(second);
    }
}

TEST(unlike_filters_neither_merge_nor_intersect) {
    const bb_options others[] = {
        {.size_bytes = 8192, .layout = BB_LAYOUT_BLOCKED, .k = 8},
        {.size_bytes = 4096, .layout = BB_LAYOUT_SECTORIZED, .k = 8},
        {.size_bytes = 4096, .layout = BB_LAYOUT_BLOCKED, .k = 7},
        {.size_bytes = 4096, .layout = BB_LAYOUT_BLOCKED, .k = 8, .seed = 1},
        {.size_bytes = 4096, .layout = BB_LAYOUT_BLOCKED, .k = 8, .hash = BB_HASH_STIRRED},
        {.size_bytes = 4096, .layout = BB_LAYOUT_BLOCKED, .k = 8, .key_form = BB_KEY_FORM_BYTES},
    };
    bb_filter *filter = create((bb_options){
        .size_bytes = 4096, .layout = BB_LAYOUT_BLOCKED, .k = 8, .key_form = BB_KEY_FORM_INTEGERS});
    bb_filter *before;
    assert_ok(bb_copy(insert_range(filter, 0, 100), &before));
    for (size_t i = 0; i < LENGTH(others); i++) {
        bb_filter *other = insert_range(create(others[i]), 100, 100);
        assert_status(bb_merge(filter, other), BB_ERROR_MISMATCH);
        assert_status(bb_intersect(filter, other), BB_ERROR_MISMATCH);
        assert_same_bits(filter, before);
        bb_destroy(other);
    }
    bb_destroy(filter), bb_destroy(before);
}

TEST(a_copy_outlives_a_cleared_original) {
    bb_filter *filter = create((bb_options){.capacity = 3000000, .fpr = 0.01, .seed = 5}), *copy;
    assert_ok(bb_copy(insert_range(filter, 0, 5000), &copy));
    assert_ok(bb_clear(filter));
    assert_true(bb_estimate(filter).fill == 0 && bb_estimate(filter).keys == 0);
    bb_destroy(filter);
    assert_int_equal(count_range(copy, 0, 5000), 5000);
    bb_destroy(copy);
}

TEST(estimates_follow_the_load) {
    EACH_LAYOUT(layout) {
        for (uint64_t capacity = 10000; capacity <= 1000000; capacity *= 10) {
            bb_filter *filter =
                create((bb_options){.capacity = capacity, .fpr = 0.01, .layout = layout});
            for (uint64_t keys = 10000; keys <= 2 * capacity; keys += capacity / 4) {
                assert_near(bb_estimate(insert_range(filter, 0, keys)).keys, (double)keys, 0.02);
            }
            assert_near(bb_estimate(filter).fpr,
                        (double)count_range(filter, 2 * capacity, 1000000) / 1e6, 0.02);
            bb_destroy(filter);
        }
    }
}

TEST(a_full_filter_holds_countless_keys) {
    bb_filter *filter = insert_range(create((bb_options){.size_bytes = 64}), 0, 100000);
    bb_stats stats = bb_estimate(filter);
    assert_true(stats.fill == 1 && stats.fpr == 1 && stats.keys == INFINITY);
    bb_destroy(filter);
}

TEST(the_environment_forces_a_backend) {
    bb_filter *filter;
    setenv("BLOCKBLOOM_BACKEND", "nonesuch", 1);
    assert_status(bb_create(&(bb_options){.size_bytes = 64}, &filter), BB_ERROR_BACKEND);
    setenv("BLOCKBLOOM_BACKEND", "portable", 1);
    filter = create((bb_options){.size_bytes = 64});
    unsetenv("BLOCKBLOOM_BACKEND");
    assert_string_equal(bb_options_of(filter).backend, "portable");
    bb_destroy(filter);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(unusual_keys_are_keys_like_any_other),
        cmocka_unit_test(a_merge_equals_inserting_both_sets),
        cmocka_unit_test(unlike_filters_neither_merge_nor_intersect),
        cmocka_unit_test(a_copy_outlives_a_cleared_original),
        cmocka_unit_test(estimates_follow_the_load),
        cmocka_unit_test(a_full_filter_holds_countless_keys),
        cmocka_unit_test(the_environment_forces_a_backend),
        cmocka_unit_test(an_intersection_keeps_the_common_keys_at_the_rate_that_the_header_states),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
