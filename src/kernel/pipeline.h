/* The batch pipeline. A group of keys is mixed, placed (given its offsets and words), prefetched
 * and probed, and each stage runs some groups behind the one before. See kernel.h. */
#ifndef BB_PIPELINE_H
#define BB_PIPELINE_H

#include "block.h"
#include "mix.h"

enum {
    DEPTH = 16, /* groups between mixing and probing: enough to hide a trip to memory */
    MOST_WORDS_AT_DEPTH = 4,
    RING_WORDS = DEPTH * GROUP * (1 + MOST_WORDS_AT_DEPTH),
    PLACING_LAG = 2, /* lets the mixed keys reach the cache before they are read as vectors */
    KEY_BYTES_AHEAD = 2048
};

/* What a pass needs of the filter, copied so that stores to the bits cannot alias it. */
typedef struct {
    bb_op op;
    bool shared;
    shape s;
    uint8_t *bits;
    uint64_t span, salt, multiplier, address_mask;
    bool mixed;
    bool scalar_offsets; /* vectors serve only whole addresses and spans of 32 bits */
    uint64_t *ring;
} context;

BB_INLINE context context_of(bb_op op, bool shared, unsigned max_k, const bb_filter *filter,
                             uint64_t multiplier) {
    bool masked = multiplier && !follows_parquet() && filter->hash->address_bits < 64;
    return (context){.op = op,
                     .shared = shared,
                     .s = {filter->k, max_k},
                     .bits = filter->bits,
                     .span = filter->span,
                     .salt = filter->salt,
                     .multiplier = multiplier && spec.geometry(max_k).rounds > 1
                                       ? multiplier
                                       : BB_BLOCK_MULTIPLIER,
                     .address_mask = masked ? bb_address_mask(filter->hash) : UINT64_MAX,
                     .mixed = multiplier != 0,
                     .scalar_offsets = LANES == 1 || masked || filter->span > UINT32_MAX};
}

/* A key with many words takes long enough that fewer groups hide its miss. */
BB_INLINE size_t depth_of(unsigned max_k) {
    return word_count(max_k) <= MOST_WORDS_AT_DEPTH ? DEPTH : DEPTH / 4;
}

/* A slot holds a group's mixed keys, which placing turns into offsets, and then its words. */
BB_INLINE uint64_t *slot_of(const context *c, size_t group) {
    return c->ring + group % depth_of(c->s.max_k) * GROUP * (1 + word_count(c->s.max_k));
}

BB_INLINE void mix_group(const context *c, const uint64_t *keys, uint64_t *slot) {
    if (__builtin_expect(c->mixed, 0)) {
        memcpy(slot, keys, GROUP * sizeof *keys);
        return;
    }
    BB_UNROLL
    for (size_t i = 0; i < GROUP; i += LANES) {
        mix_lanes(keys + i, c->salt, slot + i);
    }
}

/* The high half of address times span, from products of 32 bits. */
BB_INLINE bb_lanes offsets_of(const context *c, bb_lanes keys) {
    bb_lanes low, high = multiply_into_halves(keys, c->multiplier, &low);
    bb_lanes scaled = follows_parquet()
                          ? low_product(keys >> 32, c->span)
                          : low_product(high, c->span) + (low_product(low, c->span) >> 32);
    return scaled >> 32 & -(uint64_t)spec.stride;
}

BB_INLINE void find_offsets(const context *c, const uint64_t *keys, uint64_t *offsets) {
    if (__builtin_expect(c->scalar_offsets, LANES == 1)) {
        BB_UNROLL
        for (size_t i = 0; i < GROUP; i++) {
            offsets[i] = offset_of(keys[i], c->multiplier, c->address_mask, c->span);
        }
        return;
    }
    BB_UNROLL
    for (size_t i = 0; i < GROUP; i += LANES) {
        put_word(offsets + i, 0, offsets_of(c, load_lanes(keys + i)));
    }
}

BB_INLINE void place_group(const context *c, uint64_t *slot) {
    BB_UNROLL
    for (size_t i = 0; i < GROUP; i += LANES) {
        spread(load_lanes(slot + i), c->multiplier, c->s, slot + GROUP + i);
    }
    find_offsets(c, slot, slot);
}

BB_INLINE void prefetch_group(const context *c, const uint64_t *offsets) {
    if (c->span >= BB_PREFETCH_FROM_BYTES) {
        BB_UNROLL
        for (unsigned i = 0; i < GROUP; i++) {
            prefetch_block(c->op, c->bits + offsets[i]);
        }
    }
}

/* Returns a bit a key: whether it is present, or for BB_OP_MARK_NEW, new. */
BB_INLINE unsigned probe_group(const context *c, const uint64_t *slot) {
    const uint64_t *offsets = slot, *words = slot + GROUP;
    if (c->op == BB_OP_TEST && !c->shared) {
        return test_group(c->bits, offsets, words, c->s);
    }
    if (c->op == BB_OP_MARK && !c->shared) {
        mark_group(c->bits, offsets, words, c->s);
        return 0;
    }
    unsigned present = 0;
    for (unsigned i = 0; i < GROUP; i++) {
        present |= (unsigned)apply(c->op, c->shared, c->bits + offsets[i], words + i, c->s) << i;
    }
    return c->op == BB_OP_TEST ? present : present ^ 0xff;
}

BB_INLINE size_t answer_group(const context *c, size_t group, uint8_t *bitmap) {
    unsigned answers = probe_group(c, slot_of(c, group));
    if (c->op == BB_OP_MARK) {
        return 0;
    }
    bitmap[group] = (uint8_t)answers;
    return (size_t)__builtin_popcount(answers);
}

