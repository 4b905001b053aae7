/* Each of Parquet's physical types, against bitsets that DuckDB and pyarrow wrote.
 * tests/golden/README.md has the columns. */
#include "check.h"

enum { ROWS = 100, BITSET = 128, WIDE = 16 };
enum { INT8, INT32, INT64, FLOAT, DOUBLE, STRING, UUID, DECIMAL, COLUMNS };

static void put_big_endian(uint8_t to[WIDE], int64_t value) {
    memset(to, value < 0 ? 0xff : 0, WIDE);
    for (int i = 0; i < 8; i++) {
        to[WIDE - 1 - i] = (uint8_t)((uint64_t)value >> 8 * i);
    }
}

static void make_columns(bb_keys columns[COLUMNS]) {
    static uint32_t int8s[ROWS], int32s[ROWS];
    static uint64_t int64s[ROWS];
    static float floats[ROWS];
    static double doubles[ROWS];
    static bb_bytes strings[ROWS];
    static uint8_t uuids[ROWS][WIDE], decimals[ROWS][WIDE];
    static char text[3 + ROWS] = "key";
    memset(text + 3, 'x', ROWS);
    for (int64_t i = 0; i < ROWS; i++) {
        int8s[i] = (uint32_t)(i - 50);
        int32s[i] = (uint32_t)(i * 40000003 - 2000000000);
        int64s[i] = (uint64_t)(i * 90000000000000001 - 4000000000000000000);
        floats[i] = i == 0 ? -0.0F : i == 1 ? NAN : (float)i / 4 - 30;
        doubles[i] = i == 0 ? -0.0 : i == 1 ? copysign(NAN, -1) : (double)i / 4 - 30;
        strings[i] = (bb_bytes){text, 3 + (size_t)i};
        put_big_endian(uuids[i], i * 1000003);
        put_big_endian(decimals[i], (i - 50) * 100);
    }
    columns[INT8] = bb_keys_u32(int8s, ROWS);
    columns[INT32] = bb_keys_u32(int32s, ROWS);
    columns[INT64] = bb_keys_u64(int64s, ROWS);
    columns[FLOAT] = bb_keys_fixed(floats, sizeof(float), ROWS);
    columns[DOUBLE] = bb_keys_fixed(doubles, sizeof(double), ROWS);
    columns[STRING] = bb_keys_bytes(strings, ROWS);
    columns[UUID] = bb_keys_fixed(uuids, WIDE, ROWS);
    columns[DECIMAL] = bb_keys_fixed(decimals, WIDE, ROWS);
}

static void check_column(bb_keys keys, const char *bitset, const char *backend) {
    const bb_options options = {
        .size_bytes = 65536, .layout = BB_LAYOUT_PARQUET, .backend = backend};
    bb_handle handle;
    const bb_filter *theirs;
    assert_ok(bb_wrap_read_only(&options, bitset, BITSET, &handle, &theirs));
    uint8_t bitmap[ROWS / 8 + 1];
    assert_int_equal(bb_may_contain_batch(theirs, keys, bitmap), ROWS);

    /* The writers took this size for 1%, which it just misses on average. */
    bb_filter *ours = create(options);
    assert_ok(bb_insert_batch(ours, keys));
    assert_ok(bb_shrink(ours, 0.02));
    assert_same_bits(ours, theirs);
    bb_destroy(ours);
}

TEST(every_physical_type_is_bit_exact) {
    const struct {
        const char *path;
        size_t columns;
    } files[] = {{GOLDEN "/duckdb-types.bits", DECIMAL}, {GOLDEN "/pyarrow-types.bits", COLUMNS}};
    bb_keys columns[COLUMNS];
    make_columns(columns);
    for (size_t i = 0; i < LENGTH(files); i++) {
        size_t size;
        char *bitsets = read_file(files[i].path, &size);
        assert_int_equal(size, files[i].columns * BITSET);
        for (unsigned backend = 0; bb_backend_name(backend); backend++) {
            for (size_t column = 0; column < files[i].columns; column++) {
                check_column(columns[column], bitsets + column * BITSET, bb_backend_name(backend));
            }
        }
        free(bitsets);
    }
}

TEST(equal_floats_with_other_bits_are_other_keys) {
    size_t size;
    char *bitsets = read_file(GOLDEN "/duckdb-types.bits", &size);
    bb_handle handle;
    const bb_filter *doubles;
    assert_ok(bb_wrap_read_only(&(bb_options){.layout = BB_LAYOUT_PARQUET},
                                bitsets + DOUBLE * BITSET, BITSET, &handle, &doubles));
    const double in_column[] = {-0.0, copysign(NAN, -1)}, asked_for[] = {0.0, NAN};
    for (size_t i = 0; i < LENGTH(in_column); i++) {
        assert_true(bb_may_contain(doubles, &in_column[i], sizeof(double)));
        assert_false(bb_may_contain(doubles, &asked_for[i], sizeof(double)));
    }
    free(bitsets);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_physical_type_is_bit_exact),
        cmocka_unit_test(equal_floats_with_other_bits_are_other_keys),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
