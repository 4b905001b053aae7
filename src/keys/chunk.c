#include "chunk.h"
#include "string_batch.h"

BB_INLINE uint64_t bit_at(const uint8_t *bitmap, size_t bit) {
    return (uint64_t)bitmap[bit / 8] >> bit % 8 & 1;
}

size_t bb_clear_nulls(const bb_keys *keys, size_t first, size_t count, uint64_t *bits) {
    const uint8_t *validity = keys->validity;
    const uint32_t *rows = keys->selection;
    const size_t offset = keys->validity_offset;
    size_t cleared = 0;
    for (size_t start = first; start < first + count; start += 64, bits++) {
        uint64_t nulls = 0;
        if (!rows && start + 64 <= first + count) {
            /* The ninth byte is read only if it holds some of the bits. */
            const size_t bit = offset + start;
            nulls = *bits & ~(bb_load_word(validity + bit / 8) >> bit % 8 |
                              (uint64_t)validity[(bit + 63) / 8] << (63 - bit % 8) << 1);
        } else {
            for (uint64_t left = *bits; left; left &= left - 1) {
                size_t i = start + (size_t)__builtin_ctzll(left);
                nulls |= left & -left & (bit_at(validity, offset + (rows ? rows[i] : i)) - 1);
            }
        }
        *bits ^= nulls;
        cleared += (size_t)__builtin_popcountll(nulls);
    }
    return cleared;
}

static void read_validity(const bb_keys *keys, size_t first, size_t count, uint64_t *valid) {
    memset(valid, 0xff, count / 64 * sizeof *valid);
    valid[count / 64] = (UINT64_C(1) << count % 64) - 1;
    if (keys->validity) {
        bb_clear_nulls(keys, first, count, valid);
    }
}

#define GATHER(type)                                             \
    _Pragma("GCC unroll 4") for (size_t i = 0; i < count; i++) { \
        words[i] = (uint64_t)((const type *)items)[ROW];         \
    }                                                            \
    break

/* Row i is first + i, or one that `narrow` or `wide` lists. `wide` may be `words`. */
BB_INLINE void gather(const bb_keys *keys, size_t first, const uint32_t *narrow,
                      const uint64_t *wide, size_t count, uint64_t *words) {
#define ROW (narrow ? narrow[first + i] : wide ? wide[i] : first + i)
    const void *items = keys->items;
    // NOLINTBEGIN(bugprone-signed-char-misuse,cert-str34-c): the sign is meant to be extended
    switch (keys->type) {
    case BB_KEYS_I8:
        GATHER(int8_t);
    case BB_KEYS_U8:
        GATHER(uint8_t);
    case BB_KEYS_I16:
        GATHER(int16_t);
    case BB_KEYS_U16:
        GATHER(uint16_t);
    case BB_KEYS_I32:
        GATHER(int32_t);
    case BB_KEYS_U32:
        GATHER(uint32_t);
    default:
        GATHER(uint64_t);
    }
    // NOLINTEND(bugprone-signed-char-misuse,cert-str34-c)
}

static const uint64_t *read_integers(const bb_bulk *bulk, const bb_keys *keys, size_t first,
                                     size_t count, uint64_t *restrict words) {
    if (keys->selection) {
        gather(keys, first, keys->selection, nullptr, count, words);
    } else if (bb_integer_bytes(keys->type) == 8) {
        return (const uint64_t *)keys->items + first;
    } else if (bb_integer_bytes(keys->type) == 4) {
        bulk->widen((const uint32_t *)keys->items + first, keys->type == BB_KEYS_I32, count, words);
    } else {
        gather(keys, first, nullptr, nullptr, count, words);
    }
    return words;
}

static void keep_only(const bb_bulk *bulk, const uint64_t *kept, size_t first, bb_chunk *chunk) {
    chunk->count =
        bulk->keep(chunk->keys, first, (const uint8_t *)kept, chunk->count, chunk->scratch);
    chunk->keys = chunk->scratch;
}

/* A null's string may not exist, so rows are chosen before any is read. */
static void read_strings(const bb_filter *filter, const bb_keys *keys, size_t first,
                         bb_chunk *chunk) {
    const bb_bulk *bulk = filter->backend->bulk;
    chunk->keys = nullptr;
    if (keys->selection) {
        bulk->widen(keys->selection + first, false, chunk->count, chunk->scratch);
        chunk->keys = chunk->scratch;
    }
    if (keys->validity) {
        keep_only(bulk, chunk->valid, first, chunk);
    }
    if (chunk->keys) {
        bb_hash_rows(filter, keys, chunk->scratch, chunk->count);
    } else {
        bb_hash_strings(filter, keys, first, chunk->count, chunk->scratch);
    }
    chunk->keys = chunk->scratch;
}

/* Replaces the chunk's indices, which came from `rows` rows, with the values that they name. */
static void look_up_values(const bb_filter *filter, const bb_keys *keys, size_t rows,
                           bb_chunk *chunk) {
    const bb_keys values = bb_dictionary_of(keys);
    if (values.validity) {
        uint64_t valid[BB_CHUNK_BITMAP_WORDS] = {0};
        for (size_t i = 0; i < chunk->count; i++) {
            valid[i / 64] |= bit_at(values.validity, values.validity_offset + chunk->keys[i])
                             << i % 64;
        }
        filter->backend->bulk->deposit(chunk->valid, (rows + 63) / 64, valid);
        keep_only(filter->backend->bulk, valid, 0, chunk);
    }
    if (bb_integer_bytes(values.type)) {
        gather(&values, 0, nullptr, chunk->scratch, chunk->count, chunk->scratch);
    } else {
        bb_hash_rows(filter, &values, chunk->scratch, chunk->count);
    }
}

/* Parquet stores narrow integers as INT32, and dates as INT32 days, and hashes those four bytes. */
static void hash_as_int32(bb_key_type type, bb_chunk *chunk) {
    enum { MILLISECONDS_A_DAY = 86400000 };
    if (type == BB_KEYS_DATE64) {
        for (size_t i = 0; i < chunk->count; i++) {
            chunk->scratch[i] = (uint64_t)((int64_t)chunk->keys[i] / MILLISECONDS_A_DAY);
        }
        chunk->keys = chunk->scratch;
    }
    bb_hash_low_halves(chunk->scratch, chunk->count);
}

void bb_read_chunk(const bb_filter *filter, const bb_keys *keys, size_t first, size_t count,
                   bool drops_nulls, bb_chunk *chunk) {
    const bb_bulk *bulk = filter->backend->bulk;
    const bb_key_type type = keys->dictionary ? keys->dictionary_type : keys->type;
    drops_nulls &= keys->validity || keys->dictionary;
    chunk->count = count;
    chunk->mixed = filter->hash->trusts_hashes && type != BB_KEYS_U64;
    if (drops_nulls) {
        read_validity(keys, first, count, chunk->valid);
    }
    if (!bb_integer_bytes(keys->type)) {
        read_strings(filter, keys, first, chunk);
        return;
    }
    chunk->keys = read_integers(bulk, keys, first, count, chunk->scratch);
    if (drops_nulls) {
        keep_only(bulk, chunk->valid, 0, chunk);
    }
    if (keys->dictionary) {
        look_up_values(filter, keys, count, chunk);
    }
    if (chunk->mixed && bb_integer_bytes(type) && type != BB_KEYS_HASHES) {
        hash_as_int32(type, chunk);
    }
}
