/* Builders, and the ribbons that only they make. */
#include "check.h"
#include "key_shapes.h"
#include "random.h"

enum { MOST_KEYS = 300000 };
static uint64_t keys[2 * MOST_KEYS];
static uint8_t bitmap[2 * MOST_KEYS / 8];

/* Adds the keys in uneven parts. */
static bb_filter *build(bb_options options, const uint64_t *from, size_t count) {
    bb_builder *builder;
    bb_filter *filter;
    assert_ok(bb_builder_create(&options, &builder));
    for (size_t done = 0, part = 1; done < count; done += part, part *= 3) {
        assert_ok(bb_builder_add(
            builder, bb_keys_u64(from + done, part < count - done ? part : count - done)));
    }
    assert_ok(bb_builder_finish(builder, &filter));
    bb_builder_destroy(builder);
    assert_int_equal(bb_may_contain_u64_batch(filter, from, count, bitmap), count);
    return filter;
}

static void shape_keys(unsigned shape, uint64_t first, size_t count) {
    for (size_t i = 0; i < count; i++) {
        keys[i] = shaped_key(shape, first + i);
    }
}

static uint64_t planned_size(bb_options options, uint64_t count) {
    bb_plan plan;
    options.capacity = count;
    assert_ok(bb_plan_filter(&options, &plan));
    return plan.size_bytes;
}

TEST(every_layout_meets_its_rate_in_about_its_planned_size) {
    uint64_t state = 0;
    for (bb_layout layout = 0; layout == 0 || bb_layout_name(layout); layout++) {
        for (unsigned i = 0; i < 40; i++) {
            const size_t count =
                i < 3 ? i : (size_t)pow(10, (double)(next_random(&state) % 470) / 100);
            const bb_options options = {
                .fpr = pow(10, -0.4 - (double)(next_random(&state) % 300) / 100), .layout = layout};
            shape_keys(i % KEY_SHAPES, i, count);
            bb_filter *filter = build(options, keys, count);
            assert_true(bb_estimate(filter).fpr <= options.fpr);
            assert_true(count < 5000 || (double)bb_size_bytes(filter) <
                                            1.06 * (double)planned_size(options, count));
            assert_true(layout == BB_LAYOUT_PARQUET ||
                        bb_options_of(filter).stated_fpr == (float)options.fpr);
            bb_destroy(filter);
        }
    }
}

TEST(order_and_repeats_change_no_bit) {
    static const size_t counts[] = {1, 700, 9000, MOST_KEYS};
    static const bb_options requests[] = {{.fpr = 0.004, .layout = BB_LAYOUT_RIBBON},
                                          {.fpr = 1e-5, .layout = BB_LAYOUT_RIBBON, .seed = 3},
                                          {.fpr = 0.01}};
    uint64_t state = 0;
    for (size_t i = 0; i < LENGTH(counts) * LENGTH(requests); i++) {
        const size_t count = counts[i % LENGTH(counts)];
        bb_options options = requests[i / LENGTH(counts)];
        shape_keys(0, 0, count);
        bb_filter *once = build(options, keys, count);
        for (size_t j = count; j < 2 * count; j++) { /* half of the repeats are of one key */
            const size_t other = next_random(&state) % j;
            const uint64_t repeat = shaped_key(0, j % 2 ? 0 : next_random(&state) % count);
            keys[j] = keys[other];
            keys[other] = repeat;
        }
        for (unsigned backend = 0; (options.backend = bb_backend_name(backend)); backend++) {
            bb_filter *again = build(options, keys, 2 * count);
            assert_same_bits(once, again);
            bb_destroy(again);
        }
        bb_destroy(once);
    }
}

TEST(a_builder_goes_on_after_finishing) {
    const bb_options options = {.capacity = 10, .fpr = 0.001, .layout = BB_LAYOUT_RIBBON};
    bb_builder *builder;
    bb_filter *first, *second;
    shape_keys(0, 0, 20000);
    assert_ok(bb_builder_create(&options, &builder));
    assert_ok(bb_builder_add(builder, bb_keys_u64(keys, 15000)));
    assert_ok(bb_builder_finish(builder, &first));
    assert_ok(bb_builder_add(builder, bb_keys_u64(keys + 10000, 10000)));
    assert_ok(bb_builder_finish(builder, &second));
    bb_filter *direct = build(options, keys, 20000);
    assert_same_bits(second, direct);
    assert_true(bb_estimate(first).keys == 15000 && bb_estimate(second).keys == 20000);
    bb_destroy(first), bb_destroy(second), bb_destroy(direct);
    bb_builder_destroy(builder);
}

