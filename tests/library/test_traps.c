/* The ways of losing keys, or a filter's rate, that the interface guards against or warns of. */
#include "check.h"

enum { KEYS = 20000, PROBES = 2000000 };

/* Of the absent keys that pass a first filter, the share that pass a second with the same keys. */
static double share_through_both(bb_layout layout, uint64_t second_seed) {
    bb_options options = {.capacity = KEYS, .fpr = 0.02, .layout = layout};
    bb_filter *first = insert_range(create(options), 0, KEYS);
    options.seed = second_seed;
    bb_filter *second = insert_range(create(options), 0, KEYS);
    double passed_first = 0, passed_both = 0;
    for (uint64_t key = KEYS; key < KEYS + PROBES; key++) {
        if (bb_may_contain_u64(first, key)) {
            passed_first++;
            passed_both += bb_may_contain_u64(second, key);
        }
    }
    bb_destroy(first), bb_destroy(second);
    return passed_both / passed_first;
}

TEST(filters_in_a_chain_need_seeds_of_their_own) {
    EACH_LAYOUT(layout) {
        assert_true(share_through_both(layout, 0) == 1);
        if (layout != BB_LAYOUT_PARQUET) {
            assert_near(share_through_both(layout, 1), 0.02, 0.2);
        }
    }
}

/* The rate of one of 16 shards, which the top bits of a key's hash under `router` choose. */
static double rate_of_a_shard(bb_layout layout, bb_options router) {
    bb_filter *filter = create((bb_options){.capacity = KEYS, .fpr = 0.01, .layout = layout});
    double passed = 0;
    for (uint64_t key = 0, taken = 0; taken < 6 * KEYS; key++) {
        if (bb_hash_for(&router, &key, sizeof key) >> 60 != 0) {
            continue;
        }
        if (taken++ < KEYS) {
            assert_ok(bb_insert(filter, &key, sizeof key));
        } else {
            passed += bb_may_contain(filter, &key, sizeof key);
        }
    }
    bb_destroy(filter);
    return passed / (5 * KEYS);
}

TEST(parquet_shards_need_a_hash_of_their_own) {
    assert_true(rate_of_a_shard(BB_LAYOUT_PARQUET, (bb_options){.layout = BB_LAYOUT_PARQUET}) >
                0.9);
    assert_near(rate_of_a_shard(BB_LAYOUT_PARQUET, (bb_options){.seed = 1}), 0.01, 0.2);
    assert_near(rate_of_a_shard(BB_LAYOUT_SECTORIZED, (bb_options){.layout = BB_LAYOUT_SECTORIZED}),
                0.01, 0.2);
}

TEST(a_negative_integer_is_one_key_at_both_widths) {
    const int32_t narrow[] = {-1, INT32_MIN, 7};
    bb_filter *filter = create((bb_options){.capacity = 100, .fpr = 1e-6});
    assert_ok(bb_insert_batch(filter, bb_keys_i32(narrow, LENGTH(narrow))));
    for (size_t i = 0; i < LENGTH(narrow); i++) {
        assert_true(bb_may_contain_u64(filter, (uint64_t)(int64_t)narrow[i]));
    }
    assert_false(bb_may_contain_u64(filter, UINT32_MAX));
    bb_destroy(filter);
}

TEST(an_integer_is_found_in_filters_of_every_layout_and_seed) {
    bb_filter *filters[32];
    size_t count = 0;
    EACH_LAYOUT(layout) {
        const uint64_t seed = layout == BB_LAYOUT_PARQUET ? 0 : layout;
        filters[count] = create((bb_options){.size_bytes = 4096, .layout = layout, .seed = seed});
        assert_ok(bb_insert_u64(filters[count], 1000));
        assert_ok(bb_insert_u64(filters[count], count));
        count++;
    }
    uint32_t answers = 0;
    const bb_filter *const *all = (const bb_filter *const *)filters;
    assert_int_equal(bb_may_contain_each_u64(all, count, 1000, (uint8_t *)&answers), count);
    for (size_t i = 0; i < count; i++) {
        assert_int_equal(bb_may_contain_each_u64(all, count, i, (uint8_t *)&answers), 1);
        assert_int_equal(answers, 1U << i);
    }
    while (count) {
        bb_destroy(filters[--count]);
    }
}

