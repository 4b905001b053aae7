/* The default hash must give the model's rate on structured integers, in filters of any size. */
#include "check.h"
#include "key_shapes.h"

enum { LARGE = 1 << 18, MIDDLING = 1 << 14, ALL_KEYS = 4 * LARGE, SPACING = 4 };

/* Members, and absent keys that lie beyond them or between them. */
static uint64_t in_order[ALL_KEYS], spaced[LARGE], between[ALL_KEYS - LARGE];
static uint8_t bitmap[ALL_KEYS / 8];

static void make_keys(unsigned shape) {
    for (uint64_t i = 0; i < ALL_KEYS; i++) {
        in_order[i] = shaped_key(shape, i);
        *(i % SPACING ? &between[i - 1 - i / SPACING] : &spaced[i / SPACING]) = in_order[i];
    }
}

typedef struct {
    size_t members, probes;
    unsigned filters; /* each with its own seed, the default first */
} trial;

static void check_rate(unsigned shape, bb_layout layout, uint64_t bits_per_key, trial t,
                       bool interleaved) {
    bb_options options = {
        .capacity = t.members, .size_bytes = (t.members * bits_per_key + 7) / 8, .layout = layout};
    bb_plan plan;
    assert_ok(bb_plan_filter(&options, &plan));
    const uint64_t *members = interleaved ? spaced : in_order;
    const uint64_t *absent = interleaved ? between : in_order + t.members;
    double passed = 0, squares = 0;
    for (options.seed = 0; options.seed < t.filters; options.seed++) {
        bb_filter *filter = create(options);
        assert_ok(bb_insert_u64_batch(filter, members, t.members));
        assert_int_equal(bb_may_contain_u64_batch(filter, members, t.members, bitmap), t.members);
        double count = (double)bb_may_contain_u64_batch(filter, absent, t.probes, bitmap);
        passed += count;
        squares += count * count;
        bb_destroy(filter);
    }
    /* Counting noise, and the spread between filters: seen, or for one filter, by its size. */
    double expected = plan.fpr * (double)t.probes * t.filters;
    double spread = t.filters > 1 ? fmin(squares - passed * passed / t.filters, 2 * expected)
                                  : 9 * expected * expected / (double)t.members;
    if (fabs(passed - expected) > 5 * sqrt(expected + spread) + 2) {
        fail_with("shape %u%s, %zu keys in %s at %d bits: %.0f false positives, expected %.1f",
                  shape, interleaved ? " (between)" : "", t.members, bb_layout_name(layout),
                  (int)bits_per_key, passed, expected);
    }
}

TEST(structured_keys_get_the_models_rate) {
    static const trial trials[] = {{1, 100, 40},
                                   {3, 200, 40},
                                   {10, 500, 40},
                                   {42, 500, 200},
                                   {170, 1000, 100},
                                   {1000, 3000, 30},
                                   {MIDDLING, 8 * MIDDLING, 1},
                                   {LARGE, ALL_KEYS - LARGE, 1}};
    /* Parquet has its own hash. Each shape gets the default layout, and the others in turn. */
    static const bb_layout others[] = {BB_LAYOUT_WINDOW, BB_LAYOUT_CLASSIC, BB_LAYOUT_BLOCKED,
                                       BB_LAYOUT_REGISTER};
    for (unsigned shape = 0; shape < KEY_SHAPES; shape++) {
        make_keys(shape);
        for (unsigned i = 0; i < 2 * LENGTH(trials); i++) {
            check_rate(shape, BB_LAYOUT_SECTORIZED, 12, trials[i / 2], i % 2);
            check_rate(shape, others[(shape + i) % LENGTH(others)], shape % 3 ? 12 : 24,
                       trials[i / 2], i % 2);
        }
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(structured_keys_get_the_models_rate)};
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
