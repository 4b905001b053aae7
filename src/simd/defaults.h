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

#ifndef block_offsets
BB_INLINE bb_lanes block_offsets(bb_lanes hash, uint64_t size, uint64_t block_bytes) {
    return bb_block_offset(hash, size, block_bytes);
}
#endif

#ifndef group_in_range
BB_INLINE unsigned group_in_range(const uint64_t *offsets, uint64_t start, uint64_t size) {
    RETURN_ANSWERS(i, offsets[i] - start < size);
}
#endif

#ifndef group_has_pattern
BB_INLINE unsigned group_has_pattern(const uint8_t *base, const uint64_t *offsets,
                                     const uint64_t *patterns) {
    RETURN_ANSWERS(i, bb_line_has_pattern(base + offsets[i], patterns + i));
}
#endif

#ifndef group_has_bits
BB_INLINE unsigned group_has_bits(const uint8_t *base, const uint64_t *offsets,
                                  const uint64_t *bytes, const uint64_t *bits) {
    RETURN_ANSWERS(i, line_has_bits(base + offsets[i], bytes + i, bits + i));
}
#endif

#ifndef group_has_products
BB_INLINE unsigned group_has_products(const uint8_t *base, const uint64_t *offsets,
                                      const uint64_t *hashes, const uint32_t *salts) {
    RETURN_ANSWERS(i, half_has_products(base + offsets[i], (uint32_t)hashes[i], salts));
}
#endif

#ifndef group_has_masks
BB_INLINE unsigned group_has_masks(const uint8_t *base, const uint64_t *offsets,
                                   const uint64_t *masks) {
    RETURN_ANSWERS(i, (masks[i] & ~bb_load_word(base + offsets[i])) == 0);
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

BB_INLINE void group_set_bits(uint8_t *base, const uint64_t *offsets, const uint64_t *bytes,
                              const uint64_t *bits, unsigned count) {
    for (unsigned i = 0; i < GROUP; i++) {
        line_set_bits(base + offsets[i], bytes + i, bits + i, count);
    }
}
#endif

#ifndef keep_of_64
/* Packs the values that `chosen` selects, or with NULL, `first` plus their positions. */
BB_INLINE size_t keep_of_64(const uint64_t *values, uint64_t first, uint64_t chosen,
                            uint64_t *kept) {
    size_t count = 0;
    for (; chosen; chosen &= chosen - 1) {
        unsigned i = (unsigned)__builtin_ctzll(chosen);
        kept[count++] = values ? values[i] : first + i;
    }
    return count;
}
#endif

#endif
