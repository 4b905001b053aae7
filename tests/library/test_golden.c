/* Files that must open for ever, and bitsets that DuckDB wrote. See tests/golden/README.md. */
#include "check.h"

enum { KEYS = 200, DUCKDB_KEYS = 1000 };

static void insert_both_kinds(bb_filter *filter, uint64_t count, bool integers, bool strings) {
    for (uint64_t i = 0; integers && i < count; i++) {
        assert_ok(bb_insert_u64(filter, i * 1000003 - 500000000));
    }
    for (uint64_t i = 0; strings && i < count; i++) {
        char key[300];
        int length = snprintf(key, sizeof key, "key%d", (int)i);
        memset(key + length, 'x', i % 280);
        assert_ok(bb_insert(filter, key, (size_t)length + i % 280));
    }
}

static void check_golden(int version, bb_options options) {
    const char *labels = options.lowercased ? "-labels" : "";
    options.size_bytes = 960;
    options.seed = options.k == 8 && options.layout != BB_LAYOUT_WINDOW ? 0 : 0xb10cb100f;
    bb_filter *fresh = create(options), *loaded;
    insert_both_kinds(fresh, KEYS, options.key_form != BB_KEY_FORM_BYTES,
                      options.key_form != BB_KEY_FORM_INTEGERS);
    char path[4096], written[1024];
    snprintf(path, sizeof path, "%s/v%d-%s-%u%s.bb", GOLDEN, version,
             bb_layout_name(options.layout), options.k, labels);
    assert_ok(bb_load(path, &loaded));
    assert_same_bits(loaded, fresh);
    assert_int_equal(bb_options_of(loaded).key_form, options.key_form);
    assert_ok(bb_merge(loaded, fresh));

    size_t size;
    char *stored = read_file(path, &size);
    assert_int_equal(size, bb_serialized_size(fresh));
    assert_ok(bb_serialize(fresh, written, sizeof written));
    assert_memory_equal(written, stored, size);
    assert_int_equal(stored[8], version);
    free(stored);
    bb_destroy(fresh), bb_destroy(loaded);
}

TEST(released_files_open_and_are_written_again_bit_for_bit) {
    static const bb_options shapes[] = {
        {.layout = BB_LAYOUT_CLASSIC, .k = 7},     {.layout = BB_LAYOUT_BLOCKED, .k = 11},
        {.layout = BB_LAYOUT_SECTORIZED, .k = 4},  {.layout = BB_LAYOUT_SECTORIZED, .k = 8},
        {.layout = BB_LAYOUT_SECTORIZED, .k = 16}, {.layout = BB_LAYOUT_REGISTER, .k = 12}};
    for (unsigned backend = 0; bb_backend_name(backend); backend++) {
        bb_options options;
        for (size_t i = 0; i < LENGTH(shapes); i++) {
            options = shapes[i];
            options.backend = bb_backend_name(backend);
            options.hash = BB_HASH_STIRRED;
            check_golden(1, options);
            options.hash = BB_HASH_FOLDED;
            check_golden(2, options);
        }
        options =
            (bb_options){.layout = BB_LAYOUT_PARQUET, .k = 8, .backend = bb_backend_name(backend)};
        check_golden(1, options);
        options.key_form = BB_KEY_FORM_BYTES;
        check_golden(2, options);
        bb_options labelled = options;
        labelled.lowercased = true;
        labelled.stated_fpr = 0.001F;
        check_golden(2, labelled);
        options.layout = BB_LAYOUT_WINDOW;
        options.hash = BB_HASH_FOLDED;
        options.key_form = BB_KEY_FORM_INTEGERS;
        check_golden(2, options);
        options.k = 16;
        check_golden(2, options);
        options.layout = BB_LAYOUT_MULTILINE;
        options.k = 24;
        check_golden(2, options);
    }
}

/* A later builder may choose other rows, so this pins only how they are read. */
TEST(released_ribbons_hold_their_keys) {
    static const unsigned widths[] = {7, 19};
    for (size_t i = 0; i < LENGTH(widths); i++) {
        char path[4096];
        snprintf(path, sizeof path, "%s/v2-ribbon-%u.bb", GOLDEN, widths[i]);
        bb_filter *ribbon;
        assert_ok(bb_load(path, &ribbon));
        for (uint64_t key = 0; key < KEYS; key++) {
            assert_true(bb_may_contain_u64(ribbon, key * 1000003 - 500000000));
        }
        assert_true(bb_estimate(ribbon).keys == (double)KEYS);
        assert_in_range(count_range(ribbon, 0, 100000), i ? 0 : 700, i ? 3 : 900);
        bb_destroy(ribbon);
    }
}

TEST(a_shrunk_parquet_filter_equals_that_of_duckdb) {
    const char *paths[] = {GOLDEN "/duckdb-integers.bits", GOLDEN "/duckdb-strings.bits"};
    for (size_t strings = 0; strings < LENGTH(paths); strings++) {
        size_t size;
        char *bits = read_file(paths[strings], &size);
        const bb_options options = {.layout = BB_LAYOUT_PARQUET};
        bb_filter *theirs,
            *ours = create((bb_options){.capacity = 1000000, .fpr = 0.01, .arrow_sizes = true});
        assert_status(bb_create_from_bits(&options, bits, size - 1, &theirs), BB_ERROR_BUFFER);
        assert_ok(bb_create_from_bits(&options, bits, size, &theirs));
        insert_both_kinds(ours, DUCKDB_KEYS, !strings, strings);
        assert_ok(bb_shrink(ours, 0.01));
        assert_same_bits(ours, theirs);
        free(bits);
        bb_destroy(ours), bb_destroy(theirs);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(released_files_open_and_are_written_again_bit_for_bit),
        cmocka_unit_test(released_ribbons_hold_their_keys),
        cmocka_unit_test(a_shrunk_parquet_filter_equals_that_of_duckdb),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
