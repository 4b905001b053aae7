#include "agreement.h"
#include "column.h"
#include "reference.h"

#include <stdlib.h>
#include <string.h>

enum { SHARDS = 3 };

/* Every array has its exact size, so that a sanitizer sees any overrun. */
typedef struct {
    bb_options options;
    bb_filter *filter;
    test_column column;
    bb_keys keys;
    uint64_t *positions;
    uint32_t *rows;
    uint8_t *bits, *bitmap, *expected;
    size_t bitmap_bytes;
} fixture;

static const test_row *row_of(const fixture *f, size_t i) {
    return &f->column.rows[f->keys.selection ? f->keys.selection[i] : i];
}

/* A null is the caller's to skip when keys go one at a time. */
static bool insert_one(const fixture *f, size_t i, bool *was_new) {
    const test_row *row = row_of(f, i);
    if (row->is_null) {
        return true;
    }
    if (row->is_string) {
        bb_bytes s = row->string;
        return BB_OK == (was_new ? bb_insert_new(f->filter, s.data, s.len, was_new)
                                 : bb_insert(f->filter, s.data, s.len));
    }
    bool hashed = f->keys.type == BB_KEYS_HASHES;
    uint64_t key = row->integer;
    return BB_OK ==
           (was_new ? (hashed ? bb_insert_new_hash : bb_insert_new_u64)(f->filter, key, was_new)
                    : (hashed ? bb_insert_hash : bb_insert_u64)(f->filter, key));
}

static bool look_up_one(const fixture *f, const bb_filter *filter, size_t i) {
    const test_row *row = row_of(f, i);
    bb_prefetch_u64(filter, row->integer);
    bb_prefetch_hash(filter, row->hash);
    if (row->is_null || row->is_string) {
        return !row->is_null && bb_may_contain(filter, row->string.data, row->string.len);
    }
    return (f->keys.type == BB_KEYS_HASHES ? bb_may_contain_hash
                                           : bb_may_contain_u64)(filter, row->integer);
}

static bool is_expected(const fixture *f, size_t i) {
    return f->expected[i / 8] >> i % 8 & 1;
}

/* Fills f->expected with which keys are present, or with `insert`, which are new. */
static size_t run_reference(fixture *f, size_t count, bool insert) {
    size_t ones = 0;
    memset(f->expected, 0, f->bitmap_bytes);
    memset(f->bitmap, 0xa5, f->bitmap_bytes);
    for (size_t i = 0; i < count; i++) {
        const test_row *row = row_of(f, i);
        unsigned answer =
            !row->is_null && reference_probe(&f->options, f->bits, row->hash, insert) != insert;
        f->expected[i / 8] |= (uint8_t)(answer << i % 8);
        ones += answer;
    }
    return ones;
}

/* Compares the bits and empties the filter for the next way of inserting. */
static bool took_reference_bits(const fixture *f) {
    bool same = memcmp(bb_data(f->filter), f->bits, f->options.size_bytes) == 0;
    return bb_clear(f->filter) == BB_OK && same;
}

static const char *check_inserts(fixture *f) {
    size_t n = f->keys.count, new_count = 0, expected_new = run_reference(f, n, true);
    if (bb_insert_batch(f->filter, f->keys) != BB_OK || !took_reference_bits(f)) {
        return "batch insert";
    }
    if (bb_insert_new_batch(f->filter, f->keys, f->bitmap, &new_count) != BB_OK ||
        new_count != expected_new || memcmp(f->bitmap, f->expected, f->bitmap_bytes) != 0 ||
        !took_reference_bits(f)) {
        return "batch insert-if-new";
    }
    bool right = true;
    unsigned shards = SHARDS;
    if (f->options.layout == BB_LAYOUT_WINDOW) {
        right = bb_insert_shard(f->filter, f->keys, 0, SHARDS) == BB_ERROR_UNSUPPORTED;
        shards = 1;
    }
    for (unsigned shard = 0; shard < shards; shard++) {
        right = right && bb_insert_shard(f->filter, f->keys, shard, shards) == BB_OK;
    }
    if (!right || !took_reference_bits(f)) {
        return "sharded insert";
    }
    for (size_t i = 0; i < n; i++) {
        right = right && insert_one(f, i, nullptr);
    }
    if (!right || !took_reference_bits(f)) {
        return "single insert";
    }
    for (size_t i = 0; i < n; i++) {
        bool was_new = false;
        right = right && insert_one(f, i, &was_new) && was_new == is_expected(f, i);
    }
    return right && took_reference_bits(f) ? nullptr : "single insert-if-new";
}

