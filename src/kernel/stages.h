/* The stages that a group of keys goes through in a batch: mixed, placed (given its offsets and
 * words), prefetched and probed. A slot holds a group's offsets, and then its words. */
#ifndef BB_STAGES_H
#define BB_STAGES_H

#include "block.h"

BB_INLINE void copy_group(const uint64_t *from, uint64_t *to) {
    BB_UNROLL
    for (size_t i = 0; i < GROUP; i += LANES) {
        put_word(to + i, 0, load_lanes(from + i));
    }
}

/* A vector cannot load what scalars stored until those stores have left the core. So keys that are
 * placed `at_once` go from register to register instead. */
BB_INLINE void mix_in_scalars(const context *c, const uint64_t *keys, uint64_t *mixed,
                              bool at_once) {
    uint64_t words[LANES];
    BB_UNROLL
    for (size_t i = 0; i < LANES; i++) {
        *(at_once ? &words[i] : &mixed[i]) = default_mix(keys[i], c->salt);
    }
    if (at_once) {
        put_word(mixed, 0, join_lanes(words));
    }
}

/* The scalar units take the first `scalar_keys`, beside the vector units. */
BB_INLINE void mix_group(const context *c, const uint64_t *keys, uint64_t *mixed,
                         size_t scalar_keys, bool at_once) {
    if (c->mixed) {
        copy_group(keys, mixed);
        return;
    }
    if (c->stirred) {
        BB_NO_UNROLL
        for (size_t i = 0; i < GROUP; i += LANES) {
            put_word(mixed + i, 0, bb_stirred(load_lanes(keys + i), c->salt));
        }
        return;
    }
    BB_UNROLL
    for (size_t i = 0; i < GROUP; i += LANES) {
        if (i < scalar_keys) {
            mix_in_scalars(c, keys + i, mixed + i, at_once);
        } else if (follows_parquet()) {
            put_word(mixed + i, 0, xxh64_of_lanes(load_lanes(keys + i)));
        } else {
            fold_lanes(keys + i, c->salt, mixed + i);
        }
    }
}

/* What a slot's offsets count from. Lookups are short of vector units and inserts of scalar ones,
 * so for inserts the vectors add the array's address. */
BB_INLINE uintptr_t base_of(const context *c) {
    return c->op == BB_OP_TEST ? (uintptr_t)c->bits : 0;
}

BB_INLINE void place_group(const context *c, bool scalar_offsets, const uint64_t *mixed,
                           uint64_t *slot) {
    const uintptr_t added = (uintptr_t)c->bits - base_of(c);
    BB_UNROLL
    for (size_t i = 0; i < GROUP; i += LANES) {
        const bb_lanes keys = load_lanes(mixed + i);
        bb_lanes offsets =
            follows_parquet() ? (low_product(keys >> 32, c->span / spec.stride) >> 32) * spec.stride
                              : find_blocks(keys, c->s.multiplier, c->span, spec.stride);
        if (scalar_offsets) {
            BB_UNROLL
            for (size_t lane = 0; lane < LANES; lane++) {
                slot[i + lane] = added + offset_of(c, mixed[i + lane]);
            }
        } else {
            put_word(slot + i, 0,
                     (spec.is_ribbon ? low_product(offsets, c->s.k) : offsets) + added);
        }
        spread(keys, c->s, slot + GROUP + i);
    }
}

BB_INLINE void put_next_keys(const uint64_t *mixed, uint64_t *next) {
    BB_UNROLL
    for (size_t i = 0; i < GROUP; i += LANES) {
        const bb_lanes keys = load_lanes(mixed + i);
        put_word(next + i, 0, keeps_its_key() ? keys : next_key(keys));
    }
}

BB_INLINE void prefetch_keys(const context *c, const uint64_t *slot, unsigned first, unsigned end) {
    BB_UNROLL
    for (unsigned i = first; i < end; i++) {
        prefetch_block(c, block_at(base_of(c), slot[i]));
    }
}

/* Returns a bit a key: whether it is present, or for BB_OP_MARK_NEW, new. */
BB_INLINE unsigned probe_group(const context *c, const uint64_t *slot) {
    const uint64_t *words = slot + GROUP;
    const bool shared = c->shared;
    if (c->op == BB_OP_TEST && !shared) {
        return test_group(base_of(c), slot, words, c->s);
    }
    if (c->op == BB_OP_MARK && !shared) {
        mark_group(base_of(c), slot, words, c->s);
        return 0;
    }
    const bb_op op = shared ? c->op : BB_OP_MARK_NEW;
    unsigned present = 0;
    const unsigned together = c->s.max_k == 8 ? 2 : 1;
    BB_NO_UNROLL
    for (unsigned first = 0; first < GROUP; first += together) {
        BB_UNROLL
        for (unsigned j = 0; j < together; j++) {
            const unsigned i = first + j;
            present |= (unsigned)apply(op, shared, block_at(base_of(c), slot[i]), words + i, c->s)
                       << i;
        }
    }
    return op == BB_OP_TEST ? present : present ^ 0xff;
}

#endif
