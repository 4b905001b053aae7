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
    const key_source source = {&r.at, NULL, keys, keys};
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
        cmocka_unit_test(repeated_keys_are_held_and_too_many_keys_are_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
