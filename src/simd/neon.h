/* NEON: a line is four registers, and one table lookup reads any bytes of it. See simd.h. */
#ifndef BB_SIMD_NEON_H
#define BB_SIMD_NEON_H

#include <arm_neon.h>

/* NEON has no 64-bit multiply; the scalar units hash while the vector units probe. */
#define FOR_EACH_LANE(i) SCALAR_LOOP(i)

/* 1 << (number % 8) in each byte. NO_BIT makes a long shift to the right, which gives 0. */
BB_INLINE uint8x16_t bit_masks(uint8x16_t numbers) {
    return vshlq_u8(vdupq_n_u8(1), vreinterpretq_s8_u8(vandq_u8(numbers, vdupq_n_u8(NO_BIT | 7))));
}

BB_INLINE uint8x16_t each_word(uint64_t word) {
    return vreinterpretq_u8_u64(vdupq_n_u64(word));
}

BB_INLINE uint8x16_t pattern_bytes(uint8x16_t patterns) {
    return vbslq_u8(vdupq_n_u8(7), vshrq_n_u8(patterns, 3), each_word(FIRST_BYTE_OF_EACH_WORD));
}

BB_INLINE uint64x2_t pick(const uint8_t *line, uint8x16_t bytes) {
    return vreinterpretq_u64_u8(vqtbl4q_u8(vld1q_u8_x4(line), bytes));
}

BB_INLINE bool line_has(const uint8_t *line, uint8x16_t bytes, uint8x16_t bits) {
    return vgetq_lane_u64(vbicq_u64(vreinterpretq_u64_u8(bit_masks(bits)), pick(line, bytes)), 0) ==
           0;
}

BB_INLINE bool line_has_bits(const uint8_t *line, uint64_t bytes, uint64_t bits) {
    return line_has(line, each_word(bytes), each_word(bits));
}

BB_INLINE bool line_has_pattern(const uint8_t *line, uint64_t pattern) {
    return line_has(line, pattern_bytes(each_word(pattern)), each_word(pattern));
}

BB_INLINE void or_128(uint8_t *to, uint8x16_t mask) {
    vst1q_u8(to, vorrq_u8(vld1q_u8(to), mask));
}

/* A shift reads only the low byte of its lane, so the pattern needs no widening. */
BB_INLINE void line_set_pattern(uint8_t *line, uint64_t pattern) {
    uint64x2_t numbers =
        vshlq_u64(vdupq_n_u64(pattern), vcombine_s64(vdup_n_s64(0), vdup_n_s64(-8)));
    BB_UNROLL
    for (size_t quarter = 0; quarter < 4; quarter++) {
        uint64x2_t mask = vshlq_u64(vdupq_n_u64(1), vreinterpretq_s64_u64(numbers));
        or_128(line + 16 * quarter, vreinterpretq_u8_u64(mask));
        numbers = vshrq_n_u64(numbers, 16);
    }
}

/* Takes four vectors of two keys' missing bits each, and sets bit i if key i misses none. */
BB_INLINE unsigned none_missing(const uint8x16_t pairs[4]) {
    uint8x16_t any = vpmaxq_u8(vpmaxq_u8(pairs[0], pairs[1]), vpmaxq_u8(pairs[2], pairs[3]));
    uint8x8_t present = vceqz_u8(vget_low_u8(vpmaxq_u8(any, any)));
    return vaddv_u8(vand_u8(present, vcreate_u8(BIT_OF_EACH_BYTE)));
}

/* Without `bytes`, the numbers are patterns. */
BB_INLINE unsigned lines_have(const uint8_t *base, const uint64_t *offsets, const uint64_t *bytes,
                              const uint64_t *numbers) {
    uint8x16_t missing[4];
    BB_UNROLL
    for (unsigned i = 0; i < GROUP; i += 2) {
        uint8x16_t bits = vreinterpretq_u8_u64(vld1q_u64(numbers + i));
        uint8x16_t index = bytes ? vreinterpretq_u8_u64(vld1q_u64(bytes + i)) : pattern_bytes(bits);
        uint64x2_t picked = vcopyq_laneq_u64(pick(base + offsets[i], index), 1,
                                             pick(base + offsets[i + 1], index), 1);
        missing[i / 2] = vbicq_u8(bit_masks(bits), vreinterpretq_u8_u64(picked));
    }
    return none_missing(missing);
}

#define group_has_bits group_has_bits
BB_INLINE unsigned group_has_bits(const uint8_t *base, const uint64_t *offsets,
                                  const uint64_t *bytes, const uint64_t *bits) {
    return lines_have(base, offsets, bytes, bits);
}

#define group_has_pattern group_has_pattern
BB_INLINE unsigned group_has_pattern(const uint8_t *base, const uint64_t *offsets,
                                     const uint64_t *patterns) {
    return lines_have(base, offsets, NULL, patterns);
}

BB_INLINE uint8x16_t product_mask(uint32_t hash, const uint32_t *four_salts) {
    uint32x4_t numbers = vshrq_n_u32(vmulq_n_u32(vld1q_u32(four_salts), hash), 27);
    return vreinterpretq_u8_u32(vshlq_u32(vdupq_n_u32(1), vreinterpretq_s32_u32(numbers)));
}

BB_INLINE uint8x16_t missing_products(const uint8_t *half, uint32_t hash, const uint32_t *salts) {
    return vorrq_u8(vbicq_u8(product_mask(hash, salts), vld1q_u8(half)),
                    vbicq_u8(product_mask(hash, salts + 4), vld1q_u8(half + 16)));
}

BB_INLINE bool half_has_products(const uint8_t *half, uint32_t hash, const uint32_t *salts) {
    return vmaxvq_u32(vreinterpretq_u32_u8(missing_products(half, hash, salts))) == 0;
}

BB_INLINE void half_set_products(uint8_t *half, uint32_t hash, const uint32_t *salts) {
    or_128(half, product_mask(hash, salts));
    or_128(half + 16, product_mask(hash, salts + 4));
}

#define group_has_products group_has_products
BB_INLINE unsigned group_has_products(const uint8_t *base, const uint64_t *offsets,
                                      const uint64_t *hashes, const uint32_t *salts) {
    uint8x16_t missing[4];
    BB_UNROLL
    for (unsigned i = 0; i < GROUP; i += 2) {
        missing[i / 2] =
            vpmaxq_u8(missing_products(base + offsets[i], (uint32_t)hashes[i], salts),
                      missing_products(base + offsets[i + 1], (uint32_t)hashes[i + 1], salts));
    }
    return none_missing(missing);
}

#endif
