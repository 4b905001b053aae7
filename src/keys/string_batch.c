#include "string_batch.h"
#include "byte_hash.h"

enum { STRINGS_AHEAD = 48, SORTED_AT_ONCE = 512, SAMPLED = 16, PATHS = 64 };

/* Copied from the keys so that storing a hash cannot alias it. Where a caller makes a field a
 * constant, it gets a copy of the loops for that value. */
typedef struct {
    bb_byte_hash kind;
    uint64_t seed;
    bb_key_type type;
    size_t width, rows;
    const void *items, *arrow_data;
    bool listed; /* string i is the row that hashes[i] names, not row first + i */
    size_t first;
} column;

BB_INLINE bb_bytes string_of_row(const column *c, size_t row) {
    if (c->type == BB_KEYS_BYTES) {
        return ((const bb_bytes *)c->items)[row];
    }
    if (c->type == BB_KEYS_FIXED) {
        return (bb_bytes){(const char *)c->items + row * c->width, c->width};
    }
    const int32_t *narrow = c->items;
    if (c->type == BB_KEYS_ARROW_VIEW) {
        /* A length, and then up to 12 bytes; or else four of them, a buffer and an offset. */
        const int32_t *view = narrow + 4 * row;
        const char *const *buffers = c->arrow_data;
        return (bb_bytes){view[0] <= 12 ? (const char *)(view + 1) : buffers[view[2]] + view[3],
                          (size_t)view[0]};
    }
    const int64_t *wide = c->items;
    int64_t start = c->type == BB_KEYS_ARROW ? narrow[row] : wide[row];
    int64_t end = c->type == BB_KEYS_ARROW ? narrow[row + 1] : wide[row + 1];
    return (bb_bytes){(const char *)c->arrow_data + start, (size_t)(end - start)};
}

BB_INLINE bb_bytes string_at(const column *c, const uint64_t *hashes, size_t i) {
    return string_of_row(c, c->listed ? hashes[i] : c->first + i);
}

BB_INLINE void hash_one(const column *c, uint64_t *hashes, size_t i) {
    bb_bytes string = string_at(c, hashes, i);
    hashes[i] = bb_hash_bytes(c->kind, c->seed, string.data, string.len);
}

/* Strings of one path take the same branches through the hash. */
BB_INLINE size_t path_of(const column *c, size_t len) {
    return c->kind == BB_BYTES_XXH64
               ? len % 32 + (size_t)(len >= 32) * 32
               : (size_t)(len > 3) + (len > 8) + (len > 16) + bb_min(len - 1, 256) / 32;
}

/* Mixed lengths would cost a mispredicted branch a string, which is more than its hash. So the
 * strings are chained by path, and each chain is hashed in turn. */
BB_INLINE void hash_by_path(const column *c, uint64_t *hashes, size_t start, size_t count) {
    uint16_t last[PATHS] = {0}, before[SORTED_AT_ONCE]; /* positions plus one */
    for (size_t i = 0; i < count; i++) {
        bb_bytes string = string_at(c, hashes, start + i);
        __builtin_prefetch(string.data);
        size_t path = path_of(c, string.len);
        before[i] = last[path];
        last[path] = (uint16_t)(i + 1);
    }
    for (size_t path = 0; path < PATHS; path++) {
        for (size_t i = last[path]; i-- > 0; i = before[i]) {
            hash_one(c, hashes, start + i);
        }
    }
}

BB_INLINE void hash_in_order(const column *c, uint64_t *hashes, size_t start, size_t count) {
    for (size_t i = start; i < start + count; i++) {
        /* They may lie anywhere, and being read once, need not push the filter out of cache. */
        if (c->type == BB_KEYS_BYTES && !c->listed && c->first + i + STRINGS_AHEAD < c->rows) {
            __builtin_prefetch(string_at(c, hashes, i + STRINGS_AHEAD).data, 0, 0);
            __builtin_prefetch(
                (const void *)((uintptr_t)c->items +
                               (c->first + i + 3 * STRINGS_AHEAD) * sizeof(bb_bytes)),
                0, 0);
        }
        hash_one(c, hashes, i);
    }
}

BB_INLINE void hash_any_lengths(const column *c, uint64_t *hashes, size_t count) {
    for (size_t start = 0; start < count; start += SORTED_AT_ONCE) {
        size_t part = bb_min(SORTED_AT_ONCE, count - start);
        uint64_t paths = 0;
        for (size_t i = 0; part >= PATHS && i < SAMPLED; i++) {
            paths |= UINT64_C(1) << path_of(c, string_at(c, hashes, start + i).len);
        }
        if (paths & (paths - 1)) {
            hash_by_path(c, hashes, start, part);
        } else {
            hash_in_order(c, hashes, start, part);
        }
    }
}

BB_INLINE void hash_of_width(column c, size_t width, uint64_t *hashes, size_t count) {
    c.width = width;
    hash_in_order(&c, hashes, 0, count);
}

/* Each branch tells the compiler more about the column, so the equal ones compile differently. */
// NOLINTBEGIN(bugprone-branch-clone)
BB_INLINE void hash_column(column c, bb_byte_hash kind, uint64_t seed, uint64_t *hashes,
                           size_t count) {
    c.kind = kind;
    c.seed = seed;
    if (c.type == BB_KEYS_FIXED && c.width == 4) {
        hash_of_width(c, 4, hashes, count);
    } else if (c.type == BB_KEYS_FIXED && c.width == 16) {
        hash_of_width(c, 16, hashes, count);
    } else if (c.type == BB_KEYS_FIXED) {
        hash_in_order(&c, hashes, 0, count);
    } else if (c.type == BB_KEYS_BYTES) {
        hash_any_lengths(&c, hashes, count);
    } else {
        hash_any_lengths(&c, hashes, count);
    }
}
// NOLINTEND(bugprone-branch-clone)

BB_INLINE void hash_keys(const bb_filter *filter, const bb_keys *keys, bool listed, size_t first,
                         size_t count, uint64_t *hashes) {
    /* Where every string is empty, there may be no data. */
    column c = {.type = keys->type,
                .width = keys->width,
                .rows = keys->count,
                .items = keys->items ? keys->items : "",
                .arrow_data = keys->arrow_data ? keys->arrow_data : "",
                .listed = listed,
                .first = first};
    if (filter->hash->bytes == BB_BYTES_XXH64) {
        hash_column(c, BB_BYTES_XXH64, 0, hashes, count);
    } else if (filter->seed == 0 && !listed) { /* XXH3's constants fold */
        hash_column(c, BB_BYTES_XXH3, 0, hashes, count);
    } else {
        hash_column(c, BB_BYTES_XXH3, filter->seed, hashes, count);
    }
}

BB_FLATTEN void bb_hash_strings(const bb_filter *filter, const bb_keys *keys, size_t first,
                                size_t count, uint64_t *hashes) {
    hash_keys(filter, keys, false, first, count, hashes);
}

BB_FLATTEN void bb_hash_rows(const bb_filter *filter, const bb_keys *keys, uint64_t *rows,
                             size_t count) {
    hash_keys(filter, keys, true, 0, count, rows);
}

BB_FLATTEN void bb_hash_low_halves(uint64_t *words, size_t count) {
    for (size_t i = 0; i < count; i++) {
        const uint32_t low = (uint32_t)words[i];
        words[i] = bb_hash_bytes(BB_BYTES_XXH64, 0, &low, sizeof low);
    }
}
