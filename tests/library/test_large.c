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

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(bits_spread_over_more_than_32_bits_of_address)};
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
