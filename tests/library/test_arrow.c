/* Columns from the Arrow C Data Interface, against the same values given one at a time. */
#include "check.h"
#include "random.h"

/* As an Arrow library would define them, after blockbloom.h has named them. */
struct ArrowSchema {
    const char *format, *name, *metadata;
    int64_t flags, n_children;
    struct ArrowSchema **children, *dictionary;
    void (*release)(struct ArrowSchema *);
    void *private_data;
};

struct ArrowArray {
    int64_t length, null_count, offset, n_buffers, n_children;
    const void **buffers;
    struct ArrowArray **children, *dictionary;
    void (*release)(struct ArrowArray *);
    void *private_data;
};

enum { ROWS = 2500, LONGEST = 30, DAY = 86400000 };

typedef struct {
    const char *format;
    size_t bytes; /* of an integer; 0 for strings */
    bool is_signed;
} kind;

static const kind kinds[] = {
    {"c", 1, true},    {"C", 1, false},      {"s", 2, true},   {"S", 2, false},   {"i", 4, true},
    {"I", 4, false},   {"l", 8, true},       {"L", 8, false},  {"tdD", 4, true},  {"tdm", 8, true},
    {"tsn:", 8, true}, {"tsu:UTC", 8, true}, {"u", 0, false},  {"z", 0, false},   {"U", 0, false},
    {"Z", 0, false},   {"vu", 0, false},     {"vz", 0, false}, {"w:13", 0, false}};
enum { INDEX_KINDS = 8 };

typedef struct {
    kind is;
    struct ArrowSchema schema;
    struct ArrowArray array;
    const void *buffers[5];
    uint8_t validity[ROWS / 8 + 1], text[2][ROWS * LONGEST];
    alignas(8) uint8_t items[(ROWS + 1) * 16];
    int64_t integers[ROWS]; /* what the rows hold, counted from before the offset */
    bb_bytes strings[ROWS];
} column;

static void release_schema(struct ArrowSchema *schema) {
    schema->release = nullptr;
}

static void release_array(struct ArrowArray *array) {
    array->release = nullptr;
}

static void fill_integers(column *c, uint64_t below, uint64_t *state) {
    const unsigned spare = 64 - 8 * (unsigned)c->is.bytes;
    for (size_t i = 0; i < ROWS; i++) {
        uint64_t bits = (below ? next_random(state) % below : next_random(state)) << spare;
        int64_t value = c->is.is_signed ? (int64_t)bits >> spare : (int64_t)(bits >> spare);
        c->integers[i] = strcmp(c->is.format, "tdm") == 0 ? value % 40000 * DAY : value;
        memcpy(c->items + i * c->is.bytes, &c->integers[i], c->is.bytes);
    }
}

static void fill_strings(column *c, uint64_t *state) {
    const char form = c->is.format[0];
    const size_t offset_bytes = form == 'u' || form == 'z' ? 4 : 8;
    size_t end = 0;
    for (size_t i = 0; i < ROWS; i++) {
        const size_t len = form == 'w' ? 13 : next_random(state) % LONGEST;
        const size_t buffer = form == 'v' ? i % 2 : 0;
        uint8_t *text = c->text[buffer] + end;
        for (size_t j = 0; j < len; j++) {
            text[j] = (uint8_t)next_random(state);
        }
        c->strings[i] = (bb_bytes){text, len};
        if (form == 'v') {
            int32_t view[4] = {(int32_t)len, 0, (int32_t)buffer, (int32_t)end};
            memcpy(view + 1, text, len <= 12 ? len : 4);
            memcpy(c->items + 16 * i, view, sizeof view);
        }
        end += len;
        if (form != 'v') {
            memcpy(c->items + (i + 1) * offset_bytes, &end, offset_bytes);
        }
    }
    c->buffers[1] = form == 'w' ? c->text[0] : c->items;
    c->array.n_buffers = form == 'w' ? 2 : form == 'v' ? 5 : 3;
}

/* A slice, with nulls in two of three columns. Integers stay under `below`, unless that is 0. */
static column *make_column(kind is, uint64_t below, uint64_t *state) {
    column *c = calloc(1, sizeof *c);
    const int64_t offset = (int64_t)(next_random(state) % 100);
    const bool has_nulls = next_random(state) % 3;
    c->is = is;
    c->schema = (struct ArrowSchema){.format = is.format, .release = release_schema};
    c->array = (struct ArrowArray){.length = ROWS - offset,
                                   .null_count = -1,
                                   .offset = offset,
                                   .n_buffers = 2,
                                   .buffers = c->buffers,
                                   .release = release_array};
    for (size_t i = 0; i < sizeof c->validity; i++) {
        const uint64_t bits = next_random(state);
        c->validity[i] = has_nulls ? (uint8_t)(bits | bits >> 8) : 0xff;
    }
    const void *buffers[] = {has_nulls ? c->validity : nullptr, c->items, c->text[0], c->text[1],
                             ""};
    memcpy(c->buffers, buffers, sizeof buffers);
    is.bytes ? fill_integers(c, below, state) : fill_strings(c, state);
    return c;
}

