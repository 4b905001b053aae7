/* Measured rates against the model, on random keys, weak hashes and strings. */
#include "check.h"
#include "random.h"

enum { MEMBERS = 200000, PROBES = 1800000, ALL_KEYS = MEMBERS + PROBES };

/* The first `members` keys go in, and the others probe. */
static void check_rate(const char *name, bb_layout layout, uint64_t bits_per_key, bb_keys keys,
                       size_t members) {
    bb_filter *filter = create((bb_options){
        .capacity = members, .size_bytes = members * bits_per_key / 8, .layout = layout});
    uint8_t *bitmap = malloc(keys.count / 8 + 1);
    bb_keys inserted = keys;
    inserted.count = members;
    assert_ok(bb_insert_batch(filter, inserted));
    assert_int_equal(bb_may_contain_batch(filter, inserted, bitmap), members);
    double passed = (double)(bb_may_contain_batch(filter, keys, bitmap) - members);
    double expected =
        (double)(keys.count - members) *
        bb_predict_fpr(layout, bb_options_of(filter).k, bb_size_bytes(filter), members);
    /* Counting noise, and the spread between filters of this size. */
    double deviation = sqrt(expected + pow(0.007 * expected, 2));
    if (fabs(passed - expected) > 4 * deviation) {
        fail_with("%s in %s at %d bits a key: %.0f false positives, expected %.0f", name,
                  bb_layout_name(layout), (int)bits_per_key, passed, expected);
    }
    free(bitmap);
    bb_destroy(filter);
}

static void check_layouts(const char *name, bb_keys keys, size_t members) {
    EACH_LAYOUT(layout) {
        /* Parquet's specification forbids remixing a hash. */
        bool exempt = layout == BB_LAYOUT_PARQUET && keys.type == BB_KEYS_HASHES;
        for (uint64_t bits_per_key = 6; !exempt && bits_per_key <= 24; bits_per_key *= 2) {
            check_rate(name, layout, bits_per_key, keys, members);
        }
    }
}

static uint64_t integers[ALL_KEYS];
static bb_bytes strings[ALL_KEYS];

TEST(random_keys) {
    uint64_t state = 0;
    for (size_t i = 0; i < ALL_KEYS; i++) {
        integers[i] = next_random(&state);
    }
    check_layouts("random", bb_keys_u64(integers, ALL_KEYS), MEMBERS);
}

TEST(weak_hashes_from_callers) {
    for (size_t i = 0; i < ALL_KEYS; i++) {
        integers[i] = i;
    }
    check_layouts("small hashes", bb_keys_hashes(integers, ALL_KEYS), MEMBERS);
    for (size_t i = 0; i < ALL_KEYS; i++) {
        integers[i] = (uint32_t)(i * 2654435761U);
    }
    check_layouts("32-bit hashes", bb_keys_hashes(integers, ALL_KEYS), MEMBERS);
}

TEST(numbered_strings) {
    static char text[ALL_KEYS][12];
    for (unsigned i = 0; i < ALL_KEYS; i++) {
        strings[i] = (bb_bytes){text[i], (size_t)snprintf(text[i], sizeof text[i], "key%u", i)};
    }
    check_layouts("key<i>", bb_keys_bytes(strings, ALL_KEYS), MEMBERS);
}

TEST(real_words) {
    size_t size, count = 0;
    char *words = read_file(WORD_LIST, &size);
    for (char *word = strtok(words, "\n"); word && count < ALL_KEYS; word = strtok(nullptr, "\n")) {
        strings[count++] = (bb_bytes){word, strlen(word)};
    }
    assert_true(count > 90000);
    check_layouts("words", bb_keys_bytes(strings, count), count / 3);
    free(words);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(random_keys),
        cmocka_unit_test(weak_hashes_from_callers),
        cmocka_unit_test(numbered_strings),
        cmocka_unit_test(real_words),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
