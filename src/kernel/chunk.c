#include "chunk.h"
#include "string_batch.h"

BB_INLINE uint64_t bit_at(const uint8_t *bitmap, size_t bit) {
    return (uint64_t)bitmap[bit / 8] >> bit % 8 & 1;
}

static void read_validity(const bb_keys *keys, size_t first, size_t count, uint64_t *valid) {
    const uint8_t *validity = keys->validity;
    const size_t offset = keys->validity_offset;
    for (size_t done = 0; done < count; done += 64) {
        const size_t part = bb_min(64, count - done), start = offset + first + done;
        uint64_t word = 0;
        if (keys->selection) {
            const uint32_t *rows = keys->selection + first + done;
            for (size_t i = part; i-- > 0;) {
                word = 2 * word + bit_at(validity, offset + rows[i]);
            }
        } else if (part == 64) { /* the ninth byte is read only if it holds some of the bits */
            word = bb_load_word(validity + start / 8) >> start % 8 |
                   (uint64_t)validity[(start + 63) / 8] << (63 - start % 8) << 1;
        } else {
            for (size_t i = part; i-- > 0;) {
                word = 2 * word + bit_at(validity, start + i);
            }
        }
        valid[done / 64] = word;
    }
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
                   bb_chunk *chunk) {
    const bool trusting = filter->hash->trusts_hashes;
    chunk->count = count;
    chunk->mixed = trusting && keys->type != BB_KEYS_U64;
    if (keys->validity) {
        read_validity(keys, first, count, chunk->valid);
    }
    /* Parquet hashes a 32-bit value as its four bytes. */
    if (keys->type <= BB_KEYS_HASHES || (keys->type == BB_KEYS_U32 && !trusting)) {
        chunk->keys = read_integers(filter->backend->bulk, keys, first, count, chunk->scratch);
        if (keys->validity) {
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