/* Inserts a row by a one-key call. False for a null. */
static bool insert_row(bb_filter *filter, const column *c, const column *values, size_t row) {
    row += (size_t)c->array.offset;
    bool valid = c->validity[row / 8] >> row % 8 & 1;
    if (valid && values) {
        row = (size_t)(c->integers[row] + values->array.offset);
        c = values;
        valid = c->validity[row / 8] >> row % 8 & 1;
    }
    if (!valid) {
        return false;
    }
    const bool date64 = strcmp(c->is.format, "tdm") == 0;
    const int32_t physical = (int32_t)(c->integers[row] / (date64 ? DAY : 1));
    if (!c->is.bytes) {
        assert_ok(bb_insert(filter, c->strings[row].data, c->strings[row].len));
    } else if (bb_options_of(filter).layout == BB_LAYOUT_PARQUET && (c->is.bytes < 8 || date64)) {
        assert_ok(bb_insert(filter, &physical, sizeof physical));
    } else {
        assert_ok(bb_insert_u64(filter, (uint64_t)c->integers[row]));
    }
    return true;
}

static void check_column(column *c, column *values, bb_layout layout, bool selects) {
    c->schema.dictionary = values ? &values->schema : nullptr;
    c->array.dictionary = values ? &values->array : nullptr;
    bb_keys keys;
    assert_ok(bb_keys_from_arrow(&c->schema, &c->array, &keys));
    assert_int_equal(keys.count, c->array.length);
    uint32_t rows[ROWS];
    for (uint32_t i = 0; i < keys.count; i++) {
        rows[i] = selects ? i * 7 % (uint32_t)keys.count : i;
    }
    keys = selects ? bb_keys_with_selection(keys, rows, keys.count / 2) : keys;

    const bb_options options = {.size_bytes = 1 << 14, .layout = layout};
    bb_filter *batched = create(options), *single = create(options);
    uint8_t bitmap[ROWS / 8 + 1] = {0}, expected[sizeof bitmap] = {0};
    size_t valid = 0;
    for (size_t i = 0; i < keys.count; i++) {
        const unsigned is_valid = insert_row(single, c, values, rows[i]);
        expected[i / 8] |= (uint8_t)(is_valid << i % 8);
        valid += is_valid;
    }
    assert_ok(bb_insert_batch(batched, keys));
    assert_same_bits(batched, single);
    assert_int_equal(bb_may_contain_batch(single, keys, bitmap), valid);
    assert_memory_equal(bitmap, expected, sizeof bitmap);
    bb_destroy(batched), bb_destroy(single);
}

TEST(every_type_gives_the_keys_of_its_values) {
    static const bb_layout layouts[] = {BB_LAYOUT_SECTORIZED, BB_LAYOUT_PARQUET, BB_LAYOUT_CLASSIC};
    uint64_t state = 0;
    for (size_t i = 0; i < 4 * LENGTH(layouts) * LENGTH(kinds); i++) {
        column *values = make_column(kinds[i % LENGTH(kinds)], 0, &state);
        column *indices = make_column(kinds[i % INDEX_KINDS], 128, &state);
        const bb_layout layout = layouts[i / LENGTH(kinds) % LENGTH(layouts)];
        check_column(values, nullptr, layout, i % 2);
        check_column(indices, values, layout, i % 2);
        free(values), free(indices);
    }
}

TEST(other_types_and_broken_arrays_are_refused) {
    uint64_t state = 0;
    column *c = make_column(kinds[0], 0, &state);
    bb_keys keys;
    const char *const others[] = {"",   "n",  "b",  "f",    "g",  "d:10,2", "ttu", "tDs",
                                  "+s", "+l", "w:", "w:-1", "ll", "tsx:",   "tdDD"};
    for (size_t i = 0; i < LENGTH(others); i++) {
        c->schema.format = others[i];
        assert_status(bb_keys_from_arrow(&c->schema, &c->array, &keys), BB_ERROR_KEY_TYPE);
    }
    c->schema.format = "u"; /* which needs a third buffer */
    assert_status(bb_keys_from_arrow(&c->schema, &c->array, &keys), BB_ERROR_ARGUMENT);
    c->schema.format = "c";
    assert_ok(bb_keys_from_arrow(&c->schema, &c->array, &keys));
    assert_status(bb_keys_from_arrow(nullptr, &c->array, &keys), BB_ERROR_ARGUMENT);
    c->array.release(&c->array);
    assert_status(bb_keys_from_arrow(&c->schema, &c->array, &keys), BB_ERROR_ARGUMENT);
    free(c);
}

TEST(parquet_refuses_seconds_and_then_rules_nothing_out) {
    uint64_t state = 0;
    column *c = make_column((kind){"tss:", 8, true}, 0, &state);
    check_column(c, nullptr, BB_LAYOUT_SECTORIZED, false);
    bb_filter *filter = create((bb_options){.size_bytes = 64, .layout = BB_LAYOUT_PARQUET});
    bb_keys keys;
    uint8_t bitmap[ROWS / 8 + 1];
    assert_ok(bb_keys_from_arrow(&c->schema, &c->array, &keys));
    assert_status(bb_insert_batch(filter, keys), BB_ERROR_KEY_TYPE);
    assert_int_equal(bb_may_contain_batch(filter, keys, bitmap), keys.count);
    bb_destroy(filter);
    free(c);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_type_gives_the_keys_of_its_values),
        cmocka_unit_test(other_types_and_broken_arrays_are_refused),
        cmocka_unit_test(parquet_refuses_seconds_and_then_rules_nothing_out),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
