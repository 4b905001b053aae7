/* Part of blockbloom.h: columns of keys, for the batch calls. */
#ifndef BLOCKBLOOM_KEYS_H
#define BLOCKBLOOM_KEYS_H

typedef struct bb_bytes {
    const void *data;
    size_t len;
} bb_bytes;

typedef enum bb_key_type {
    BB_KEYS_U64,
    BB_KEYS_HASHES,
    BB_KEYS_BYTES,
    BB_KEYS_ARROW,
    BB_KEYS_ARROW_LARGE,
    BB_KEYS_U32,
    BB_KEYS_FIXED,
    BB_KEYS_I32,
    BB_KEYS_U16,
    BB_KEYS_I16,
    BB_KEYS_U8,
    BB_KEYS_I8,
    BB_KEYS_ARROW_VIEW, /* arrow_data is the list of data buffers */
    BB_KEYS_DATE64,     /* 64-bit integers, but in parquet, days as INT32 */
    BB_KEYS_SECONDS     /* 64-bit integers, which parquet refuses: it has no such unit */
} bb_key_type;

struct ArrowSchema;
struct ArrowArray;

/* A borrowed column of keys of any type. Make one with the functions below. */
// NOLINTNEXTLINE(*.Padding): the order is part of the binary interface
typedef struct bb_keys {
    bb_key_type type;
    size_t count;
    const void *items; /* the values, the bb_bytes, or Arrow's count + 1 ascending offsets */
    const void *arrow_data;
    size_t width;
    const uint32_t *selection;
    const uint8_t *validity;
    size_t validity_offset;
    const struct ArrowArray *dictionary; /* if set, the items are rows of it */
    bb_key_type dictionary_type;
    uint64_t reserved[4];
} bb_keys;

BB_API void bb_keys_of_ptr(bb_key_type type, const void *items, const void *arrow_data,
                           size_t width, size_t count, bb_keys *keys);

static inline bb_keys bb_keys_of(bb_key_type type, const void *items, const void *arrow_data,
                                 size_t width, size_t count) {
    bb_keys batch = {type, count, items, arrow_data, width, NULL, NULL, 0, NULL, type, {0}};
    return batch;
}

static inline bb_keys bb_keys_u64(const uint64_t *keys, size_t count) {
    return bb_keys_of(BB_KEYS_U64, keys, NULL, 0, count);
}

/* The same keys as the 64-bit integers of equal unsigned value. In parquet they are INT32 or FLOAT
 * values instead, the same keys as their four bytes. */
static inline bb_keys bb_keys_u32(const uint32_t *keys, size_t count) {
    return bb_keys_of(BB_KEYS_U32, keys, NULL, 0, count);
}

/* The same keys as their int64_t values, so -1 is (uint64_t)-1. In parquet they are INT32. */
static inline bb_keys bb_keys_i32(const int32_t *keys, size_t count) {
    return bb_keys_of(BB_KEYS_I32, keys, NULL, 0, count);
}

static inline bb_keys bb_keys_hashes(const uint64_t *hashes, size_t count) {
    return bb_keys_of(BB_KEYS_HASHES, hashes, NULL, 0, count);
}

/* This form and the next three are all byte strings: equal bytes are the same key. */
static inline bb_keys bb_keys_bytes(const bb_bytes *strings, size_t count) {
    return bb_keys_of(BB_KEYS_BYTES, strings, NULL, 0, count);
}

/* Values of `width` bytes each, end to end, such as UUIDs or decimals. */
static inline bb_keys bb_keys_fixed(const void *values, size_t width, size_t count) {
    return bb_keys_of(BB_KEYS_FIXED, values, NULL, width, count);
}

/* For a slice of an Arrow array, `offsets` must point at the slice's first. */
static inline bb_keys bb_keys_arrow(const int32_t *offsets, const void *data, size_t count) {
    return bb_keys_of(BB_KEYS_ARROW, offsets, data, 0, count);
}

static inline bb_keys bb_keys_arrow_large(const int64_t *offsets, const void *data, size_t count) {
    return bb_keys_of(BB_KEYS_ARROW_LARGE, offsets, data, 0, count);
}

/* Borrows a column from the Arrow C Data Interface, with its offset and nulls, until the array is
 * released or moved. It takes integers, dates, timestamps, strings, binaries, their views, fixed
 * widths, and dictionaries of those; others are BB_ERROR_KEY_TYPE. Equal integers are one key
 * whatever their width, and equal strings whatever their encoding. A date or timestamp is its
 * number, in its own unit. Parquet follows its physical types instead. */
BB_API bb_status bb_keys_from_arrow(const struct ArrowSchema *schema,
                                    const struct ArrowArray *array, bb_keys *keys);

/* Row r of the column is null where bit `offset + r` of this Arrow bitmap is clear. A null is
 * never inserted, never matches and is never new. With NULL, no row is null. The offset moves
 * only this bitmap, not the values: bb_keys_from_arrow moves both. */
static inline bb_keys bb_keys_with_validity(bb_keys keys, const uint8_t *validity, size_t offset) {
    keys.validity = validity;
    keys.validity_offset = offset;
    return keys;
}

/* Only these `count` rows of the column, in any order: key i is row rows[i]. Bitmaps of answers
 * then have a bit for each selected row. With NULL, the first `count` rows. */
static inline bb_keys bb_keys_with_selection(bb_keys keys, const uint32_t *rows, size_t count) {
    keys.selection = rows;
    keys.count = count;
    return keys;
}

#endif