static const char *check_lookups(fixture *f, const bb_filter *filter) {
    size_t n = f->keys.count, present = run_reference(f, n, false);
    if (bb_may_contain_batch(filter, f->keys, f->bitmap) != present ||
        memcmp(f->bitmap, f->expected, f->bitmap_bytes) != 0) {
        return "batch lookup";
    }
    /* The narrow rows overwrite their own selection, as a chain of filters would. */
    bb_keys in_place = f->keys;
    if (in_place.selection) {
        in_place.selection = memcpy(f->rows, f->keys.selection, n * sizeof *f->rows);
    }
    size_t narrow = 0;
    if (bb_select_batch(filter, f->keys, f->positions) != present ||
        bb_select_batch_u32(filter, in_place, f->rows, &narrow) != BB_OK || narrow != present) {
        return "selected count";
    }
    for (size_t i = 0, selected = 0; i < n; i++) {
        if (look_up_one(f, filter, i) != is_expected(f, i)) {
            return "single lookup";
        }
        size_t row = (size_t)(row_of(f, i) - f->column.rows);
        if (is_expected(f, i) && (f->positions[selected] != row || f->rows[selected] != row)) {
            return "selected positions";
        }
        selected += is_expected(f, i);
    }
    if (f->keys.type == BB_KEYS_U64 && !f->keys.selection && !f->keys.validity &&
        (bb_may_contain_u64_batch(filter, f->keys.items, n, f->bitmap) != present ||
         memcmp(f->bitmap, f->expected, f->bitmap_bytes) != 0)) {
        return "batch of integers";
    }
    return nullptr;
}

/* Replaces the filter with one that a builder makes of these keys, in the same size. */
static bool build(fixture *f, bb_keys keys) {
    bb_builder *builder;
    bb_destroy(f->filter);
    f->filter = nullptr;
    const bool built = bb_builder_create(&f->options, &builder) == BB_OK &&
                       bb_builder_add(builder, keys) == BB_OK &&
                       bb_builder_finish(builder, &f->filter) == BB_OK;
    bb_builder_destroy(builder);
    return built;
}

/* A ribbon's rows are its builder's choice, so the reference only checks that they pass. */
static bool holds_reference_keys(fixture *f, size_t count) {
    if (f->options.layout != BB_LAYOUT_RIBBON) {
        memset(f->bits, 0, f->options.size_bytes);
        run_reference(f, count, true);
        return memcmp(bb_data(f->filter), f->bits, f->options.size_bytes) == 0;
    }
    memcpy(f->bits, bb_data(f->filter), f->options.size_bytes);
    size_t answered = run_reference(f, count, false);
    for (size_t i = 0; i < count; i++) {
        answered += row_of(f, i)->is_null;
    }
    return answered == count;
}

static const char *check_half_full(fixture *f, size_t misalignment) {
    bb_keys half = f->keys;
    half.count /= 2;
    if (!build(f, half) || !holds_reference_keys(f, half.count)) {
        return "builder";
    }
    const char *fault = check_lookups(f, f->filter);

    size_t size = bb_serialized_size(f->filter);
    uint8_t *stored = must_allocate(misalignment + size, 1);
    const bb_filter *view = nullptr;
    if (!fault && (bb_serialize(f->filter, stored + misalignment, size) != BB_OK ||
                   bb_view(stored + misalignment, size, &view) != BB_OK)) {
        fault = "view";
    }
    fault = fault ? fault : check_lookups(f, view);
    bb_destroy(view);
    free(stored);
    return fault;
}

const char *find_disagreement(const agreement_case *test) {
    size_t n = test->count;
    fixture f = {.bitmap_bytes = (n + 7) / 8};
    const bool is_ribbon = test->options.layout == BB_LAYOUT_RIBBON;
    bb_options options = test->options;
    options.size_bytes +=
        is_ribbon ? 32 + (n / 14 + 8) * options.k : 0; /* room for half the keys */
    bb_plan plan;
    if (bb_plan_filter(&options, &plan) != BB_OK ||
        (!is_ribbon && bb_create(&options, &f.filter) != BB_OK)) {
        return "create";
    }
    f.options = plan.options;
    void *owned[] = {
        f.positions = must_allocate(n, sizeof *f.positions),
        f.rows = must_allocate(n, sizeof *f.rows), f.bits = must_allocate(f.options.size_bytes, 1),
        f.bitmap = must_allocate(f.bitmap_bytes, 1), f.expected = must_allocate(f.bitmap_bytes, 1)};
    f.column = make_column(&f.options, test);
    f.keys = f.column.keys;
    const char *fault = is_ribbon ? nullptr : check_inserts(&f);
    fault = fault ? fault : check_half_full(&f, test->misalignment);
    for (size_t i = 0; i < sizeof owned / sizeof *owned; i++) {
        free(owned[i]);
    }
    free_column(&f.column);
    bb_destroy(f.filter);
    return fault;
}
