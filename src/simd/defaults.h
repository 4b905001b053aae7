/* The optional primitives, a key at a time. See simd.h. */
#ifndef BB_SIMD_DEFAULTS_H
#define BB_SIMD_DEFAULTS_H

#define RETURN_ANSWERS(i, answer)                   \
    unsigned answers = 0;                           \
    BB_UNROLL                                       \
    for (unsigned i = GROUP; (i)-- > 0;) {          \
        answers = 2 * answers + (unsigned)(answer); \
    }                                               \
    return answers

/* In a batch, how many keys of each group the scalar units mix beside the vector ones. */
#ifndef SCALAR_KEYS
#define SCALAR_KEYS 0
#endif

/* Whether the commonest batches get copies of the pipeline to themselves. */
#ifndef WORTH_COPIES
#define WORTH_COPIES true
#endif

#ifndef join_lanes
/* load_lanes, for words that are in registers. */
BB_INLINE bb_lanes join_lanes(const uint64_t *words) {
    return load_lanes(words);
}
#endif

#ifndef fold_lanes
/* bb_folded in each lane. A backend with several lanes must have its own. */
BB_INLINE void fold_lanes(const uint64_t *keys, uint64_t salt, uint64_t *mixed) {
    *mixed = bb_folded(*keys, salt);
}
#endif

#ifndef low_product
/* A product whose low 32 bits are right, and all of them if both factors are below 2^32. */
BB_INLINE bb_lanes low_product(bb_lanes a, uint64_t b) {
    return a * b;
}
#endif

#ifndef move_bit
/* Moves a 0 or a 1 up by the low six bits of `number`. */
BB_INLINE bb_lanes move_bit(bb_lanes bit, bb_lanes number) {
    return bit << (number & 63);
}
#endif

#ifndef next_round_of
/* bb_next_round in each lane. A backend with several lanes must have its own. */
BB_INLINE bb_lanes next_round_of(bb_lanes keys) {
    return bb_next_round(keys, keys * bb_in_register(BB_BLOCK_MULTIPLIER));
}
#endif

#ifndef find_blocks
/* bb_block_offset of keys * multiplier, for under 2^32 blocks. A backend with several lanes must
 * have its own. */
BB_INLINE bb_lanes find_blocks(bb_lanes keys, uint64_t multiplier, uint64_t span, uint64_t stride) {
    return bb_block_offset(keys * multiplier, span, stride);
}
#endif

#ifndef group_has_windows
BB_INLINE unsigned group_has_windows(uintptr_t base, const uint64_t *offsets,
                                     const uint64_t *patterns) {
    RETURN_ANSWERS(i, bb_window_has_pattern(block_at(base, offsets[i]), patterns + i));
}
#endif

#ifndef group_in_range
BB_INLINE unsigned group_in_range(const uint64_t *offsets, uint64_t start, uint64_t size) {
    RETURN_ANSWERS(i, offsets[i] - start < size);
}
#endif

#ifndef group_has_pattern
BB_INLINE unsigned group_has_pattern(uintptr_t base, const uint64_t *offsets,
                                     const uint64_t *patterns) {
    RETURN_ANSWERS(i, bb_line_has_pattern(block_at(base, offsets[i]), patterns + i));
}
#endif

#ifndef group_has_two_patterns
BB_INLINE unsigned group_has_two_patterns(uintptr_t base, const uint64_t *offsets,
                                          const uint64_t *firsts, const uint64_t *seconds) {
    return group_has_pattern(base, offsets, seconds) & group_has_pattern(base, offsets, firsts);
}
#endif

#ifndef group_has_bits
BB_INLINE unsigned group_has_bits(uintptr_t base, const uint64_t *offsets, const uint64_t *bytes,
                                  const uint64_t *bits) {
    RETURN_ANSWERS(i, line_has_bits(block_at(base, offsets[i]), bytes + i, bits + i));
}
#endif

#ifndef group_has_products
BB_INLINE unsigned group_has_products(uintptr_t base, const uint64_t *offsets,
                                      const uint64_t *hashes, const uint32_t *salts) {
    RETURN_ANSWERS(i, half_has_products(block_at(base, offsets[i]), (uint32_t)hashes[i], salts));
}
#endif

