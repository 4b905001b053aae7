/* Layouts with several blocks a key: their model, their memory, and the default's choice. */
#include "check.h"

static const bb_layout layouts[] = {BB_LAYOUT_MULTILINE, BB_LAYOUT_WINDOW};

static bb_plan plan_of(bb_layout layout, uint64_t keys, double fpr) {
    bb_plan plan = {.size_bytes = UINT64_MAX};
    bb_plan_filter(&(bb_options){.capacity = keys, .fpr = fpr, .layout = layout}, &plan);
    return plan;
}

/* bb_estimate gives a filter's rate over every probe, so only the keys leave any noise. */
static void check_model(bb_layout layout, unsigned k, uint64_t size, double load) {
    const uint64_t keys = (uint64_t)(load * 8 * (double)size / k) + 1, filters = 20 + 600000 / size;
    double sum = 0, squares = 0;
    for (uint64_t seed = 0; seed < filters; seed++) {
        const bb_options options = {.size_bytes = size, .layout = layout, .k = k, .seed = seed};
        bb_filter *filter = insert_range(create(options), 0, keys);
        const double rate = bb_estimate(filter).fpr;
        sum += rate, squares += rate * rate;
        bb_destroy(filter);
    }
    const double mean = sum / (double)filters, model = bb_predict_fpr(layout, k, size, keys);
    const double noise = 4 * sqrt(fabs(squares / (double)filters - mean * mean) / (double)filters);
    if (model < mean - noise || (size >= 65536 && model > 1.1 * mean + noise)) {
        fail_with("%s, k = %u, %d keys in %d bytes: the model has %g, the filters %g +- %g",
                  bb_layout_name(layout), k, (int)keys, (int)size, model, mean, noise);
    }
}

TEST(the_model_is_never_optimistic_and_tight_for_large_filters) {
    const uint64_t sizes[] = {64, 128, 192, 512, 4096, 65536};
    const double loads[] = {0.45, 0.65, 1.5};
    for (size_t i = 0; i < LENGTH(layouts) * LENGTH(sizes) * LENGTH(loads); i++) {
        for (unsigned k = 16; k <= 32; k += 8) {
            check_model(layouts[i % 2], k, sizes[i / 2 % LENGTH(sizes)],
                        loads[i / 2 / LENGTH(sizes)]);
        }
    }
}

/* That estimate takes a key's rounds as independent. Counting shows whether they are. */
static void check_count(bb_layout layout, uint64_t keys, double fpr, unsigned filters, double hits,
                        unsigned shift) {
    const uint64_t probes = (uint64_t)(hits / fpr / filters);
    double passed = 0, expected = 0;
    for (unsigned seed = 0; seed < filters; seed++) {
        bb_filter *filter =
            create((bb_options){.capacity = keys, .fpr = fpr, .layout = layout, .seed = seed});
        run_range(filter, true, 0, keys, shift);
        passed += (double)run_range(filter, false, keys, probes, shift);
        expected += bb_estimate(filter).fpr * (double)probes;
        bb_destroy(filter);
    }
    if (fabs(passed - expected) > 4 * sqrt(expected) || passed > hits + 4 * sqrt(hits)) {
        fail_with("%s, %d keys << %u at %g: %g passed, not %g", bb_layout_name(layout), (int)keys,
                  shift, fpr, passed, expected);
    }
}

/* COUNT_LONGER=50 sharpens every count, and goes on to 1e-8. */
TEST(counted_rates_agree_on_consecutive_and_strided_keys) {
    const char *setting = getenv("COUNT_LONGER");
    const double longer = setting ? strtod(setting, nullptr) : 1;
    for (size_t i = 0; i < LENGTH(layouts); i++) {
        for (unsigned shift = 0; shift <= 24; shift += 8) {
            check_count(layouts[i], 20, 1e-4, 100, 300 * longer, shift);
            check_count(layouts[i], 100000, 2e-5, 2, 100 * longer, shift);
        }
        check_count(layouts[i], 500, 1e-6, 10, 30 * longer, 0);
        if (longer > 1) {
            check_count(layouts[i], 100000, 1e-8, 2, longer, 0);
            check_count(layouts[i], 100000, 1e-8, 2, longer, 16);
        }
    }
}

TEST(some_layout_is_within_a_tenth_of_classic_at_every_rate) {
    for (int step = 8; step <= 96; step++) {
        const double fpr = pow(10, -step / 8.0);
        uint64_t least = UINT64_MAX;
        EACH_LAYOUT(layout) {
            const uint64_t size = plan_of(layout, 1000000, fpr).size_bytes;
            least = layout != BB_LAYOUT_CLASSIC && size < least ? size : least;
        }
        assert_true((double)least <=
                    1.1 * (double)plan_of(BB_LAYOUT_CLASSIC, 1000000, fpr).size_bytes);
    }
}

TEST(the_default_goes_from_a_word_to_one_line_to_several) {
    for (int step = 1; step <= 96; step++) {
        const double fpr = pow(10, -step / 8.0);
        const bb_plan plan = plan_of(BB_LAYOUT_AUTO, 1000000, fpr);
        assert_true(plan.layout == BB_LAYOUT_REGISTER ? fpr > 0.1
                    : plan.layout == BB_LAYOUT_SECTORIZED
                        ? plan.k <= 8 && fpr > 5e-5
                        : plan.layout == BB_LAYOUT_MULTILINE && fpr < 2e-4);
        assert_true((double)plan.size_bytes <=
                    1.25 * (double)plan_of(BB_LAYOUT_CLASSIC, 1000000, fpr).size_bytes);
    }
    bb_plan plan; /* for release 0.1, which has no multiline */
    assert_ok(bb_plan_filter(
        &(bb_options){.capacity = 1000000, .fpr = 1e-9, .hash = BB_HASH_STIRRED}, &plan));
    assert_int_equal(plan.layout, BB_LAYOUT_CLASSIC);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_model_is_never_optimistic_and_tight_for_large_filters),
        cmocka_unit_test(counted_rates_agree_on_consecutive_and_strided_keys),
        cmocka_unit_test(some_layout_is_within_a_tenth_of_classic_at_every_rate),
        cmocka_unit_test(the_default_goes_from_a_word_to_one_line_to_several),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
