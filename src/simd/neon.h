/* NEON: a line is four registers, and one table lookup reads any bytes of it. See simd.h. */
#ifndef BB_SIMD_NEON_H
#define BB_SIMD_NEON_H

#include "blockbloom/patterns.h"

BB_INLINE uint64x2_t pick(const uint8_t *line, uint8x16_t bytes) {
    return vreinterpretq_u64_u8(vqtbl4q_u8(vld1q_u8_x4(line), bytes));
}

BB_INLINE bool line_has_bits(const uint8_t *line, const uint64_t *bytes, const uint64_t *bits) {
    return bb_line_has(line, vreinterpretq_u8_u64(vld1q_dup_u64(bytes)),
                       vreinterpretq_u8_u64(vld1q_dup_u64(bits)));
}

BB_INLINE void or_128(uint8_t *to, uint8x16_t mask) {
    vst1q_u8(to, vorrq_u8(vld1q_u8(to), mask));
}

/* Takes four vectors of two keys' missing bits each, and sets bit i if key i misses none. */
BB_INLINE unsigned none_missing(const uint8x16_t pairs[4]) {
    uint8x16_t any = vpmaxq_u8(vpmaxq_u8(pairs[0], pairs[1]), vpmaxq_u8(pairs[2], pairs[3]));
    uint8x8_t present = vceqz_u8(vget_low_u8(vpmaxq_u8(any, any)));
    return vaddv_u8(vand_u8(present, vcreate_u8(BIT_OF_EACH_BYTE)));
}

/* Without `bytes`, the numbers are patterns. */
BB_INLINE unsigned lines_have(uintptr_t base, const uint64_t *offsets, const uint64_t *bytes,
                              const uint64_t *numbers) {
    uint8x16_t missing[4];
    BB_UNROLL
    for (unsigned i = 0; i < GROUP; i += 2) {
        uint8x16_t bits = vreinterpretq_u8_u64(vld1q_u64(numbers + i));
        uint8x16_t index =
            bytes ? vreinterpretq_u8_u64(vld1q_u64(bytes + i)) : bb_pattern_bytes(bits);
        uint64x2_t picked = vcopyq_laneq_u64(pick(block_at(base, offsets[i]), index), 1,
                                             pick(block_at(base, offsets[i + 1]), index), 1);
        missing[i / 2] = vbicq_u8(bb_byte_masks(bits), vreinterpretq_u8_u64(picked));
    }
    return none_missing(missing);
}

#define group_has_bits group_has_bits
BB_INLINE unsigned group_has_bits(uintptr_t base, const uint64_t *offsets, const uint64_t *bytes,
                                  const uint64_t *bits) {
    return lines_have(base, offsets, bytes, bits);
}

#define group_has_pattern group_has_pattern
BB_INLINE unsigned group_has_pattern(uintptr_t base, const uint64_t *offsets,
                                     const uint64_t *patterns) {
    return lines_have(base, offsets, nullptr, patterns);
}

#define one_hot_bytes one_hot_bytes
BB_INLINE void one_hot_bytes(const uint64_t *bits, uint8_t *masks) {
    BB_UNROLL
    for (size_t i = 0; i < GROUP; i += 2) {
        vst1q_u8(masks + 8 * i, bb_byte_masks(vreinterpretq_u8_u64(vld1q_u64(bits + i))));
    }
}

/* Without a branch a position: those with NO_BIT get a mask of 0. */
#define line_set_bits line_set_bits
BB_INLINE void line_set_bits(uint8_t *line, const uint64_t *bytes, const uint64_t *bits, unsigned) {
    uint8x16_t one_hot = bb_byte_masks(vreinterpretq_u8_u64(vld1q_dup_u64(bits)));
    uint64_t masks = vgetq_lane_u64(vreinterpretq_u64_u8(one_hot), 0), numbers = *bytes;
    __asm__("" : "+r"(line), "+r"(masks));
    BB_UNROLL
    for (unsigned i = 0; i < 64; i += 8) {
        line[numbers >> i & 63] |= (uint8_t)(masks >> i);
    }
}

#define group_has_windows group_has_windows
BB_INLINE unsigned group_has_windows(uintptr_t base, const uint64_t *offsets,
                                     const uint64_t *patterns) {
    /* Two keys' windows are the four registers of one table lookup. */
    const uint64x2_t first_of_word = {UINT64_C(0x1c1814100c080400), UINT64_C(0x3c3834302c282420)};
    uint8x16_t missing[4];
    BB_UNROLL
    for (unsigned i = 0; i < GROUP; i += 2) {
        const uint8_t *first = block_at(base, offsets[i]), *second = block_at(base, offsets[i + 1]);
        uint8x16x4_t both = {
            {vld1q_u8(first), vld1q_u8(first + 16), vld1q_u8(second), vld1q_u8(second + 16)}};
        uint8x16_t numbers = vreinterpretq_u8_u64(vld1q_u64(patterns + i));
        uint8x16_t bytes = vsraq_n_u8(vreinterpretq_u8_u64(first_of_word), numbers, 3);
        missing[i / 2] = vbicq_u8(bb_byte_masks(numbers), vqtbl4q_u8(both, bytes));
    }
    return none_missing(missing);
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
BB_INLINE unsigned group_has_products(uintptr_t base, const uint64_t *offsets,
                                      const uint64_t *hashes, const uint32_t *salts) {
    uint8x16_t missing[4];
    BB_UNROLL
    for (unsigned i = 0; i < GROUP; i += 2) {
        missing[i / 2] = vpmaxq_u8(
            missing_products(block_at(base, offsets[i]), (uint32_t)hashes[i], salts),
            missing_products(block_at(base, offsets[i + 1]), (uint32_t)hashes[i + 1], salts));
    }
    return none_missing(missing);
}

#endif