#ifndef group_has_masks
BB_INLINE unsigned group_has_masks(uintptr_t base, const uint64_t *offsets, const uint64_t *masks) {
    RETURN_ANSWERS(i, (masks[i] & ~bb_load_word(block_at(base, offsets[i]))) == 0);
}
#endif

#ifndef one_hot_bytes
/* For each byte of a group's words, 1 << (byte % 8), or 0 for NO_BIT. */
BB_INLINE void one_hot_bytes(const uint64_t *bits, uint8_t *masks) {
    for (size_t i = 0; i < GROUP * sizeof *bits; i++) {
        masks[i] = (uint8_t)((byte_of(bits, i) < NO_BIT) << byte_of(bits, i) % 8);
    }
}
#endif

#ifndef line_set_bits
/* Positions from `count` on have NO_BIT. */
BB_INLINE void line_set_bits(uint8_t *line, const uint64_t *bytes, const uint64_t *bits,
                             unsigned count) {
    BB_UNROLL
    for (unsigned i = 0; i < 8; i++) {
        if (i >= count) {
            break;
        }
        line[byte_of(bytes, i)] |= (uint8_t)(1U << byte_of(bits, i));
    }
}
#endif

#ifndef group_set_bits
BB_INLINE void group_set_bits(uintptr_t base, const uint64_t *offsets, const uint64_t *bytes,
                              const uint64_t *bits, unsigned count) {
    uint8_t masks[GROUP * sizeof *bits];
    one_hot_bytes(bits, masks);
    __asm__("" : "+m"(masks)); /* a byte is cheaper to load than to take from a register */
    for (size_t key = 0; key < GROUP; key++) {
        uint8_t *line = block_at(base, offsets[key]);
        __asm__("" : "+r"(line)); /* or gcc adds the offset again for each byte */
        BB_UNROLL
        for (size_t i = 0; i < 8; i++) {
            if (i && i % 2 == 0 && count <= i) { /* a test a bit would cost more than it saves */
                break;
            }
            line[byte_of(bytes + key, i)] |= masks[8 * key + i];
        }
    }
}
#endif

/* Packs the values that `chosen` selects, or with NULL, `first` plus their positions. */
#define DEFINE_KEEP_OF_64(name, type)                                                    \
    BB_INLINE size_t name(const type *values, type first, uint64_t chosen, type *kept) { \
        size_t count = 0;                                                                \
        for (; chosen; chosen &= chosen - 1) {                                           \
            unsigned i = (unsigned)__builtin_ctzll(chosen);                              \
            kept[count++] = values ? values[i] : first + i;                              \
        }                                                                                \
        return count;                                                                    \
    }

#ifndef COMPRESSES
#define COMPRESSES false
#endif

#ifndef keep_of_64
DEFINE_KEEP_OF_64(keep_of_64, uint64_t)
#endif

#ifndef keep_u32_of_64
DEFINE_KEEP_OF_64(keep_u32_of_64, uint32_t)
#endif

/* Sets bits in a block that other threads may be writing. */
BB_INLINE void or_block_shared(uint8_t *block, const uint8_t *bits, size_t size) {
#ifdef or_pair_shared
    if (size >= 16 && (uintptr_t)block % 16 == 0) {
        for (size_t i = 0; i < size; i += 16) {
            or_pair_shared(block + i, bb_load_word(bits + i), bb_load_word(bits + i + 8));
        }
        return;
    }
#endif
    for (size_t i = 0; i < size; i += 8) {
        bb_or_shared(block + i, bb_load_word(bits + i));
    }
}

#ifndef deposit_bits
/* The set bits of `places` take the low bits of `bits` in turn. */
BB_INLINE uint64_t deposit_bits(uint64_t bits, uint64_t places) {
    uint64_t result = 0;
    for (; places; places &= places - 1, bits >>= 1) {
        result |= places & -places & -(bits & 1);
    }
    return result;
}
#endif

#endif
