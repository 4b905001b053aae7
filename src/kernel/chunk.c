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
    bb_clear_nulls(keys, first, count, valid);
}

static const uint64_t *read_integers(const bb_bulk *bulk, const bb_keys *keys, size_t first,
                                     size_t count, uint64_t *restrict words) {
    const uint32_t *narrow = keys->items, *rows = keys->selection;
    const uint64_t *wide = keys->items;
    if (!rows && keys->type != BB_KEYS_U32) {
        return wide + first;
    }
    if (!rows) {
        bulk->widen(narrow + first, count, words);
    } else if (keys->type == BB_KEYS_U32) {
        BB_UNROLL
        for (size_t i = 0; i < count; i++) {
            words[i] = narrow[rows[first + i]];
        }
    } else {
        BB_UNROLL
        for (size_t i = 0; i < count; i++) {
            words[i] = wide[rows[first + i]];
        }
    }
    return words;
}

static void drop_nulls(const bb_bulk *bulk, size_t first, bb_chunk *chunk) {
    chunk->count =
        bulk->keep(chunk->keys, first, (const uint8_t *)chunk->valid, chunk->count, chunk->scratch);
    chunk->keys = chunk->scratch;
}

/* A null's string may not exist, so rows are chosen before any is read. */
static void read_strings(const bb_filter *filter, const bb_keys *keys, size_t first,
                         bb_chunk *chunk) {
    const bb_bulk *bulk = filter->backend->bulk;
    chunk->keys = NULL;
    if (keys->selection) {
        bulk->widen(keys->selection + first, chunk->count, chunk->scratch);
        chunk->keys = chunk->scratch;
    }
    if (keys->validity) {
        drop_nulls(bulk, first, chunk);
    }
    if (chunk->keys) {
        bb_hash_rows(filter, keys, chunk->scratch, chunk->count);
    } else {
        bb_hash_strings(filter, keys, first, chunk->count, chunk->scratch);
    }
    chunk->keys = chunk->scratch;
}

void bb_read_chunk(const bb_filter *filter, const bb_keys *keys, size_t first, size_t count,
                   bool drops_nulls, bb_chunk *chunk) {
    drops_nulls &= keys->validity != NULL;
    chunk->count = count;
    chunk->mixed = filter->hash->trusts_hashes && keys->type != BB_KEYS_U64;
    if (drops_nulls) {
        read_validity(keys, first, count, chunk->valid);
    }
    if (bb_holds_integers(filter, keys)) {
        chunk->keys = read_integers(filter->backend->bulk, keys, first, count, chunk->scratch);
        if (drops_nulls) {
            drop_nulls(filter->backend->bulk, 0, chunk);
        }
    } else {
        read_strings(filter, keys, first, chunk);
    }
    if (filter->hash->mix) {
        bb_mix_chunk(filter, chunk);
    }
}

void bb_mix_chunk(const bb_filter *filter, bb_chunk *chunk) {
    if (!chunk->mixed) {
        (filter->hash->mix ? filter->hash->mix : filter->batch->mix)(chunk->keys, chunk->count,
                                                                     filter->salt, chunk->scratch);
        chunk->keys = chunk->scratch;
        chunk->mixed = true;
    }
}