TEST(keys_that_cannot_be_read_are_never_ruled_out) {
    const uint64_t words[11] = {0};
    bb_filter *filter = create((bb_options){.size_bytes = 64});
    bb_keys unknown = bb_keys_of((bb_key_type)99, words, nullptr, 0, LENGTH(words));
    bb_keys later = bb_keys_hashes(words, LENGTH(words));
    later.reserved[3] = 1;
    const bb_keys columns[] = {unknown, later, bb_keys_u64(nullptr, LENGTH(words))};
    for (size_t i = 0; i < LENGTH(columns); i++) {
        uint8_t bitmap[2];
        uint64_t positions[LENGTH(words)];
        size_t count;
        assert_status(bb_insert_batch(filter, columns[i]), BB_ERROR_ARGUMENT);
        assert_status(bb_may_contain_batch_ptr(filter, &columns[i], bitmap, &count),
                      BB_ERROR_ARGUMENT);
        assert_int_equal(bb_may_contain_batch(filter, columns[i], bitmap), LENGTH(words));
        assert_memory_equal(bitmap, "\xff\x07", 2);
        assert_int_equal(bb_select_batch(filter, columns[i], positions), LENGTH(words));
        assert_int_equal(positions[10], 10);
    }
    bb_destroy(filter);
}

TEST(an_option_from_a_later_release_is_refused) {
    bb_options options = {.capacity = 100, .fpr = 0.01, .reserved = {0, 0, 1}};
    bb_filter *filter;
    assert_status(bb_create(&options, &filter), BB_ERROR_ARGUMENT);
    options.capacity = 0, options.size_bytes = 64;
    assert_status(bb_create(&options, &filter), BB_ERROR_ARGUMENT);
}

TEST(a_plan_can_be_wrapped) {
    EACH_LAYOUT(layout) {
        bb_options request = {.capacity = 1000, .fpr = 0.01, .layout = layout};
        request.seed = layout == BB_LAYOUT_PARQUET ? 0 : 5;
        bb_plan plan;
        bb_handle handle;
        bb_filter *wrapped, *created = insert_range(create(request), 0, 1000);
        assert_ok(bb_plan_filter(&request, &plan));
        assert_int_equal(plan.hash, bb_options_of(created).hash);
        void *bits = calloc(1, plan.size_bytes);
        assert_ok(bb_wrap(&plan.options, bits, plan.size_bytes, &handle, &wrapped));
        assert_same_bits(insert_range(wrapped, 0, 1000), created);
        bb_destroy(created);
        free(bits);
    }
}

TEST(shrinking_says_when_it_found_no_divisor) {
    static const struct {
        uint64_t blocks, left;
        bb_status status;
    } cases[] = {{10007, 10007, BB_ERROR_NO_DIVISOR},
                 {2 * 10007, 10007, BB_ERROR_NO_DIVISOR},
                 {8192, 32, BB_OK},
                 {31, 31, BB_OK}};
    for (size_t i = 0; i < LENGTH(cases); i++) {
        bb_filter *filter =
            insert_range(create((bb_options){.size_bytes = 64 * cases[i].blocks}), 0, 1000);
        assert_status(bb_shrink(filter, 0.01), cases[i].status);
        assert_int_equal(bb_size_bytes(filter), 64 * cases[i].left);
        assert_int_equal(count_range(filter, 0, 1000), 1000);
        bb_destroy(filter);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(filters_in_a_chain_need_seeds_of_their_own),
        cmocka_unit_test(parquet_shards_need_a_hash_of_their_own),
        cmocka_unit_test(a_negative_integer_is_one_key_at_both_widths),
        cmocka_unit_test(an_integer_is_found_in_filters_of_every_layout_and_seed),
        cmocka_unit_test(keys_that_cannot_be_read_are_never_ruled_out),
        cmocka_unit_test(an_option_from_a_later_release_is_refused),
        cmocka_unit_test(a_plan_can_be_wrapped),
        cmocka_unit_test(shrinking_says_when_it_found_no_divisor),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
