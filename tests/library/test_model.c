/* The false-positive model against values worked out independently for ideal hashing. */
#include "check.h"
#include "random.h"

enum { LAYOUTS = 5, KEYS = 64000000 };

TEST(rates_and_best_k_match_the_reference) {
    static const struct {
        uint64_t bits_per_key;
        double percent[LAYOUTS];
        unsigned k[LAYOUTS];
    } rows[] = {
        {6, {5.606, 5.774, 5.801, 9.934, 6.912}, {4, 4, 4, 8, 4}},
        {8, {2.158, 2.326, 2.531, 3.321, 3.354}, {6, 5, 4, 8, 4}},
        {10, {0.8194, 0.9665, 1.049, 1.265, 1.784}, {7, 6, 8, 8, 5}},
        {12, {0.3142, 0.4135, 0.4222, 0.5420, 1.035}, {8, 8, 8, 8, 5}},
        {16, {0.04587, 0.08439, 0.09089, 0.1316, 0.4052}, {11, 9, 8, 8, 6}},
        {20, {0.006714, 0.01978, 0.02596, 0.04200, 0.1894}, {14, 11, 8, 8, 7}},
        {24, {0.0009839, 0.005330, 0.007036, 0.01627, 0.09997}, {17, 12, 16, 8, 7}},
    };
    for (size_t row = 0; row < LENGTH(rows); row++) {
        for (unsigned i = 0; i < LAYOUTS; i++) {
            bb_options options = {.capacity = KEYS,
                                  .size_bytes = rows[row].bits_per_key * KEYS / 8,
                                  .layout = (bb_layout)(i + 1)};
            bb_plan plan;
            assert_ok(bb_plan_filter(&options, &plan));
            assert_int_equal(plan.k, rows[row].k[i]);
            assert_near(100 * plan.fpr, rows[row].percent[i], 0.005);
        }
    }
}

TEST(parquet_sizes_match_its_specification) {
    static const double bits_per_key[] = {6.0, 10.5, 16.9, 26.4, 41};
    for (size_t i = 0; i < LENGTH(bits_per_key); i++) {
        bb_options options = {
            .capacity = KEYS, .fpr = pow(0.1, (double)i + 1), .layout = BB_LAYOUT_PARQUET};
        bb_plan plan;
        assert_ok(bb_plan_filter(&options, &plan));
        assert_near(8 * (double)plan.size_bytes / (double)KEYS, bits_per_key[i], 0.01);
    }
}

TEST(the_rate_rises_with_the_load_from_zero_to_one) {
    EACH_LAYOUT(layout) {
        const unsigned k = layout == BB_LAYOUT_MULTILINE ? 24 : 8;
        double previous = bb_predict_fpr(layout, k, 4096, 0);
        assert_true(previous == 0);
        for (uint64_t keys = 1; keys < UINT64_C(1) << 62; keys *= 3) {
            double rate = bb_predict_fpr(layout, k, 4096, keys);
            assert_true(rate >= previous - 1e-9 && rate <= 1);
            previous = rate;
        }
        assert_near(previous, 1, 1e-9);
    }
}

/* Classic's addressing with a 25-bit word, where every word can be tried as a probe. */
static double passes_per_key_with_a_narrow_word(void) {
    enum { WORD_BITS = 25, MEMBERS = 2000, K = 35, BITS = 101000, MULTIPLIER = 0x1d765dd };
    static bool set[BITS];
    const uint64_t words = UINT64_C(1) << WORD_BITS;
    uint64_t state = 0, passed = 0;
    for (int key = 0; key < MEMBERS; key++) {
        uint64_t word = next_random(&state);
        for (int i = 0; i < K; i++) {
            word = word * MULTIPLIER % words;
            set[word * BITS >> WORD_BITS] = true;
        }
    }
    for (uint64_t probe = 0; probe < words; probe++) {
        int found = 0;
        for (uint64_t word = probe; found < K && set[word * BITS >> WORD_BITS]; found++) {
            word = word * MULTIPLIER % words;
        }
        passed += found == K;
    }
    return (double)passed / (double)MEMBERS;
}

TEST(a_half_full_classic_filter_has_three_times_the_floor_of_its_hash) {
    const uint64_t keys = 1000000000;
    double per_key = passes_per_key_with_a_narrow_word();
    assert_near(per_key, 3, 0.05);
    bb_options options = {.capacity = keys,
                          .size_bytes = keys * 1154 / 100,
                          .layout = BB_LAYOUT_CLASSIC,
                          .k = 64,
                          .hash = BB_HASH_STIRRED};
    bb_plan plan;
    assert_ok(bb_plan_filter(&options, &plan));
    assert_near(plan.fpr, per_key * (double)keys / 0x1p64, 0.05);
    /* The default hash's mix is no bijection, which adds one more. */
    assert_near(bb_predict_fpr(plan.layout, plan.k, plan.size_bytes, keys),
                4 * (double)keys / 0x1p64, 0.01);
}

TEST(an_impossible_filter_has_no_rate) {
    assert_true(isnan(bb_predict_fpr(BB_LAYOUT_SECTORIZED, 5, 4096, 100)));
    assert_true(isnan(bb_predict_fpr(BB_LAYOUT_BLOCKED, 8, 100, 100)));
    assert_true(isnan(bb_predict_fpr(BB_LAYOUT_AUTO, 8, 4096, 100)));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(rates_and_best_k_match_the_reference),
        cmocka_unit_test(parquet_sizes_match_its_specification),
        cmocka_unit_test(the_rate_rises_with_the_load_from_zero_to_one),
        cmocka_unit_test(a_half_full_classic_filter_has_three_times_the_floor_of_its_hash),
        cmocka_unit_test(an_impossible_filter_has_no_rate),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
