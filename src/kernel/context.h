/* A key's way to its block: it is mixed, and the mixed key's address chooses the block. A layout
 * with several blocks a key takes a round for each, and each round gives the next its mixed key. */
#ifndef BB_CONTEXT_H
#define BB_CONTEXT_H

#include "layout_contract.h"
#include "xxh.h"

/* What a kernel needs of the filter, copied so that stores to the bits cannot alias it. Each
 * kernel makes as many fields constants as it can, and loses the code for their other values. */
typedef struct {
    bb_op op;
    bool shared; /* other threads may be writing */
    bool mixed, stirred;
    shape s;
    uint8_t *bits;
    uint64_t span, salt;
    unsigned rounds;
    uint64_t widths; /* of a ribbon's bands, from this round's on; that is also its s.k */
} context;

BB_INLINE bool takes_rounds(shape s) {
    return spec.geometry(s.max_k).rounds > 1;
}

BB_INLINE context context_of(const bb_filter *filter, bb_op op, bool shared, unsigned max_k) {
    context c = {.op = op,
                 .shared = shared && !bb_blocks_overlap(&spec),
                 .s = {filter->k, max_k, BB_BLOCK_MULTIPLIER},
                 .bits = filter->bits + (spec.is_ribbon ? BB_RIBBON_MARGIN : 0),
                 .span = filter->span,
                 .salt = filter->salt};
    c.rounds = takes_rounds(c.s) ? filter->rounds : 1;
    if (spec.is_ribbon && takes_rounds(c.s)) {
        c.widths = filter->widths;
        c.s.k = c.widths & 0xff;
    }
    return c;
}

BB_INLINE void enter_next_band(context *c) {
    if (spec.is_ribbon) {
        c->bits += (c->span + BB_WINDOW_BLOCKS - 1) * c->s.k;
        c->widths >>= 8;
        c->s.k = c->widths & 0xff;
    }
}

BB_INLINE bool follows_parquet(void) {
    return spec.hash == BB_HASH_PARQUET;
}

BB_INLINE bool is_stirred(const bb_filter *filter) {
    return !follows_parquet() && !spec.is_ribbon && filter->hash->id == BB_HASH_STIRRED;
}

#define ROTATE(word, bits) ((word) << (bits) | (word) >> (64 - (bits)))

/* XXH64 of eight bytes with seed 0, spelled out so that it also runs on several keys at once. */
#define DEFINE_XXH64(name, type)                                       \
    BB_INLINE type name(type hash) {                                   \
        hash *= XXH_PRIME64_2;                                         \
        hash = ROTATE(hash, 31) * XXH_PRIME64_1 ^ (XXH_PRIME64_5 + 8); \
        hash = ROTATE(hash, 27) * XXH_PRIME64_1 + XXH_PRIME64_4;       \
        hash = (hash ^ hash >> 33) * XXH_PRIME64_2;                    \
        hash = (hash ^ hash >> 29) * XXH_PRIME64_3;                    \
        return hash ^ hash >> 32;                                      \
    }

DEFINE_XXH64(xxh64_of_word, uint64_t)
DEFINE_XXH64(xxh64_of_lanes, bb_lanes)

BB_INLINE uint64_t default_mix(uint64_t key, uint64_t salt) {
    return follows_parquet() ? xxh64_of_word(key) : bb_folded(key, salt);
}

/* Parquet takes the top half of the mixed key as it is. */
BB_INLINE uint64_t offset_of(const context *c, uint64_t key) {
    const uint64_t mask = c->stirred ? BB_STIRRED_ADDRESS_MASK : UINT64_MAX;
    const uint64_t address =
        follows_parquet() ? key >> 32 << 32 : key * bb_in_register(c->s.multiplier) & mask;
    return bb_block_offset(address, c->span, spec.stride) * (spec.is_ribbon ? c->s.k : 1);
}

/* In classic, a round's key is just the address of the one before. Batches reach that with a
 * higher power of the multiplier, which spares them storing the keys again. */
BB_INLINE bool keeps_its_key(void) {
    return spec.block_bytes == 8 && !spec.is_ribbon;
}

BB_INLINE bb_lanes next_key(bb_lanes key) {
    return keeps_its_key() ? key * bb_in_register(BB_BLOCK_MULTIPLIER) : next_round_of(key);
}

#endif
