/* The public batch calls. Plain integers go straight to the kernels, and the rest in chunks. */
#include "rounds.h"

enum { FEW_STRINGS = 12 };

/* The frames that hold a chunk stay apart, so that no call pays for one that it does not need. */
#define OWN_FRAME __attribute__((noinline)) static

/* Whether single keys beat the pipeline, which would run all of a second group for a few more. */
BB_INLINE bool is_few(size_t count) {
    return count - 1 < BB_GROUP + BB_GROUP / 2 && count != BB_GROUP;
}

BB_INLINE size_t run_pass(const bb_filter *filter, bb_op op, const uint64_t *keys, size_t count,
                          uint8_t *bitmap, bool mixed) {
    if (!mixed && op != BB_OP_MARK_NEW && is_few(count)) {
        return op == BB_OP_TEST ? filter->one_key->test_few(filter, keys, count, bitmap)
                                : (size_t)filter->one_key->mark_few(filter, keys, count);
    }
    const bb_pass *passes = count < BB_GROUP ? filter->one_key->singly : filter->batch->pipelined;
    return passes[op](filter, keys, count, bitmap, mixed ? BB_BLOCK_MULTIPLIER : 0);
}

static size_t run_chunk(const bb_filter *filter, bb_op op, bb_chunk *chunk, uint8_t *bitmap) {
    return filter->direct || !bb_takes_rounds(filter->spec)
               ? run_pass(filter, op, chunk->keys, chunk->count, bitmap, chunk->mixed)
               : bb_run_rounds(filter, op, chunk, bitmap);
}

/* Runs the keys from `first` to `end`, whose answers start at the bitmap's first bit. */
OWN_FRAME size_t run_in_chunks(const bb_filter *filter, bb_op op, const bb_keys *keys, size_t first,
                               size_t end, uint8_t *bitmap) {
    bb_chunk chunk;
    size_t ones = 0;
    for (size_t done = 0; first + done < end; done += BB_CHUNK) {
        const size_t count = bb_min(BB_CHUNK, end - first - done);
        uint8_t *answers = op == BB_OP_MARK ? NULL : bitmap + done / 8;
        /* A null's slot in a column of integers may be looked up: that is cheaper than leaving it
         * out, since only the few rows that pass then need their validity read. */
        const bool nulls_last = op == BB_OP_TEST && bb_holds_integers(filter, keys);
        bb_read_chunk(filter, keys, first + done, count, !nulls_last, &chunk);
        if (op == BB_OP_MARK || !keys->validity) {
            ones += run_chunk(filter, op, &chunk, answers);
            continue;
        }
        uint64_t passed[BB_CHUNK_BITMAP_WORDS] = {0};
        ones += run_chunk(filter, op, &chunk, (uint8_t *)passed);
        if (nulls_last) {
            ones -= bb_clear_nulls(keys, first + done, count, passed);
        } else {
            filter->backend->bulk->deposit(chunk.valid, (count + 63) / 64, passed);
        }
        memcpy(answers, nulls_last ? passed : chunk.valid, bb_bitmap_bytes(count));
    }
    return ones;
}

/* Whether the kernels take this many integers as they are. */
BB_INLINE bool is_direct(const bb_filter *filter, size_t count) {
    return filter->direct || (count < BB_GROUP && !filter->hash->mix);
}

/* A few strings are not worth a chunk. */
OWN_FRAME size_t run_few_strings(const bb_filter *filter, bb_op op, const bb_bytes *strings,
                                 size_t count, uint8_t *bitmap) {
    uint64_t hashes[FEW_STRINGS];
    for (size_t i = 0; i < count; i++) {
        hashes[i] = bb_hash(filter, strings[i].data, strings[i].len);
    }
    return run_pass(filter, op, hashes, count, bitmap, filter->hash->trusts_hashes);
}