TEST(thousands_of_ribbons_each_keep_their_promise) {
    static const double rates[] = {0.5, 0.3, 0.1, 0.0625, 0.01, 0.004, 0.001, 1e-6, 1e-9};
    constexpr unsigned PROBES = 2000;
    uint64_t state = 0;
    double passed = 0, expected = 0;
    for (unsigned i = 0; i < 3000; i++) {
        const size_t count =
            (size_t)pow(10, (double)(next_random(&state) % (i % 50 ? 330 : 500)) / 100);
        const bb_options options = {
            .fpr = rates[i % LENGTH(rates)], .layout = BB_LAYOUT_RIBBON, .seed = i};
        shape_keys(i % KEY_SHAPES, 0, count + PROBES);
        bb_filter *ribbon = build(options, keys, count);
        const double rate = bb_estimate(ribbon).fpr;
        const double found = (double)bb_may_contain_u64_batch(ribbon, keys + count, PROBES, bitmap);
        assert_true(rate <= options.fpr);
        assert_true(found <= PROBES * rate + 5 * sqrt(PROBES * rate) + 3);
        passed += found, expected += PROBES * rate;
        bb_destroy(ribbon);
    }
    assert_near(passed, expected, 0.01);
}

/* At these counts, a small ribbon's rate rises and falls again as k grows. */
TEST(no_count_of_keys_leaves_a_rate_out_of_reach) {
    static const size_t counts[] = {93, 124, 147, 186};
    shape_keys(0, 0, 186);
    for (size_t i = 0; i < LENGTH(counts); i++) {
        for (unsigned step = 0; step <= 180; step++) {
            const bb_options options = {.fpr = pow(10, -0.3 - step / 20.0),
                                        .layout = BB_LAYOUT_RIBBON};
            bb_filter *ribbon = build(options, keys, counts[i]);
            assert_true(bb_estimate(ribbon).fpr <= options.fpr);
            bb_destroy(ribbon);
        }
    }
}

TEST(no_k_gives_a_smaller_ribbon_than_the_one_planned) {
    static const double rates[] = {0.1, 0.01, 0.001, 1e-6, 1e-9};
    for (size_t i = 0; i < LENGTH(rates); i++) {
        for (uint64_t count = 1; count < 20000; count += count / 3 + 1) {
            bb_options options = {.capacity = count, .fpr = rates[i], .layout = BB_LAYOUT_RIBBON};
            const uint64_t size = planned_size(options, count);
            for (options.k = 1; options.k <= BB_MAX_K; options.k++) {
                bb_plan plan;
                assert_true(bb_plan_filter(&options, &plan) != BB_OK || plan.size_bytes >= size);
            }
        }
    }
}

/* A few keys can take nearly all the rows without crowding any stretch of them. */
TEST(a_small_ribbon_of_a_given_size_has_about_its_planned_rate) {
    shape_keys(0, 0, 130);
    for (size_t count = 50; count <= 130; count += 2) {
        bb_options options = {
            .capacity = count, .size_bytes = 32 + 4 * count, .layout = BB_LAYOUT_RIBBON};
        bb_plan plan;
        assert_ok(bb_plan_filter(&options, &plan));
        assert_true(plan.fpr < 1e-7);
        unsigned near = 0;
        for (options.seed = 0; options.seed < 20; options.seed++) {
            bb_filter *ribbon = build(options, keys, count);
            near += bb_estimate(ribbon).fpr < 8 * plan.fpr;
            bb_destroy(ribbon);
        }
        assert_true(near >= 10);
    }
}

/* The estimate is what the promise rests on, so it must also see a ribbon that is bad. */
TEST(a_crowded_ribbon_has_the_rate_that_is_estimated) {
    constexpr unsigned COUNT = 50000;
    constexpr unsigned PROBES = 2000000;
    shape_keys(0, 0, COUNT);
    for (unsigned k = 5; k <= 17; k += 3) {
        bb_filter *ribbon = build((bb_options){.size_bytes = COUNT * 1025 / 8000 * k + 32,
                                               .k = k,
                                               .layout = BB_LAYOUT_RIBBON},
                                  keys, COUNT);
        const double rate = bb_estimate(ribbon).fpr;
        assert_true(rate > ldexp(2, -(int)k));
        assert_near((double)count_range(ribbon, UINT64_C(1) << 50, PROBES), rate * PROBES,
                    4 / sqrt(rate * PROBES));
        bb_destroy(ribbon);
    }
}