/* When the count is no multiple of GROUP, the last group is the last GROUP keys, and so repeats a
 * few from the group before. Running a key twice changes no bit. */
BB_INLINE const uint64_t *keys_of_group(const uint64_t *keys, size_t count, size_t group) {
    return keys + bb_min(group * GROUP, count - GROUP);
}

/* Shifts the answers of those repeated keys out of the last byte, and out of the total. */
BB_INLINE size_t drop_repeats(const context *c, size_t count, uint8_t *bitmap, size_t ones) {
    const size_t own = count % GROUP;
    if (c->op != BB_OP_MARK && own) {
        unsigned answers = bitmap[count / GROUP];
        bitmap[count / GROUP] = (uint8_t)(answers >> (GROUP - own));
        ones -= (size_t)__builtin_popcount(answers & 0xffU >> own);
    }
    return ones;
}

BB_INLINE void place_groups(const context *c, size_t first, size_t end) {
    for (size_t group = first; group < end; group++) {
        place_group(c, slot_of(c, group));
        prefetch_group(c, slot_of(c, group));
    }
}

/* A batch that fits the ring goes through it stage by stage. A longer one then `flows`: each step
 * probes the oldest group, and gives its slot to a new one. */
BB_INLINE size_t run_pass(const context *c, bool flows, const uint64_t *keys, size_t count,
                          uint8_t *bitmap) {
    const size_t depth = depth_of(c->s.max_k), groups = (count + GROUP - 1) / GROUP;
    size_t probed = 0, placed = 0, ones = 0;
    for (size_t group = 0; group < (flows ? depth : groups); group++) {
        mix_group(c, keys_of_group(keys, count, group), slot_of(c, group));
    }
    if (flows) {
        place_groups(c, 0, depth - PLACING_LAG);
        for (; probed + depth < groups; probed++) {
            ones += answer_group(c, probed, bitmap);
            const uint64_t *next = keys_of_group(keys, count, probed + depth);
            /* The hardware's own prefetch of the keys falls behind while the filter's lines miss.
             */
            __builtin_prefetch((const void *)((uintptr_t)next + KEY_BYTES_AHEAD));
            mix_group(c, next, slot_of(c, probed));
            place_group(c, slot_of(c, probed - PLACING_LAG));
            prefetch_group(c, slot_of(c, probed - PLACING_LAG - 1));
        }
        placed = groups - PLACING_LAG;
        prefetch_group(c, slot_of(c, placed - 1));
    }
    place_groups(c, placed, groups);
    for (; probed < groups; probed++) {
        ones += answer_group(c, probed, bitmap);
    }
    return drop_repeats(c, count, bitmap, ones);
}

static void mix_keys(const uint64_t *keys, size_t count, uint64_t salt, uint64_t *mixed) {
    size_t i = 0;
    for (; i + LANES <= count; i += LANES) {
        mix_lanes(keys + i, salt, mixed + i);
    }
    if (i < count) {
        uint64_t last[LANES] = {0};
        memcpy(last, keys + i, (count - i) * sizeof *keys);
        mix_lanes(last, salt, last);
        memcpy(mixed + i, last, (count - i) * sizeof *keys);
    }
}

static void find_in_range(const bb_filter *filter, const uint64_t *keys, size_t count,
                          uint8_t *bitmap, uint64_t multiplier, uint64_t start, uint64_t size) {
    const context c = context_of(BB_OP_TEST, false, BB_MAX_K, filter, multiplier);
    for (size_t first = 0; first < count; first += GROUP) {
        uint64_t offsets[GROUP] = {0};
        if (first + GROUP <= count) {
            find_offsets(&c, keys + first, offsets);
        } else {
            memcpy(offsets, keys + first, (count - first) * sizeof *keys);
            find_offsets(&c, offsets, offsets);
        }
        bitmap[first / GROUP] = (uint8_t)group_in_range(offsets, start, size);
    }
}

#define PASS_FUNCTION(function, flows, op, shared, max_k)                                    \
    __attribute__((noinline)) static size_t function(const bb_filter *filter,                \
                                                     const uint64_t *keys, size_t count,     \
                                                     uint8_t *bitmap, uint64_t multiplier) { \
        _Alignas(BB_LINE_BYTES) uint64_t ring[RING_WORDS];                                   \
        context c = context_of(op, shared, max_k, filter, multiplier);                       \
        c.ring = ring;                                                                       \
        return run_pass(&c, flows, keys, count, bitmap);                                     \
    }

/* Short batches have a function of their own, which saves few registers and sets little up. */
#define PASS_FUNCTIONS(name, op, shared, max_k)                                     \
    PASS_FUNCTION(short_##name, false, op, shared, max_k)                           \
    PASS_FUNCTION(long_##name, true, op, shared, max_k)                             \
    static size_t name(const bb_filter *filter, const uint64_t *keys, size_t count, \
                       uint8_t *bitmap, uint64_t multiplier) {                      \
        return (count <= depth_of(max_k) * GROUP ? short_##name : long_##name)(     \
            filter, keys, count, bitmap, multiplier);                               \
    }

#define KERNEL_TABLE bb_batch_kernels
#define KERNEL_FUNCTIONS(name, shared, max_k)              \
    PASS_FUNCTIONS(test_##name, BB_OP_TEST, shared, max_k) \
    PASS_FUNCTIONS(mark_##name, BB_OP_MARK, shared, max_k) \
    PASS_FUNCTIONS(mark_new_##name, BB_OP_MARK_NEW, shared, max_k)
#define KERNEL_ROW(name, max_k) \
    { {test_##name, mark_##name, mark_new_##name}, mix_keys, find_in_range }

#endif
