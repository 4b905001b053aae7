/* The stages that a group of keys goes through in a batch: mixed, placed (given its offsets and
 * words), prefetched and probed. */
#ifndef BB_STAGES_H
#define BB_STAGES_H

#include "block.h"
#include "mix.h"
#include "rounds.h"

/* What a pass needs of the filter, copied so that stores to the bits cannot alias it. */
typedef struct {
    bb_op op;
    bool shared;
    shape s;
    uint8_t *bits;
    uint64_t span, salt, multiplier, address_mask;
    bool mixed;          /* the keys come mixed */
    bool scalar_offsets; /* vectors serve only whole addresses, and spans of 32 bits */
    bool far;            /* blocks are prefetched */
    size_t scalar_keys;  /* how many of a group the scalar units mix */
    size_t lag;          /* groups between mixing and placing */
} context;

BB_INLINE bool takes_rounds(void) {
    return bb_takes_rounds(&spec);
}

BB_INLINE context context_of(bb_op op, bool shared, unsigned max_k, const bb_filter *filter,
                             uint64_t multiplier) {
    bool masked = multiplier && !follows_parquet() && filter->hash->address_bits < 64;
    return (context){.op = op,
                     .shared = shared,
                     .s = {filter->k, max_k},
                     .bits = filter->bits,
                     .span = filter->span,
                     .salt = filter->salt,
                     .multiplier = takes_rounds() ? multiplier : BB_BLOCK_MULTIPLIER,
                     .address_mask = masked ? bb_address_mask(filter->hash) : UINT64_MAX,
                     .mixed = multiplier != 0 || takes_rounds(),
                     .scalar_offsets = LANES == 1 || masked || filter->span > UINT32_MAX,
                     .scalar_keys = SCALAR_KEYS,
                     .far = filter->span >= PREFETCH_FROM_BYTES};
}

/* A vector cannot load what scalars stored until those stores have left the core. So keys that are
 * placed at once go from register to register instead. */
BB_INLINE void mix_in_scalars(const context *c, const uint64_t *keys, uint64_t *mixed) {
    uint64_t words[LANES];
    BB_UNROLL
    for (size_t i = 0; i < LANES; i++) {
        *(c->lag ? &mixed[i] : &words[i]) = mix_key(keys[i], c->salt);
    }
    if (!c->lag) {
        put_word(mixed, 0, join_lanes(words));
    }
}

BB_INLINE void mix_group(const context *c, const uint64_t *keys, uint64_t *mixed) {
    BB_UNROLL
    for (size_t i = 0; i < GROUP; i += LANES) {
        if (c->mixed) {
            put_word(mixed + i, 0, load_lanes(keys + i));
        } else if (i < c->scalar_keys) {
            mix_in_scalars(c, keys + i, mixed + i);
        } else {
            mix_lanes(keys + i, c->salt, mixed + i);
        }
    }
}

BB_INLINE void find_offsets(const context *c, const uint64_t *mixed, uint64_t *offsets) {
    if (c->scalar_offsets) {
        BB_UNROLL
        for (size_t i = 0; i < GROUP; i++) {
            offsets[i] = offset_of(mixed[i], c->multiplier, c->address_mask, c->span);
        }
        return;
    }
    BB_UNROLL
    for (size_t i = 0; i < GROUP; i += LANES) {
        bb_lanes keys = load_lanes(mixed + i);
        put_word(offsets + i, 0,
                 follows_parquet() ? low_product(keys >> 32, c->span) >> 32 & -(uint64_t)spec.stride
                                   : find_blocks(keys, c->multiplier, c->span, spec.stride));
    }
}

/* A slot is a group's offsets, and then its words. The mixed keys may be in the offsets' place. */
BB_INLINE void place_group(const context *c, const uint64_t *mixed, uint64_t *slot) {
    BB_UNROLL
    for (size_t i = 0; i < GROUP; i += LANES) {
        spread(load_lanes(mixed + i), c->multiplier, c->s, slot + GROUP + i);
    }
    find_offsets(c, mixed, slot);
}

BB_INLINE void prefetch_keys(const context *c, const uint64_t *slot, unsigned first, unsigned end) {
    BB_UNROLL
    for (unsigned i = first; i < end; i++) {
        prefetch_block(c->op, c->bits + slot[i]);
    }
}

/* Returns a bit a key: whether it is present, or for BB_OP_MARK_NEW, new. */
BB_INLINE unsigned probe_group(const context *c, const uint64_t *slot) {
    const uint64_t *words = slot + GROUP;
    if (c->op == BB_OP_TEST && !c->shared) {
        return test_group(c->bits, slot, words, c->s);
    }
    if (c->op == BB_OP_MARK && !c->shared) {
        mark_group(c->bits, slot, words, c->s);
        return 0;
    }
    unsigned present = 0;
    _Pragma("GCC unroll 1") for (unsigned i = 0; i < GROUP; i++) {
        present |= (unsigned)apply(c->op, c->shared, c->bits + slot[i], words + i, c->s) << i;
    }
    return c->op == BB_OP_TEST ? present : present ^ 0xff;
}

static void mix_keys(const uint64_t *keys, size_t count, uint64_t salt, uint64_t *mixed) {
    const context c = {.salt = salt, .scalar_keys = SCALAR_KEYS, .lag = 1};
    size_t i = 0;
    for (; i + GROUP <= count; i += GROUP) {
        mix_group(&c, keys + i, mixed + i);
    }
    for (; i < count; i++) {
        mixed[i] = mix_key(keys[i], salt);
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

#endif
