#include "rounds.h"

/* Fills the last group with copies of the last key, which change no bit. Returns the new count. */
static size_t pad(uint64_t *keys, size_t count) {
    for (; count % BB_GROUP; count++) {
        keys[count] = keys[count - 1];
    }
    return count;
}

/* Clears the answers that the copies got, and returns how many of them were ones. */
static size_t drop_padding(uint8_t *bitmap, size_t count) {
    if (count % BB_GROUP == 0) {
        return 0;
    }
    const unsigned last = bitmap[count / 8];
    bitmap[count / 8] = (uint8_t)(last & ((1U << count % 8) - 1));
    return last >> 7 ? BB_GROUP - count % BB_GROUP : 0;
}

/* A pass that writes over its keys must not repeat any, so those are padded to whole groups. */
static size_t run_round(const bb_filter *filter, const uint64_t *keys, size_t count,
                        uint8_t *bitmap, bb_job job) {
    job.mixed |= job.round > 0;
    if (keys != job.next) {
        return filter->passes[job.op](filter, keys, count, bitmap, job);
    }
    const size_t ones = filter->passes[job.op](filter, keys, pad(job.next, count), bitmap, job);
    return job.op == BB_OP_TEST ? ones - drop_padding(bitmap, count) : 0;
}

/* Each round tests one block, and only of the keys that are still in doubt. */
static size_t test_in_rounds(const bb_filter *filter, bb_chunk *chunk, uint8_t *bitmap) {
    const bb_bulk *bulk = filter->backend->bulk;
    const size_t words = (chunk->count + 63) / 64;
    uint64_t bitmaps[2 * BB_CHUNK_BITMAP_WORDS], *in_doubt = bitmaps, *passed = bitmaps + words;
    memset(bitmaps, 0, (2 * words + 2) * sizeof *bitmaps); /* all of it would slow a short batch */
    bb_job job = {.next = chunk->scratch, .op = BB_OP_TEST};
    size_t count = chunk->count, left = count;
    for (; job.round < filter->rounds && left; job.round++) {
        uint8_t *answers = (uint8_t *)(job.round ? passed : in_doubt);
        left = run_round(filter, job.round ? job.next : chunk->keys, count, answers, job);
        if (left < count && job.round) {
            bulk->deposit(in_doubt, words, passed);
        }
        if (left < count && job.round + 1 < filter->rounds) {
            count = bulk->keep(job.next, 0, answers, count, job.next);
        }
    }
    memcpy(bitmap, in_doubt, bb_bitmap_bytes(chunk->count));
    return left;
}

/* In rounds, a later key could set a bit before an earlier key had seen it clear. So the keys go
 * one at a time, and only their prefetches run ahead. */
static size_t mark_new_in_order(const bb_filter *filter, const bb_chunk *chunk, uint8_t *bitmap) {
    const bb_key_functions *one_key = &filter->of_integer;
    size_t ones = 0;
    for (size_t first = 0, fetched = 0; first < chunk->count; first += BB_GROUP) {
        for (; filter->far && fetched < bb_min(first + 3 * BB_GROUP, chunk->count); fetched++) {
            one_key->prefetch(filter, chunk->keys[fetched]);
        }
        ones += one_key->mark_new_few(filter, chunk->keys + first,
                                      bb_min(BB_GROUP, chunk->count - first), bitmap + first / 8);
    }
    return ones;
}

size_t bb_run_rounds(const bb_filter *filter, bb_op op, bb_chunk *chunk, uint8_t *bitmap) {
    if (op != BB_OP_MARK) {
        return (op == BB_OP_TEST ? test_in_rounds(filter, chunk, bitmap)
                                 : mark_new_in_order(filter, chunk, bitmap));
    }
    for (bb_job job = {.next = chunk->scratch, .op = BB_OP_MARK}; job.round < filter->rounds;
         job.round++) {
        if (job.round == 1) { /* once is enough, and each time would stall the next pass */
            chunk->count = pad(job.next, chunk->count);
        }
        run_round(filter, job.round ? job.next : chunk->keys, chunk->count, nullptr, job);
    }
    return 0;
}

void bb_mark_range(const bb_filter *filter, bb_chunk *chunk, uint64_t start, uint64_t size) {
    uint8_t in_range[BB_SHARD_CHUNK / 8];
    uint64_t *keys = chunk->scratch, *next = keys + BB_SHARD_CHUNK, *owned = next + BB_SHARD_CHUNK;
    memmove(keys, chunk->keys, chunk->count * sizeof *keys);
    const size_t padded = pad(keys, chunk->count);
    for (bb_job job = {.op = BB_OP_MARK, .mixed = chunk->mixed}; job.round < filter->rounds;
         job.round++, job.mixed = true) {
        job.next = next;
        filter->batch->find_in_range(filter, keys, padded, in_range, job, start, size);
        const size_t count = filter->backend->bulk->keep(keys, 0, in_range, padded, owned);
        job.next = owned;
        if (count) {
            run_round(filter, owned, count, nullptr, job);
        }
        uint64_t *used = keys;
        keys = next, next = used;
    }
}