BB_INLINE size_t run_part(const bb_filter *filter, bb_op op, const bb_keys *keys, size_t first,
                          size_t end, uint8_t *bitmap) {
    const size_t count = end - first;
    if (count && !keys->selection && !keys->validity && is_direct(filter, count)) {
        if (keys->type <= BB_KEYS_HASHES) {
            return run_pass(filter, op, (const uint64_t *)keys->items + first, count, bitmap,
                            keys->type == BB_KEYS_HASHES && filter->hash->trusts_hashes);
        }
        if (keys->type == BB_KEYS_BYTES && count <= FEW_STRINGS) {
            return run_few_strings(filter, op, (const bb_bytes *)keys->items + first, count,
                                   bitmap);
        }
    }
    return run_in_chunks(filter, op, keys, first, end, bitmap);
}

OWN_FRAME size_t run_integers_in_chunks(const bb_filter *filter, bb_op op, const uint64_t *integers,
                                        size_t count, uint8_t *bitmap) {
    const bb_keys keys = bb_keys_u64(integers, count);
    return run_in_chunks(filter, op, &keys, 0, count, bitmap);
}

BB_INLINE size_t run_integers(const bb_filter *filter, bb_op op, const uint64_t *keys, size_t count,
                              uint8_t *bitmap) {
    return is_direct(filter, count) ? run_pass(filter, op, keys, count, bitmap, false)
                                    : run_integers_in_chunks(filter, op, keys, count, bitmap);
}

/* Only then may an Arrow column have no data. */
static bool are_all_empty(const bb_keys *keys) {
    const size_t width = keys->type == BB_KEYS_ARROW ? sizeof(int32_t) : sizeof(int64_t);
    for (size_t i = 0; i < keys->count; i++) {
        const char *offset =
            (const char *)keys->items + width * (keys->selection ? keys->selection[i] : i);
        if (memcmp(offset, offset + width, width) != 0) {
            return false;
        }
    }
    return true;
}

BB_INLINE bool is_column(const bb_keys *keys) {
    const bool is_arrow = keys->type == BB_KEYS_ARROW || keys->type == BB_KEYS_ARROW_LARGE;
    return (unsigned)keys->type <= BB_KEYS_FIXED &&
           (keys->items || !keys->count || (keys->type == BB_KEYS_FIXED && !keys->width)) &&
           (!is_arrow || keys->arrow_data || are_all_empty(keys));
}

BB_INLINE bb_status check_insert(const bb_filter *filter, const bb_keys *keys) {
    return !filter || !is_column(keys) ? BB_ERROR_ARGUMENT
           : filter->read_only         ? BB_ERROR_READ_ONLY
                                       : BB_OK;
}

bb_status bb_insert_batch_at(bb_filter *filter, const bb_keys *keys) {
    bb_status status = check_insert(filter, keys);
    if (status == BB_OK) {
        run_part(filter, BB_OP_MARK, keys, 0, keys->count, NULL);
    }
    return status;
}

bb_status(bb_insert_batch)(bb_filter *filter, bb_keys keys) {
    return bb_insert_batch_at(filter, &keys);
}

OWN_FRAME bb_status insert_integers(bb_filter *filter, const uint64_t *keys, size_t count) {
    const bb_keys column = bb_keys_u64(keys, count);
    bb_status status = check_insert(filter, &column);
    if (status == BB_OK) {
        run_integers(filter, BB_OP_MARK, keys, count, NULL);
    }
    return status;
}

bb_status bb_insert_u64_batch(bb_filter *filter, const uint64_t *keys, size_t count) {
    /* A few keys cannot pay for a frame: this way there is only a jump. */
    return filter && keys && filter->direct && !filter->read_only && is_few(count)
               ? filter->one_key->mark_few(filter, keys, count)
               : insert_integers(filter, keys, count);
}