TEST(a_ribbon_is_a_quarter_smaller) {
    static const double rates[] = {0.01, 0.004, 0.001, 1e-6}, most_bits[] = {7.7, 8.9, 11.4, 23.5};
    shape_keys(0, 0, MOST_KEYS);
    for (size_t i = 0; i < LENGTH(rates); i++) {
        for (size_t count = 10000; count <= MOST_KEYS; count *= 5) {
            bb_filter *ribbon =
                build((bb_options){.fpr = rates[i], .layout = BB_LAYOUT_RIBBON}, keys, count);
            assert_true(8 * (double)bb_size_bytes(ribbon) <= most_bits[i] * (double)count);
            bb_destroy(ribbon);
        }
    }
}

TEST(a_ribbon_is_an_ordinary_read_only_filter) {
    const bb_options options = {.fpr = 0.001, .layout = BB_LAYOUT_RIBBON};
    shape_keys(0, 0, 1000);
    bb_filter *ribbon = build(options, keys, 1000), *copy, *wrapped, *created;
    const bb_options own = bb_options_of(ribbon);
    bb_handle handle;
    bool was_new;
    assert_ok(bb_copy(ribbon, &copy));
    assert_ok(bb_wrap(&own, (void *)bb_data(ribbon), bb_size_bytes(ribbon), &handle, &wrapped));
    bb_filter *const all[] = {ribbon, copy, wrapped};
    assert_int_equal(bb_may_contain_each_u64((const bb_filter *const *)all, 3, keys[7], bitmap), 3);
    for (size_t i = 0; i < LENGTH(all); i++) {
        const bb_status refusals[] = {bb_insert(all[i], "a", 1),
                                      bb_insert_u64_batch(all[i], keys, 3),
                                      bb_insert_u64_batch(all[i], keys, 300),
                                      bb_insert_new_u64(all[i], 1, &was_new),
                                      bb_insert_shard(all[i], bb_keys_u64(keys, 9), 0, 2),
                                      bb_merge(all[i], ribbon),
                                      bb_intersect(all[i], ribbon),
                                      bb_shrink(all[i], 0.5),
                                      bb_clear(all[i]),
                                      bb_set_concurrent(all[i], true)};
        for (size_t j = 0; j < LENGTH(refusals); j++) {
            assert_status(refusals[j], BB_ERROR_READ_ONLY);
        }
    }
    assert_status(bb_create(&own, &created), BB_ERROR_UNSUPPORTED);
    assert_status(bb_wrap(&own, keys, 64, &handle, &wrapped), BB_ERROR_BUFFER);
    bb_destroy(ribbon), bb_destroy(copy);
}

TEST(bad_requests_are_refused_before_any_key) {
    static const struct {
        bb_options options;
        bb_status status;
    } cases[] = {
        {{.capacity = 5}, BB_ERROR_NO_SIZE},
        {{.fpr = 1}, BB_ERROR_RATE},
        {{.fpr = 2, .size_bytes = 64}, BB_ERROR_RATE},
        {{.fpr = 0.1, .layout = BB_LAYOUT_SECTORIZED, .k = 5}, BB_ERROR_K},
        {{.fpr = 0.1, .backend = "sse9"}, BB_ERROR_BACKEND},
        {{.fpr = 0.1, .capacity = UINT64_MAX}, BB_ERROR_MEMORY},
        {{.fpr = 0.1, .layout = BB_LAYOUT_RIBBON, .concurrent = true}, BB_ERROR_UNSUPPORTED},
        {{.fpr = 0.1, .layout = BB_LAYOUT_RIBBON, .foldable = true}, BB_ERROR_UNSUPPORTED},
        {{.fpr = 0.1, .layout = BB_LAYOUT_RIBBON, .hash = BB_HASH_STIRRED}, BB_ERROR_HASH},
        {{.fpr = 0.001, .layout = BB_LAYOUT_RIBBON, .k = 8}, BB_ERROR_UNREACHABLE}};
    for (size_t i = 0; i < LENGTH(cases); i++) {
        bb_builder *builder = (bb_builder *)keys;
        assert_status(bb_builder_create(&cases[i].options, &builder), cases[i].status);
        assert_null(builder);
    }
}

