/* Binary fuse and cuckoo filters: against their papers, at every small size, and on hard keys. */
#include "check.h"
#include "measure/accuracy.h"

#include <math.h>

static const char *const rivals[] = {"fuse8", "fuse16", "cuckoo8", "cuckoo12", "cuckoo16"};

static record planned(const subject *s, uint64_t keys, int shape) {
    record r = usual_record();
    r.at.keys = shape;
    r.at.capacity = keys;
    r.at.size_bytes = 64;
    assert_null(plan_point(s, &r));
    return r;
}

static record measured(const subject *s, uint64_t keys, int shape, uint64_t probes) {
    record r = planned(s, keys, shape);
    const key_source source = {&r.at, nullptr, keys, keys};
    instance in;
    assert_true(instance_open(&in, &r.at, source.seed, false));
    fill_instances(&in, 1, &source);
    assert_true(check_members(&in, &r.at, &source));
    assert_true(measure_rate(&in, &source, probes, &r));
    instance_close(&in);
    return r;
}

/* A fuse filter has the rate 2^-f in 1.125 f bits a key. A cuckoo filter that is 94% full compares
 * with 7.5 fingerprints of f bits, and takes f / 0.94 bits a key. */
TEST(rates_and_sizes_are_the_papers) {
    const struct {
        double bits_per_key, fpr;
    } papers[] = {
        {9, 1 / 256.0}, {18, 1 / 65536.0}, {8.51, 0.0291}, {12.77, 0.00184}, {17.02, 0.000115}};
    for (size_t i = 0; i < LENGTH(rivals); i++) {
        record r = measured(find_subject(rivals[i], 0), 1100000, KEYS_RANDOM, 1 << 23);
        assert_true(fabs(r.real_bits_per_key / papers[i].bits_per_key - 1) < 0.01);
        assert_true(fabs(r.fpr_model / papers[i].fpr - 1) < 0.01);
        assert_true(r.fpr.low < 1.05 * papers[i].fpr && r.fpr.high > 0.95 * papers[i].fpr);
        assert_int_equal(r.build_peak_bytes > 2 * (double)r.real_bytes,
                         r.at.updates == UPDATES_STATIC);
    }
}

TEST(every_build_holds_any_number_of_keys_of_any_shape) {
    const int shapes[] = {KEYS_RANDOM, KEYS_HASHES, KEYS_STRIDES, KEYS_STRINGS, KEYS_DOUBLES};
    for (size_t i = 0; i < LENGTH(rivals); i++) {
        const subject *s;
        for (size_t build = 0; (s = find_subject(rivals[i], build)); build++) {
            for (uint64_t keys = 1; keys < 20000; keys += 1 + keys / 8) {
                measured(s, keys, shapes[(keys + build) % LENGTH(shapes)], 64);
            }
        }
    }
}

/* The paper's shapes fail most attempts just after they double a segment's length, and are at their
 * most crowded just before they add a segment. */
TEST(a_fuse_filter_builds_at_the_most_crowded_counts) {
    const subject *s = find_subject("fuse8", 0);
    for (uint64_t keys = 1; keys < 50000; keys++) {
        if (planned(s, keys, KEYS_RANDOM).real_bytes <
            planned(s, keys + 1, KEYS_RANDOM).real_bytes) {
            measured(s, keys, KEYS_RANDOM, 64);
        }
    }
    for (uint64_t keys = 11480; keys <= 11521; keys++) {
        measured(s, keys, KEYS_RANDOM, 64);
    }
}

/* In a filter that is prefetched and in one that is not, around the length of a chunk. */
TEST(a_batch_of_any_length_answers_as_single_calls_do) {
    const uint64_t sizes[] = {1000, 2200000};
    for (size_t i = 0; i < LENGTH(rivals) * LENGTH(sizes); i++) {
        record r = planned(find_subject(rivals[i / 2], 0), sizes[i % 2], KEYS_RANDOM);
        const key_source source = {&r.at, nullptr, 0, r.at.capacity};
        instance in;
        assert_true(instance_open(&in, &r.at, 0, false));
        fill_instances(&in, 1, &source);
        stream probes = {0};
        stream_probes(&probes, &source, 0.5, PROBES_UNIFORM, 1000);
        request asked = {probes.keys, .access = ACCESS_SINGLE};
        size_t expected = run_subject(in.subject, ACTION_LOOKUP, in.handles, &asked);
        asked.access = ACCESS_BATCH;
        for (asked.batch = 1; asked.batch < 200; asked.batch++) {
            assert_int_equal(run_subject(in.subject, ACTION_LOOKUP, in.handles, &asked), expected);
        }
        stream_free(&probes);
        instance_close(&in);
    }
}

/* Returns how many of the words were refused, and checks that a success lost none. */
static size_t insert_words(const char *name, uint64_t capacity, const uint64_t *words,
                           size_t count) {
    record r = planned(find_subject(name, 0), capacity, KEYS_RANDOM);
    const stream keys = {.keys = bb_keys_u64(words, count)};
    instance in;
    assert_true(instance_open(&in, &r.at, 0, false));
    size_t refused = instance_run(&in, ACTION_INSERT, &keys, 0, count);
    assert_true(instance_run(&in, ACTION_LOOKUP, &keys, 0, count) >= count - refused);
    instance_close(&in);
    return refused;
}

TEST(repeated_keys_are_held_and_too_many_keys_are_refused) {
    uint64_t repeats[3000], distinct[LENGTH(repeats)];
    for (size_t i = 0; i < LENGTH(repeats); i++) {
        repeats[i] = i < 500 ? 7 : i / 2;
        distinct[i] = i;
    }
    for (size_t i = 0; i < LENGTH(rivals); i++) {
        assert_int_equal(insert_words(rivals[i], LENGTH(repeats), repeats, LENGTH(repeats)), 0);
        assert_true(insert_words(rivals[i], 100, distinct, 300) > 0);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(rates_and_sizes_are_the_papers),
        cmocka_unit_test(every_build_holds_any_number_of_keys_of_any_shape),
        cmocka_unit_test(a_fuse_filter_builds_at_the_most_crowded_counts),
        cmocka_unit_test(a_batch_of_any_length_answers_as_single_calls_do),
        cmocka_unit_test(repeated_keys_are_held_and_too_many_keys_are_refused),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
