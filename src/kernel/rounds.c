#include "rounds.h"

/* Fewer keys are quicker one at a time: in cache, and beyond it. There, each round of lookups
 * waits for the one before. */
enum { FEWEST_NEAR = 48, FEWEST_FAR_LOOKUPS = 32, FEWEST_FAR_INSERTS = 12 };

static unsigned rounds_of(const bb_filter *filter) {
    return filter->spec->geometry(filter->k).rounds;
}

/* Pads a few keys to a group with copies of the last, which change no bit and get no answer. */
static size_t run_round(const bb_filter *filter, bb_op op, const uint64_t *keys, size_t count,
                        uint8_t *bitmap, uint64_t multiplier) {
    if (count == 0 || count >= BB_GROUP) {
        return count ? filter->batch->pipelined[op](filter, keys, count, bitmap, multiplier) : 0;
    }
    uint64_t padded[BB_GROUP];
    uint8_t answers = 0;
    for (size_t i = 0; i < BB_GROUP; i++) {
        padded[i] = keys[bb_min(i, count - 1)];
    }
    filter->batch->pipelined[op](filter, padded, BB_GROUP, &answers, multiplier);
    answers &= (uint8_t)((1U << count) - 1);
    if (op == BB_OP_TEST) {
        *bitmap = answers;
    }
    return (size_t)__builtin_popcount(answers);
}

/* Each round tests one bit, and only of the keys that are still in doubt. */
static size_t test_in_rounds(const bb_filter *filter, bb_chunk *chunk, uint8_t *bitmap) {
    const bb_bulk *bulk = filter->backend->bulk;
    const unsigned rounds = rounds_of(filter);
    uint64_t in_doubt[BB_CHUNK_BITMAP_WORDS] = {0}, passed[BB_CHUNK_BITMAP_WORDS] = {0};
    uint64_t multiplier = BB_BLOCK_MULTIPLIER;
    const uint64_t *keys = chunk->keys;
    size_t count = chunk->count, left = count;
    for (unsigned round = 0; round < rounds && left; round++) {
        uint8_t *answers = (uint8_t *)(round ? passed : in_doubt);
        left = run_round(filter, BB_OP_TEST, keys, count, answers, multiplier);
        if (left < count) {
            if (round) {
                bulk->deposit(in_doubt, (chunk->count + 63) / 64, passed);
            }
            count = bulk->keep(keys, 0, answers, count, chunk->scratch);
            keys = chunk->scratch;
        }
        multiplier *= BB_BLOCK_MULTIPLIER;
    }
    memcpy(bitmap, in_doubt, bb_bitmap_bytes(chunk->count));
    return left;
}

static void run_every_round(const bb_filter *filter, bb_op op, const uint64_t *keys, size_t count,
                            uint8_t *bitmap) {
    uint64_t multiplier = BB_BLOCK_MULTIPLIER;
    for (unsigned round = rounds_of(filter); round > 0; round--) {
        run_round(filter, op, keys, count, bitmap, multiplier);
        multiplier *= BB_BLOCK_MULTIPLIER;
    }
}

/* In rounds, a later key could set a bit before an earlier key had seen it clear. So the rounds
 * only bring the lines into cache, and then the keys go one at a time. */
static size_t mark_new_in_order(const bb_filter *filter, const bb_chunk *chunk, uint8_t *bitmap) {
    enum { KEYS_AT_ONCE = 512, CACHED_BYTES = 1 << 20 };
    size_t ones = 0;
    for (size_t first = 0; first < chunk->count; first += KEYS_AT_ONCE) {
        size_t count = bb_min(KEYS_AT_ONCE, chunk->count - first);
        if (filter->size > CACHED_BYTES) {
            run_every_round(filter, BB_OP_TEST, chunk->keys + first, count, bitmap + first / 8);
        }
        ones += filter->one_key->singly[BB_OP_MARK_NEW](filter, chunk->keys + first, count,
                                                        bitmap + first / 8, BB_BLOCK_MULTIPLIER);
    }
    return ones;
}

size_t bb_run_rounds(const bb_filter *filter, bb_op op, bb_chunk *chunk, uint8_t *bitmap) {
    const size_t fewest_far = op == BB_OP_TEST ? FEWEST_FAR_LOOKUPS : FEWEST_FAR_INSERTS;
    if (chunk->count < (filter->size < BB_PREFETCH_FROM_BYTES ? FEWEST_NEAR : fewest_far)) {
        return filter->one_key->singly[op](filter, chunk->keys, chunk->count, bitmap,
                                           chunk->mixed ? BB_BLOCK_MULTIPLIER : 0);
    }
    bb_mix_chunk(filter, chunk);
    if (op == BB_OP_MARK) {
        run_every_round(filter, op, chunk->keys, chunk->count, bitmap);
        return 0;
    }
    return op == BB_OP_TEST ? test_in_rounds(filter, chunk, bitmap)
                            : mark_new_in_order(filter, chunk, bitmap);
}

void bb_mark_range(const bb_filter *filter, bb_chunk *chunk, uint64_t start, uint64_t size) {
    uint8_t in_range[BB_CHUNK / 2 / 8];
    uint64_t *owned = chunk->scratch + BB_CHUNK / 2, multiplier = BB_BLOCK_MULTIPLIER;
    bb_mix_chunk(filter, chunk);
    for (unsigned round = rounds_of(filter); round > 0; round--) {
        filter->batch->find_in_range(filter, chunk->keys, chunk->count, in_range, multiplier, start,
                                     size);
        size_t count = filter->backend->bulk->keep(chunk->keys, 0, in_range, chunk->count, owned);
        run_round(filter, BB_OP_MARK, owned, count, in_range, multiplier);
        multiplier *= BB_BLOCK_MULTIPLIER;
    }
}