bb_status bb_insert_new_batch(bb_filter *filter, bb_keys keys, uint8_t *bitmap, size_t *new_count) {
    bb_status status = keys.count && !bitmap ? BB_ERROR_ARGUMENT : check_insert(filter, &keys);
    if (status == BB_OK) {
        size_t count = run_part(filter, BB_OP_MARK_NEW, &keys, 0, keys.count, bitmap);
        if (new_count) {
            *new_count = count;
        }
    }
    return status;
}

OWN_FRAME void mark_range(const bb_filter *filter, const bb_keys *keys, uint64_t start,
                          uint64_t size) {
    bb_chunk chunk;
    for (size_t first = 0; first < keys->count; first += BB_CHUNK / 2) {
        bb_read_chunk(filter, keys, first, bb_min(BB_CHUNK / 2, keys->count - first), true, &chunk);
        bb_mark_range(filter, &chunk, start, size);
    }
}

bb_status bb_insert_shard(bb_filter *filter, bb_keys keys, unsigned shard, unsigned shards) {
    bb_status status = shard >= shards ? BB_ERROR_ARGUMENT : check_insert(filter, &keys);
    if (status != BB_OK || shards == 1) {
        return status != BB_OK ? status : bb_insert_batch(filter, keys);
    }
    if (bb_blocks_overlap(filter->spec)) {
        return BB_ERROR_UNSUPPORTED;
    }
    /* Whole lines, so that no two owners share one. */
    uint64_t lines = (filter->size + BB_LINE_BYTES - 1) / BB_LINE_BYTES;
    uint64_t share = (lines + shards - 1) / shards * BB_LINE_BYTES;
    mark_range(filter, &keys, shard * share, share);
    return BB_OK;
}

size_t bb_may_contain_batch_at(const bb_filter *filter, const bb_keys *keys, uint8_t *bitmap) {
    return run_part(filter, BB_OP_TEST, keys, 0, keys->count, bitmap);
}

size_t(bb_may_contain_batch)(const bb_filter *filter, bb_keys keys, uint8_t *bitmap) {
    return bb_may_contain_batch_at(filter, &keys, bitmap);
}

size_t bb_may_contain_u64_batch(const bb_filter *filter, const uint64_t *keys, size_t count,
                                uint8_t *bitmap) {
    return run_integers(filter, BB_OP_TEST, keys, count, bitmap);
}

/* Writes either kind of row numbers. */
static size_t select_rows(const bb_filter *filter, const bb_keys *keys, uint64_t *wide,
                          uint32_t *narrow) {
    enum { ROWS_AT_ONCE = 2 * BB_CHUNK };
    const bb_bulk *bulk = filter->backend->bulk;
    size_t selected = 0;
    for (size_t first = 0; first < keys->count; first += ROWS_AT_ONCE) {
        uint8_t bitmap[ROWS_AT_ONCE / 8];
        const size_t count = bb_min(ROWS_AT_ONCE, keys->count - first);
        const uint32_t *rows = keys->selection ? keys->selection + first : NULL;
        run_part(filter, BB_OP_TEST, keys, first, first + count, bitmap);
        if (narrow) {
            selected += bulk->keep_u32(rows, (uint32_t)first, bitmap, count, narrow + selected);
            continue;
        }
        uint64_t *next = wide + selected;
        if (rows) {
            bulk->widen(rows, count, next);
        }
        selected += bulk->keep(rows ? next : NULL, first, bitmap, count, next);
    }
    return selected;
}

size_t bb_select_batch(const bb_filter *filter, bb_keys keys, uint64_t *positions) {
    return select_rows(filter, &keys, positions, NULL);
}

bb_status bb_select_batch_u32(const bb_filter *filter, bb_keys keys, uint32_t *rows,
                              size_t *selected) {
    if (!filter || !is_column(&keys) || (keys.count && !rows) || !selected ||
        keys.count > UINT64_C(1) << 32) {
        return BB_ERROR_ARGUMENT;
    }
    *selected = rows ? select_rows(filter, &keys, NULL, rows) : 0;
    return BB_OK;
}
