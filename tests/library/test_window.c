/* The window layout's model and estimate, against a simulation with ideal hashing. */
#include "check.h"
#include "random.h"

enum { WORDS = 8, WINDOW = 32 };

static void insert_at_random(uint8_t *bits, size_t size, uint64_t keys, uint64_t *state) {
    for (uint64_t key = 0; key < keys; key++) {
        uint64_t start = next_random(state) % (size - WINDOW + 1), pattern = next_random(state);
        for (size_t word = 0; word < WORDS; word++, pattern /= 32) {
            bits[start + 4 * word + pattern % 32 / 8] |= (uint8_t)(1U << pattern % 8);
        }
    }
}

/* Over every probe that there can be, so that only the keys leave any noise. */
static double exact_rate(const uint8_t *bits, size_t size) {
    double sum = 0;
    for (size_t start = 0; start + WINDOW <= size; start++) {
        double passes = 1;
        for (size_t i = 0; i < WORDS; i++) {
            uint32_t word;
            memcpy(&word, bits + start + 4 * i, sizeof word);
            passes *= __builtin_popcount(word) / 32.0;
        }
        sum += passes;
    }
    return sum / (double)(size - WINDOW + 1);
}

static void check_model(size_t size, uint64_t keys, size_t total_bytes, uint64_t *state) {
    uint8_t *bits = malloc(size);
    double filters = 0, sum = 0, squares = 0;
    for (size_t done = 0; done < total_bytes; done += size) {
        insert_at_random(memset(bits, 0, size), size, keys, state);
        double rate = exact_rate(bits, size);
        filters += 1, sum += rate, squares += rate * rate;
    }
    free(bits);
    double mean = sum / filters;
    double noise = 4 * sqrt(fabs(squares / filters - mean * mean) / filters);
    double model = bb_predict_fpr(BB_LAYOUT_WINDOW, WORDS, size, keys);
    if (!(model >= mean - noise && model <= 1.01 * mean + noise && noise < 0.1 * mean)) {
        fail_with("%zu bytes, %d keys: the model has %g, the simulation %g +- %g", size, (int)keys,
                  model, mean, noise);
    }
}

TEST(the_model_is_safe_and_tight) {
    const size_t sizes[] = {32, 64, 96, 128, 256, 1024, 16384};
    const unsigned bits_per_key[] = {2, 6, 10, 12, 20, 32};
    uint64_t state = 0;
    for (size_t i = 0; i < LENGTH(sizes); i++) {
        for (size_t j = 0; j < LENGTH(bits_per_key); j++) {
            check_model(sizes[i], 8 * sizes[i] / bits_per_key[j], 400000, &state);
        }
    }
}

TEST(the_estimate_covers_every_window_and_counts_the_keys) {
    const size_t sizes[] = {32, 64, 96, 16384, 16416, 50016};
    uint64_t state = 0;
    for (size_t i = 0; i < LENGTH(sizes); i++) {
        size_t size = sizes[i], keys = size / 2, filters = 1 + 50000 / size;
        uint8_t *bits = malloc(size);
        double counted = 0;
        for (size_t round = 0; round < filters; round++) {
            insert_at_random(memset(bits, 0, size), size, keys, &state);
            bb_options options = {.layout = BB_LAYOUT_WINDOW, .k = WORDS, .hash = BB_HASH_STIRRED};
            bb_filter *filter;
            assert_ok(bb_create_from_bits(&options, bits, size, &filter));
            bb_stats stats = bb_estimate(filter);
            assert_near(stats.fpr, exact_rate(bits, size), 1e-9);
            counted += stats.keys;
            bb_destroy(filter);
        }
        assert_near(counted / (double)filters, (double)keys, 0.01);
        free(bits);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_model_is_safe_and_tight),
        cmocka_unit_test(the_estimate_covers_every_window_and_counts_the_keys),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
