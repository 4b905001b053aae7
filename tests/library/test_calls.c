/* One key in many filters, which forms are the same key, and batches that are refused. */
#include "check.h"

enum { FILTERS = 75, KEYS = 300 };

TEST(each_filter_answers_as_it_would_alone) {
    bb_filter *filters[FILTERS];
    for (unsigned i = 0; i < FILTERS; i++) {
        static const bb_layout layouts[] = {BB_LAYOUT_CLASSIC, BB_LAYOUT_BLOCKED, BB_LAYOUT_WINDOW,
                                            BB_LAYOUT_REGISTER, BB_LAYOUT_SECTORIZED};
        filters[i] = create((bb_options){.capacity = 10 + i,
                                         .size_bytes = 64 + 8 * i,
                                         .layout = layouts[i % LENGTH(layouts)],
                                         .seed = 9,
                                         .hash = i % 2 ? BB_HASH_STIRRED : BB_HASH_FOLDED});
        for (unsigned key = i % 7; key < KEYS; key += 7) {
            assert_ok(bb_insert(filters[i], &key, sizeof key));
        }
    }
    for (unsigned key = 0; key < KEYS; key++) {
        const size_t count = key % (FILTERS + 1);
        uint8_t bitmap[FILTERS / 8 + 2], expected[sizeof bitmap];
        memset(bitmap, 0xff, sizeof bitmap);
        memset(expected, 0xff, sizeof expected);
        memset(expected, 0, (count + 7) / 8);
        size_t ones = 0;
        for (size_t i = 0; i < count; i++) {
            unsigned answer = bb_may_contain(filters[i], &key, sizeof key);
            expected[i / 8] |= (uint8_t)(answer << i % 8);
            ones += answer;
        }
        uint64_t hash = bb_hash_for(&(bb_options){.seed = 9}, &key, sizeof key);
        assert_int_equal(
            bb_may_contain_each((const bb_filter *const *)filters, count, hash, bitmap), ones);
        assert_memory_equal(bitmap, expected, sizeof bitmap);
    }
    for (size_t i = 0; i < FILTERS; i++) {
        bb_destroy(filters[i]);
    }
}

TEST(a_filter_that_hashes_strings_otherwise_says_yes) {
    const bb_filter *empty[] = {create((bb_options){.size_bytes = 64}),
                                create((bb_options){.size_bytes = 64, .seed = 1}),
                                create((bb_options){.size_bytes = 64, .layout = BB_LAYOUT_PARQUET}),
                                create((bb_options){.size_bytes = 128})};
    uint8_t bitmap;
    assert_int_equal(bb_may_contain_each(empty, 4, bb_hash(empty[0], "a", 1), &bitmap), 2);
    assert_int_equal(bitmap, 6);
    for (size_t i = 0; i < LENGTH(empty); i++) {
        bb_destroy(empty[i]);
    }
}

TEST(options_hash_as_their_filter_does) {
    const bb_options requests[] = {{.size_bytes = 64},
                                   {.size_bytes = 64, .seed = 3, .hash = BB_HASH_STIRRED},
                                   {.size_bytes = 64, .layout = BB_LAYOUT_PARQUET},
                                   {.size_bytes = 64, .hash = BB_HASH_PARQUET},
                                   {.size_bytes = 64, .arrow_sizes = true}};
    const char text[] = "a key that is longer than sixteen bytes";
    for (size_t i = 0; i < LENGTH(requests); i++) {
        bb_filter *filter = create(requests[i]);
        for (size_t len = 0; len < sizeof text; len++) {
            assert_int_equal(bb_hash_for(&requests[i], text, len), bb_hash(filter, text, len));
        }
        bb_destroy(filter);
    }
}

TEST(only_parquet_takes_an_integer_for_its_bytes) {
    const uint64_t wide = 7;
    const uint32_t narrow = 7;
    EACH_LAYOUT(layout) {
        bb_filter *filter = create((bb_options){.size_bytes = 4096, .layout = layout});
        uint8_t bitmap;
        bool parquet = layout == BB_LAYOUT_PARQUET;
        assert_ok(bb_insert_u64(filter, wide));
        assert_int_equal(bb_may_contain(filter, &wide, sizeof wide), parquet);
        assert_int_equal(bb_may_contain_batch(filter, bb_keys_u32(&narrow, 1), &bitmap), !parquet);
        bb_destroy(filter);
    }
}

TEST(bad_batches_are_refused_and_change_nothing) {
    bb_filter *filter = create((bb_options){.size_bytes = 64});
    const uint32_t key = 1;
    uint32_t row;
    size_t count;
    const bb_keys good = bb_keys_u32(&key, 1);
    const bb_status attempts[] = {
        bb_insert_batch(nullptr, good),
        bb_insert_batch(filter, bb_keys_u32(nullptr, 1)),
        bb_insert_batch(filter, bb_keys_of((bb_key_type)99, &key, nullptr, 0, 1)),
        bb_insert_u64_batch(filter, nullptr, 1),
        bb_insert_batch(filter, bb_keys_arrow((const int32_t[]){0, 0, 5}, nullptr, 2)),
        bb_insert_batch(filter, bb_keys_arrow_large((const int64_t[]){0, 5}, nullptr, 1)),
        bb_insert_new_batch(filter, good, nullptr, nullptr),
        bb_insert_shard(filter, good, 2, 2),
        bb_select_batch_u32(filter, good, nullptr, &count),
        bb_select_batch_u32(filter, good, &row, nullptr),
        bb_select_batch_u32(filter, bb_keys_u32(&key, (UINT64_C(1) << 32) + 1), &row, &count)};
    for (size_t i = 0; i < LENGTH(attempts); i++) {
        assert_status(attempts[i], BB_ERROR_ARGUMENT);
    }
    assert_true(bb_estimate(filter).fill == 0);
    bb_destroy(filter);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_filter_answers_as_it_would_alone),
        cmocka_unit_test(a_filter_that_hashes_strings_otherwise_says_yes),
        cmocka_unit_test(options_hash_as_their_filter_does),
        cmocka_unit_test(only_parquet_takes_an_integer_for_its_bytes),
        cmocka_unit_test(bad_batches_are_refused_and_change_nothing),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
