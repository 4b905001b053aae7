#include "column.h"
#include "random.h"
#include "reference.h"

#include <stdlib.h>

enum { LONGEST_STRING = 300 };

void *must_allocate(size_t count, size_t size) {
    void *memory = calloc(count && size ? count * size : 1, 1);
    if (!memory) {
        abort();
    }
    return memory;
}

static void *own(test_column *column, size_t count, size_t size) {
    return column->owned[column->owned_count++] = must_allocate(count, size);
}

static void make_integers(test_column *c, const bb_options *filter, const agreement_case *test) {
    uint32_t *narrow = own(c, test->count, sizeof *narrow);
    for (size_t i = 0; i < test->count; i++) {
        uint64_t key = test->keys[i];
        narrow[i] = (uint32_t)key;
        if (test->key_type == BB_KEYS_U32) {
            c->rows[i] = (test_row){.is_string = filter->layout == BB_LAYOUT_PARQUET,
                                    .string = {&narrow[i], sizeof *narrow},
                                    .integer = narrow[i],
                                    .hash = reference_hash_u32(filter, narrow[i])};
        } else {
            c->rows[i].integer = key;
            c->rows[i].hash = test->key_type == BB_KEYS_U64 ? reference_hash_u64(filter, key) : key;
        }
    }
    c->keys = test->key_type == BB_KEYS_U32   ? bb_keys_u32(narrow, test->count)
              : test->key_type == BB_KEYS_U64 ? bb_keys_u64(test->keys, test->count)
                                              : bb_keys_hashes(test->keys, test->count);
}

static void make_strings(test_column *c, const bb_options *filter, const agreement_case *test,
                         size_t width) {
    const size_t n = test->count;
    const bool fixed = test->key_type == BB_KEYS_FIXED;
    uint8_t *text = own(c, n, fixed ? width : LONGEST_STRING);
    bb_bytes *strings = own(c, n, sizeof *strings);
    int32_t *narrow = own(c, n + 1, sizeof *narrow);
    int64_t *wide = own(c, n + 1, sizeof *wide);
    for (size_t i = 0; i < n; i++) {
        uint64_t state = test->keys[i];
        size_t len = fixed ? width : state % 16 ? state % 41 : state / 16 % LONGEST_STRING;
        uint8_t *string = text + wide[i];
        for (size_t j = 0; j < len; j++) {
            string[j] = (uint8_t)next_random(&state);
        }
        strings[i] = (bb_bytes){string, len};
        wide[i + 1] = wide[i] + (int64_t)len;
        narrow[i + 1] = (int32_t)wide[i + 1];
        c->rows[i] = (test_row){.is_string = true,
                                .string = strings[i],
                                .hash = reference_hash_bytes(filter, string, len)};
    }
    c->keys = fixed                             ? bb_keys_fixed(text, width, n)
              : test->key_type == BB_KEYS_BYTES ? bb_keys_bytes(strings, n)
              : test->key_type == BB_KEYS_ARROW ? bb_keys_arrow(narrow, text, n)
                                                : bb_keys_arrow_large(wide, text, n);
}

/* From no null to all of them. A null's bb_bytes points nowhere. */
static void add_nulls(test_column *c, uint64_t *state) {
    const size_t n = c->keys.count, offset = next_random(state) % 70;
    const uint64_t null_fifths = next_random(state) % 6;
    uint8_t *validity = own(c, (offset + n + 7) / 8, 1);
    for (size_t i = 0; i < n; i++) {
        c->rows[i].is_null = next_random(state) % 5 < null_fifths;
        validity[(offset + i) / 8] |= (uint8_t)((unsigned)!c->rows[i].is_null << (offset + i) % 8);
        if (c->rows[i].is_null && c->keys.type == BB_KEYS_BYTES) {
            ((bb_bytes *)c->keys.items)[i] = (bb_bytes){nullptr, 9};
        }
    }
    c->keys = bb_keys_with_validity(c->keys, validity, offset);
}

test_column make_column(const bb_options *filter, const agreement_case *test) {
    static const size_t widths[] = {0, 1, 4, 8, 12, 16, 33};
    const size_t n = test->count;
    uint64_t state = test->variety;
    test_column c = {.rows = must_allocate(n, sizeof *c.rows)};
    if (test->key_type <= BB_KEYS_HASHES || test->key_type == BB_KEYS_U32) {
        make_integers(&c, filter, test);
    } else {
        make_strings(&c, filter, test,
                     widths[next_random(&state) % (sizeof widths / sizeof *widths)]);
    }
    if (next_random(&state) % 4 == 0) {
        add_nulls(&c, &state);
    }
    if (next_random(&state) % 4 == 0) {
        uint32_t *selection = own(&c, n, sizeof *selection);
        for (size_t i = 0; i < n; i++) {
            selection[i] = (uint32_t)(next_random(&state) % n);
        }
        c.keys = bb_keys_with_selection(c.keys, selection, n);
    }
    return c;
}

void free_column(test_column *column) {
    while (column->owned_count) {
        free(column->owned[--column->owned_count]);
    }
    free(column->rows);
}
