/* The public batch calls. Plain integers go straight to the kernels, and the rest in chunks. */
#include "rounds.h"

/* The frames that hold a chunk stay apart, so that no call pays for one that it does not need. */
#define OWN_FRAME [[gnu::noinline]] static

BB_INLINE bool is_few(const bb_filter *filter, bb_op op, size_t count) {
    return count - 1 < filter->most_few[op];
}

BB_INLINE size_t run_few(const bb_filter *filter, bb_op op, const uint64_t *keys, size_t count,
                         uint8_t *bitmap, bool mixed) {
    const bb_key_functions *loops = mixed ? &filter->of_hash : &filter->of_integer;
    return op == BB_OP_TEST   ? loops->test_few(filter, keys, count, bitmap)
           : op == BB_OP_MARK ? (size_t)loops->mark_few(filter, keys, count)
                              : loops->mark_new_few(filter, keys, count, bitmap);
}

/* Whether the kernels can take this many words without a chunk. */
BB_INLINE bool is_direct(const bb_filter *filter, bb_op op, size_t count) {
    return is_few(filter, op, count) || (filter->one_pass && count);
}

BB_INLINE size_t run_direct(const bb_filter *filter, bb_op op, const uint64_t *keys, size_t count,
                            uint8_t *bitmap, bool mixed) {
    return is_few(filter, op, count)
               ? run_few(filter, op, keys, count, bitmap, mixed)
               : filter->passes[op](filter, keys, count, bitmap,
                                    (bb_job){.op = (uint8_t)op, .mixed = mixed});
}

static size_t run_chunk(const bb_filter *filter, bb_op op, bb_chunk *chunk, uint8_t *bitmap) {
    if (is_direct(filter, op, chunk->count)) {
        return run_direct(filter, op, chunk->keys, chunk->count, bitmap, chunk->mixed);
    }
    return chunk->count ? bb_run_rounds(filter, op, chunk, bitmap) : 0;
}

