#include "agreement.h"
#include "random.h"
#include "reference.h"

#include <stdlib.h>
#include <string.h>

enum { LONGEST_STRING = 300, SHARDS = 3 };

/* Every array has its exact size, so that a sanitizer sees any overrun. */
typedef struct {
    bb_options options;
    bb_filter *filter;
    bb_keys keys;
    uint64_t *hashes, *positions;
    bb_bytes *strings;
    int32_t *narrow;
    int64_t *wide;
    uint8_t *text, *bits, *bitmap, *expected;
    size_t bitmap_bytes;
} fixture;

static void *allocate(size_t count, size_t size) {
    void *memory = calloc(count ? count : 1, size);
    if (!memory) {
        abort();
    }
    return memory;
}

static void make_keys(fixture *f, const agreement_case *test) {
    size_t n = test->count;
    for (size_t i = 0; i < n; i++) {
        uint64_t state = test->keys[i];
        size_t len = state % 16 ? state % 41 : state / 16 % LONGEST_STRING;
        uint8_t *string = f->text + f->wide[i];
        for (size_t j = 0; j < len; j++) {
            string[j] = (uint8_t)next_random(&state);
        }
        f->strings[i] = (bb_bytes){string, len};
        f->wide[i + 1] = f->wide[i] + (int64_t)len;
        f->narrow[i + 1] = (int32_t)f->wide[i + 1];
        f->hashes[i] =
            test->key_type == BB_KEYS_U64      ? reference_hash_u64(&f->options, test->keys[i])
            : test->key_type == BB_KEYS_HASHES ? test->keys[i]
                                               : reference_hash_bytes(&f->options, string, len);
    }
    const bb_keys by_type[] = {bb_keys_u64(test->keys, n), bb_keys_hashes(test->keys, n),
                               bb_keys_bytes(f->strings, n), bb_keys_arrow(f->narrow, f->text, n),
                               bb_keys_arrow_large(f->wide, f->text, n)};
    f->keys = by_type[test->key_type];
}

static bool insert_one(const fixture *f, size_t i, bool *was_new) {
    if (f->keys.type >= BB_KEYS_BYTES) {
        bb_bytes s = f->strings[i];
        return BB_OK == (was_new ? bb_insert_new(f->filter, s.data, s.len, was_new)
                                 : bb_insert(f->filter, s.data, s.len));
    }
    uint64_t key = ((const uint64_t *)f->keys.items)[i];
    bool hashed = f->keys.type == BB_KEYS_HASHES;
    return BB_OK ==
           (was_new ? (hashed ? bb_insert_new_hash : bb_insert_new_u64)(f->filter, key, was_new)
                    : (hashed ? bb_insert_hash : bb_insert_u64)(f->filter, key));
}

static bool look_up_one(const fixture *f, const bb_filter *filter, size_t i) {
    if (f->keys.type >= BB_KEYS_BYTES) {
        return bb_may_contain(filter, f->strings[i].data, f->strings[i].len);
    }
    return (f->keys.type == BB_KEYS_HASHES ? bb_may_contain_hash : bb_may_contain_u64)(
        filter, ((const uint64_t *)f->keys.items)[i]);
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
        unsigned answer = reference_probe(&f->options, f->bits, f->hashes[i], insert) != insert;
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
    for (unsigned shard = 0; shard < SHARDS; shard++) {
        right = right && bb_insert_shard(f->filter, f->keys, shard, SHARDS) == BB_OK;
    }
    if (!right || !took_reference_bits(f)) {
        return "sharded insert";
    }
    for (size_t i = 0; i < n; i++) {
        right = right && insert_one(f, i, NULL);
    }
    if (!right || !took_reference_bits(f)) {
        return "single insert";
    }
    for (size_t i = 0; i < n; i++) {
        bool was_new;
        right = right && insert_one(f, i, &was_new) && was_new == is_expected(f, i);
    }
    return right && took_reference_bits(f) ? NULL : "single insert-if-new";
}

static const char *check_lookups(fixture *f, const bb_filter *filter) {
    size_t n = f->keys.count, present = run_reference(f, n, false);
    if (bb_may_contain_batch(filter, f->keys, f->bitmap) != present ||
        memcmp(f->bitmap, f->expected, f->bitmap_bytes) != 0) {
        return "batch lookup";
    }
    if (bb_select_batch(filter, f->keys, f->positions) != present) {
        return "selected count";
    }
    for (size_t i = 0, selected = 0; i < n; i++) {
        if (look_up_one(f, filter, i) != is_expected(f, i)) {
            return "single lookup";
        }
        if (is_expected(f, i) && f->positions[selected++] != i) {
            return "selected positions";
        }
    }
    return NULL;
}

static const char *check_half_full(fixture *f, size_t misalignment) {
    bb_keys half = f->keys;
    half.count /= 2;
    memset(f->bits, 0, f->options.size_bytes);
    run_reference(f, half.count, true);
    bb_insert_batch(f->filter, half);
    const char *fault = check_lookups(f, f->filter);

    size_t size = bb_serialized_size(f->filter);
    uint8_t *stored = allocate(misalignment + size, 1);
    const bb_filter *view = NULL;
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
    if (bb_create(&test->options, &f.filter) != BB_OK) {
        return "create";
    }
    f.options = bb_options_of(f.filter);
    void *owned[] = {
        f.hashes = allocate(n, sizeof *f.hashes),   f.positions = allocate(n, sizeof *f.positions),
        f.strings = allocate(n, sizeof *f.strings), f.narrow = allocate(n + 1, sizeof *f.narrow),
        f.wide = allocate(n + 1, sizeof *f.wide),   f.text = allocate(n, LONGEST_STRING),
        f.bits = allocate(f.options.size_bytes, 1), f.bitmap = allocate(f.bitmap_bytes, 1),
        f.expected = allocate(f.bitmap_bytes, 1)};
    make_keys(&f, test);
    const char *fault = check_inserts(&f);
    fault = fault ? fault : check_half_full(&f, test->misalignment);
    for (size_t i = 0; i < sizeof owned / sizeof *owned; i++) {
        free(owned[i]);
    }
    bb_destroy(f.filter);
    return fault;
}