TEST(a_size_that_is_too_small_is_refused_at_the_end) {
    static const bb_options requests[] = {{.size_bytes = 4096, .fpr = 0.01},
                                          {.size_bytes = 4096, .layout = BB_LAYOUT_RIBBON}};
    shape_keys(0, 0, 40000);
    for (size_t i = 0; i < LENGTH(requests); i++) {
        bb_builder *builder;
        bb_filter *filter;
        assert_ok(bb_builder_create(&requests[i], &builder));
        assert_ok(bb_builder_add(builder, bb_keys_u64(keys, 40000)));
        assert_status(bb_builder_finish(builder, &filter), BB_ERROR_UNREACHABLE);
        assert_null(filter);
        bb_builder_destroy(builder);
    }
}

/* The k that is best on average leaves so few spare rows that some builds miss the rate. */
TEST(a_ribbon_with_room_to_spare_is_never_refused) {
    static const double rates[] = {0.1, 0.01, 0.001, 1e-6};
    shape_keys(0, 0, 10000);
    for (unsigned i = 0; i < 240; i++) {
        const size_t count = (size_t[]){100, 1000, 10000}[i % 3];
        bb_options options = {
            .fpr = rates[i % LENGTH(rates)], .layout = BB_LAYOUT_RIBBON, .seed = i};
        options.size_bytes = planned_size(options, count) * (12 + i % 5) / 80 * 8;
        bb_filter *ribbon = build(options, keys, count);
        assert_int_equal(bb_size_bytes(ribbon), options.size_bytes);
        assert_true(bb_estimate(ribbon).fpr <= options.fpr);
        bb_destroy(ribbon);
    }
}

/* Under the first salt, these keys overfill half of the rows, and their equations run into rows
 * that are already worked out. */
TEST(keys_that_were_chosen_to_crowd_are_never_lost) {
    bb_filter *two_lines = create((bb_options){.size_bytes = 128}), *ribbon;
    for (uint64_t key = 0, count = 0; count < MOST_KEYS; key++) {
        assert_ok(bb_clear(two_lines));
        assert_ok(bb_insert_u64(two_lines, key));
        keys[count] = key;
        count += *(const uint64_t *)bb_data(two_lines) != 0;
    }
    bb_destroy(two_lines);
    const bb_options sized = {.size_bytes = 64 * 6000, .k = 8, .layout = BB_LAYOUT_RIBBON};
    bb_builder *builder;
    assert_ok(bb_builder_create(&sized, &builder));
    assert_ok(bb_builder_add(builder, bb_keys_u64(keys, MOST_KEYS)));
    assert_status(bb_builder_finish(builder, &ribbon), BB_ERROR_UNREACHABLE);
    bb_builder_destroy(builder);

    ribbon = build((bb_options){.fpr = 0.01, .layout = BB_LAYOUT_RIBBON}, keys, MOST_KEYS);
    assert_true(bb_estimate(ribbon).fpr <= 0.01 && bb_size_bytes(ribbon) < MOST_KEYS);
    bb_destroy(ribbon);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_layout_meets_its_rate_in_about_its_planned_size),
        cmocka_unit_test(order_and_repeats_change_no_bit),
        cmocka_unit_test(a_builder_goes_on_after_finishing),
        cmocka_unit_test(thousands_of_ribbons_each_keep_their_promise),
        cmocka_unit_test(no_count_of_keys_leaves_a_rate_out_of_reach),
        cmocka_unit_test(no_k_gives_a_smaller_ribbon_than_the_one_planned),
        cmocka_unit_test(a_small_ribbon_of_a_given_size_has_about_its_planned_rate),
        cmocka_unit_test(a_crowded_ribbon_has_the_rate_that_is_estimated),
        cmocka_unit_test(a_ribbon_is_a_quarter_smaller),
        cmocka_unit_test(a_ribbon_is_an_ordinary_read_only_filter),
        cmocka_unit_test(bad_requests_are_refused_before_any_key),
        cmocka_unit_test(a_size_that_is_too_small_is_refused_at_the_end),
        cmocka_unit_test(a_ribbon_with_room_to_spare_is_never_refused),
        cmocka_unit_test(keys_that_were_chosen_to_crowd_are_never_lost),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
