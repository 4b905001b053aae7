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

TEST(released_files_open_and_are_written_again_bit_for_bit) {
    static const struct {
        bb_layout layout;
        unsigned k;
    } shapes[] = {{BB_LAYOUT_CLASSIC, 7},    {BB_LAYOUT_BLOCKED, 11},    {BB_LAYOUT_SECTORIZED, 4},
                  {BB_LAYOUT_SECTORIZED, 8}, {BB_LAYOUT_SECTORIZED, 16}, {BB_LAYOUT_PARQUET, 8},
                  {BB_LAYOUT_REGISTER, 12}};
    for (size_t i = 0; i < LENGTH(shapes); i++) {
        bb_filter *fresh = create((bb_options){
            .size_bytes = 960,
            .layout = shapes[i].layout,
            .k = shapes[i].k,
            .hash = shapes[i].layout == BB_LAYOUT_PARQUET ? BB_HASH_PARQUET : BB_HASH_STIRRED,
            .seed = shapes[i].k == 8 ? 0 : 0xb10cb100f});
        insert_both_kinds(fresh, KEYS, true, true);
        char path[4096], written[1024];
        snprintf(path, sizeof path, "%s/v1-%s-%u.bb", GOLDEN, bb_layout_name(shapes[i].layout),
                 shapes[i].k);
        bb_filter *loaded;
        assert_ok(bb_load(path, &loaded));
        assert_same_bits(loaded, fresh);
        assert_ok(bb_merge(loaded, fresh));

        size_t size;
        char *stored = read_file(path, &size);
        assert_int_equal(size, bb_serialized_size(fresh));
        assert_ok(bb_serialize(fresh, written, sizeof written));
        assert_memory_equal(written, stored, size);
        free(stored);
        bb_destroy(fresh), bb_destroy(loaded);
    }
}

TEST(parquet_is_bit_exact_with_duckdb) {
    const char *paths[] = {GOLDEN "/duckdb-integers.bits", GOLDEN "/duckdb-strings.bits"};
    for (size_t strings = 0; strings < LENGTH(paths); strings++) {
        size_t size;
        char *bits = read_file(paths[strings], &size);
        const bb_options options = {.size_bytes = size, .layout = BB_LAYOUT_PARQUET};
        bb_filter *theirs, *ours = create(options);
        assert_status(bb_create_from_bits(&options, bits, size - 1, &theirs), BB_ERROR_BUFFER);
        assert_ok(bb_create_from_bits(&options, bits, size, &theirs));
        insert_both_kinds(ours, DUCKDB_KEYS, !strings, strings);
        assert_same_bits(ours, theirs);
        free(bits);
        bb_destroy(ours), bb_destroy(theirs);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(released_files_open_and_are_written_again_bit_for_bit),
        cmocka_unit_test(parquet_is_bit_exact_with_duckdb),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
