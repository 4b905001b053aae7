/* Filters beyond 32-bit addresses. Few pages are touched, so little memory is needed. */
#include "check.h"
#include "reference.h"

enum { KEYS = 2000, PARTS = 16 };

static void check_spread(bb_options options) {
    bb_filter *batched = insert_range(create(options), 0, KEYS), *singly = create(options);
    options = bb_options_of(batched);
    const uint8_t *bits[] = {bb_data(batched), bb_data(singly)};
    unsigned in_part[PARTS] = {0};
    for (uint64_t key = 0; key < KEYS; key++) {
        assert_ok(bb_insert_u64(singly, key));
        assert_true(bb_may_contain_u64(batched, key));
        uint64_t at[BB_MAX_K];
        reference_positions(&options, reference_hash_u64(&options, key), at);
        for (unsigned i = 0; i < options.k; i++) {
            assert_true((bits[0][at[i] / 8] & bits[1][at[i] / 8]) >> at[i] % 8 & 1);
        }
        in_part[at[0] / 8 * PARTS / options.size_bytes]++;
    }
    assert_int_equal(count_range(singly, 0, 2 * (uint64_t)KEYS), KEYS);
    for (size_t i = 0; i < PARTS; i++) {
        assert_near(in_part[i], (double)KEYS / (double)PARTS, 0.35);
    }
    bb_destroy(batched), bb_destroy(singly);
}

TEST(bits_spread_over_more_than_32_bits_of_address) {
    const uint64_t sizes[] = {UINT64_C(700) << 20, (UINT64_C(5) << 30) + 192};
    for (unsigned backend = 0; bb_backend_name(backend); backend++) {
        EACH_LAYOUT(layout) {
            for (size_t i = 0; i < (layout == BB_LAYOUT_PARQUET ? 1 : LENGTH(sizes)); i++) {
                check_spread((bb_options){.size_bytes = sizes[i],
                                          .layout = layout,
                                          .small_pages = true,
                                          .backend = bb_backend_name(backend)});
            }
        }
    }
}

/* A filter of this size sends shorter batches through the pipeline than any other does. */
static void check_short_batches(bb_filter *filter) {
    enum { LONGEST = 24 };
    for (size_t count = 1; count <= LONGEST; count++) {
        uint64_t keys[2 * LONGEST];
        for (size_t i = 0; i < LENGTH(keys); i++) {
            keys[i] = 1000 * count + i;
        }
        assert_ok(bb_insert_u64_batch(filter, keys, count));
        for (size_t i = 0; i < LENGTH(keys); i++) {
            assert_int_equal(bb_may_contain_u64(filter, keys[i]), i < count);
        }
        const size_t held = count - count / 2;
        uint32_t present = 0, added = 0;
        assert_int_equal(
            bb_may_contain_u64_batch(filter, keys + count / 2, count, (uint8_t *)&present), held);
        assert_int_equal(present, (1U << held) - 1);
        assert_ok(bb_insert_new_batch(filter, bb_keys_u64(keys + count / 2, count),
                                      (uint8_t *)&added, nullptr));
        assert_int_equal(added, ((1U << count) - 1) ^ present);
    }
}

TEST(short_batches_agree_with_single_calls_beyond_the_caches) {
    for (unsigned backend = 0; bb_backend_name(backend); backend++) {
        EACH_LAYOUT(layout) {
            bb_filter *filter = create((bb_options){.size_bytes = 64 << 20,
                                                    .layout = layout,
                                                    .small_pages = true,
                                                    .backend = bb_backend_name(backend)});
            check_short_batches(filter);
            bb_destroy(filter);
        }
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(bits_spread_over_more_than_32_bits_of_address),
        cmocka_unit_test(short_batches_agree_with_single_calls_beyond_the_caches)};
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