/* Runs the keys from `first` to `end`, whose answers start at the bitmap's first bit. */
OWN_FRAME size_t run_in_chunks(const bb_filter *filter, bb_op op, const bb_keys *keys, size_t first,
                               size_t end, uint8_t *bitmap) {
    /* A null's slot in a column of integers may be looked up: that is cheaper than leaving it out,
     * since only the few rows that pass then need their validity read. */
    const bool nulls_last = op == BB_OP_TEST && bb_integer_bytes(keys->type) && !keys->dictionary;
    bb_chunk chunk;
    size_t ones = 0;
    for (size_t done = 0; first + done < end; done += BB_CHUNK) {
        const size_t count = bb_min(BB_CHUNK, end - first - done);
        uint8_t *answers = op == BB_OP_MARK ? nullptr : bitmap + done / 8;
        bb_read_chunk(filter, keys, first + done, count, !nulls_last, &chunk);
        if (op == BB_OP_MARK || !(keys->validity || keys->dictionary)) {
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

/* A few strings are not worth a chunk. */
OWN_FRAME size_t run_few_strings(const bb_filter *filter, bb_op op, const bb_bytes *strings,
                                 size_t count, uint8_t *bitmap) {
    uint64_t hashes[BB_MOST_FEW];
    for (size_t i = 0; i < count; i++) {
        hashes[i] = bb_hash(filter, strings[i].data, strings[i].len);
    }
    return run_few(filter, op, hashes, count, bitmap, true);
}

BB_INLINE size_t run_part(const bb_filter *filter, bb_op op, const bb_keys *keys, size_t first,
                          size_t end, uint8_t *bitmap) {
    const size_t count = end - first;
    if (!keys->selection && !keys->validity && !keys->dictionary) {
        if (keys->type <= BB_KEYS_HASHES && is_direct(filter, op, count)) {
            return run_direct(filter, op, (const uint64_t *)keys->items + first, count, bitmap,
                              keys->type == BB_KEYS_HASHES && filter->hash->trusts_hashes);
        }
        if (keys->type == BB_KEYS_BYTES && is_few(filter, op, count)) {
            return run_few_strings(filter, op, (const bb_bytes *)keys->items + first, count,
                                   bitmap);
        }
    }
    return run_in_chunks(filter, op, keys, first, end, bitmap);
}

BB_INLINE bb_status check_insert(const bb_filter *filter, const bb_keys *keys) {
    bb_status status = bb_check_keys(filter, keys);
    return status == BB_OK && filter->read_only ? BB_ERROR_READ_ONLY : status;
}

bb_status bb_insert_batch_ptr(bb_filter *filter, const bb_keys *keys) {
    bb_status status = check_insert(filter, keys);
    if (status == BB_OK) {
        run_part(filter, BB_OP_MARK, keys, 0, keys->count, nullptr);
    }
    return status;
}

OWN_FRAME bb_status insert_as_column(bb_filter *filter, const uint64_t *keys, size_t count) {
    const bb_keys column = bb_keys_u64(keys, count);
    return bb_insert_batch_ptr(filter, &column);
}

OWN_FRAME bb_status insert_in_one_pass(bb_filter *filter, const uint64_t *keys, size_t count) {
    run_direct(filter, BB_OP_MARK, keys, count, nullptr, false);
    return BB_OK;
}

/* A few keys cannot pay for a frame: this way there is only a jump. */
bb_status bb_insert_u64_batch(bb_filter *filter, const uint64_t *keys, size_t count) {
    if (!filter || !keys || filter->read_only || !is_direct(filter, BB_OP_MARK, count)) {
        return insert_as_column(filter, keys, count);
    }
    return is_few(filter, BB_OP_MARK, count) ? filter->of_integer.mark_few(filter, keys, count)
                                             : insert_in_one_pass(filter, keys, count);
}

bb_status bb_insert_new_batch_ptr(bb_filter *filter, const bb_keys *keys, uint8_t *bitmap,
                                  size_t *new_count) {
    bb_status status =
        keys && keys->count && !bitmap ? BB_ERROR_ARGUMENT : check_insert(filter, keys);
    if (status == BB_OK) {
        size_t count = run_part(filter, BB_OP_MARK_NEW, keys, 0, keys->count, bitmap);
        if (new_count) {
            *new_count = count;
        }
    }
    return status;
}

OWN_FRAME void mark_range(const bb_filter *filter, const bb_keys *keys, uint64_t start,
                          uint64_t size) {
    bb_chunk chunk;
    for (size_t first = 0; first < keys->count; first += BB_SHARD_CHUNK) {
        bb_read_chunk(filter, keys, first, bb_min(BB_SHARD_CHUNK, keys->count - first), true,
                      &chunk);
        bb_mark_range(filter, &chunk, start, size);
    }
}

bb_status bb_insert_shard_ptr(bb_filter *filter, const bb_keys *keys, unsigned shard,
                              unsigned shards) {
    bb_status status = shard >= shards ? BB_ERROR_ARGUMENT : check_insert(filter, keys);
    if (status != BB_OK || shards == 1) {
        return status != BB_OK ? status : bb_insert_batch_ptr(filter, keys);
    }
    if (bb_blocks_overlap(filter->spec)) {
        return BB_ERROR_UNSUPPORTED;
    }
    /* Whole lines, so that no two owners share one. */
    uint64_t lines = (filter->size + BB_LINE_BYTES - 1) / BB_LINE_BYTES;
    uint64_t share = (lines + shards - 1) / shards * BB_LINE_BYTES;
    mark_range(filter, keys, shard * share, share);
    return BB_OK;
}

/* Keys that cannot be read may be present: any other answer could be a false negative. */
static size_t pass_all(size_t count, uint8_t *bitmap) {
    for (size_t i = 0; i < count; i += 8) {
        bitmap[i / 8] = (uint8_t)(0xff >> (8 - bb_min(count - i, 8)));
    }
    return count;
}

bb_status bb_may_contain_batch_ptr(const bb_filter *filter, const bb_keys *keys, uint8_t *bitmap,
                                   size_t *present) {
    if (!keys || (keys->count && !bitmap) || !present) {
        return BB_ERROR_ARGUMENT;
    }
    bb_status status = bb_check_keys(filter, keys);
    *present = status == BB_OK ? run_part(filter, BB_OP_TEST, keys, 0, keys->count, bitmap)
                               : pass_all(keys->count, bitmap);
    return status;
}

OWN_FRAME size_t look_up_as_column(const bb_filter *filter, const uint64_t *keys, size_t count,
                                   uint8_t *bitmap) {
    const bb_keys column = bb_keys_u64(keys, count);
    return run_in_chunks(filter, BB_OP_TEST, &column, 0, count, bitmap);
}

size_t bb_may_contain_u64_batch(const bb_filter *filter, const uint64_t *keys, size_t count,
                                uint8_t *bitmap) {
    return is_direct(filter, BB_OP_TEST, count)
               ? run_direct(filter, BB_OP_TEST, keys, count, bitmap, false)
               : look_up_as_column(filter, keys, count, bitmap);
}

/* Writes either kind of row numbers. */
static bb_status select_rows(const bb_filter *filter, const bb_keys *keys, uint64_t *wide,
                             uint32_t *narrow, size_t *selected) {
    enum { ROWS_AT_ONCE = 2 * BB_CHUNK };
    if (!filter || !keys || (keys->count && !wide && !narrow) || !selected) {
        return BB_ERROR_ARGUMENT;
    }
    const bb_bulk *bulk = filter->backend->bulk;
    const bb_status status = bb_check_keys(filter, keys);
    size_t total = 0;
    for (size_t first = 0; first < keys->count; first += ROWS_AT_ONCE) {
        uint8_t bitmap[ROWS_AT_ONCE / 8];
        const size_t count = bb_min(ROWS_AT_ONCE, keys->count - first);
        const uint32_t *rows = keys->selection ? keys->selection + first : nullptr;
        status == BB_OK ? run_part(filter, BB_OP_TEST, keys, first, first + count, bitmap)
                        : pass_all(count, bitmap);
        if (narrow) {
            total += bulk->keep_u32(rows, (uint32_t)first, bitmap, count, narrow + total);
            continue;
        }
        uint64_t *next = wide + total;
        if (rows) {
            bulk->widen(rows, false, count, next);
        }
        total += bulk->keep(rows ? next : nullptr, first, bitmap, count, next);
    }
    *selected = total;
    return status;
}

bb_status bb_select_batch_ptr(const bb_filter *filter, const bb_keys *keys, uint64_t *positions,
                              size_t *selected) {
    return select_rows(filter, keys, positions, nullptr, selected);
}

bb_status bb_select_batch_u32_ptr(const bb_filter *filter, const bb_keys *keys, uint32_t *rows,
                                  size_t *selected) {
    return keys && keys->count > UINT64_C(1) << 32
               ? BB_ERROR_ARGUMENT
               : select_rows(filter, keys, nullptr, rows, selected);
}
