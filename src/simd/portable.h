/* Any CPU, through SIMDe. Only operations that every 128-bit unit has are used; variable shifts
 * and byte shuffles are not among them, so masks come from a table. See simd.h. */
#ifndef BB_SIMD_PORTABLE_H
#define BB_SIMD_PORTABLE_H

#define BB_NO_VECTOR_PATTERNS
#include "blockbloom/patterns.h"

#include <simde/x86/sse2.h>

/* Probing takes so long here that the choices around it do not count. */
#define WORTH_COPIES false

#define FOUR_BITS(n) UINT64_C(1) << (n), UINT64_C(2) << (n), UINT64_C(4) << (n), UINT64_C(8) << (n)
#define SIXTEEN_BITS(n) FOUR_BITS(n), FOUR_BITS((n) + 4), FOUR_BITS((n) + 8), FOUR_BITS((n) + 12)

/* 0 with NO_BIT. */
BB_INLINE uint64_t bit_mask(size_t number) {
    static const uint64_t masks[256] = {SIXTEEN_BITS(0), SIXTEEN_BITS(16), SIXTEEN_BITS(32),
                                        SIXTEEN_BITS(48)};
    return masks[number];
}

BB_INLINE simde__m128i pattern_mask(const uint64_t *pattern, size_t quarter) {
    return simde_mm_set_epi64x((int64_t)bit_mask(byte_of(pattern, 2 * quarter + 1)),
                               (int64_t)bit_mask(byte_of(pattern, 2 * quarter)));
}

BB_INLINE simde__m128i product_mask(uint32_t hash, const uint32_t *four_salts) {
    int32_t masks[4];
    BB_UNROLL
    for (unsigned i = 0; i < 4; i++) {
        masks[i] = (int32_t)(uint32_t)bit_mask(hash * four_salts[i] >> 27);
    }
    return simde_mm_setr_epi32(masks[0], masks[1], masks[2], masks[3]);
}

BB_INLINE simde__m128i missing_128(const void *from, simde__m128i mask) {
    return simde_mm_andnot_si128(simde_mm_loadu_si128(from), mask);
}

BB_INLINE void or_128(void *to, simde__m128i mask) {
    simde_mm_storeu_si128(to, simde_mm_or_si128(simde_mm_loadu_si128(to), mask));
}

/* Not testz, which SIMDe 0.7.4 gets wrong without SSE4.1. */
BB_INLINE bool is_zero(simde__m128i vector) {
    return simde_mm_movemask_epi8(simde_mm_cmpeq_epi8(vector, simde_mm_setzero_si128())) == 0xffff;
}

BB_INLINE bool bb_line_has_pattern(const uint8_t *line, const uint64_t *pattern) {
    simde__m128i missing = simde_mm_setzero_si128();
    BB_UNROLL
    for (size_t quarter = 0; quarter < 4; quarter++) {
        missing = simde_mm_or_si128(
            missing, missing_128(line + 16 * quarter, pattern_mask(pattern, quarter)));
    }
    return is_zero(missing);
}

BB_INLINE void bb_line_set_pattern(uint8_t *line, const uint64_t *pattern) {
    BB_UNROLL
    for (size_t quarter = 0; quarter < 4; quarter++) {
        or_128(line + 16 * quarter, pattern_mask(pattern, quarter));
    }
}

BB_INLINE uint64_t window_mask(const uint64_t *pattern, size_t quarter) {
    return bit_mask(byte_of(pattern, 2 * quarter)) |
           bit_mask(32 + (size_t)byte_of(pattern, 2 * quarter + 1));
}

BB_INLINE bool bb_window_has_pattern(const uint8_t *window, const uint64_t *pattern) {
    uint64_t missing = 0;
    BB_UNROLL
    for (size_t quarter = 0; quarter < 4; quarter++) {
        missing |= window_mask(pattern, quarter) & ~bb_load_word(window + 8 * quarter);
    }
    return missing == 0;
}

BB_INLINE void bb_window_set_pattern(uint8_t *window, const uint64_t *pattern) {
    BB_UNROLL
    for (size_t quarter = 0; quarter < 4; quarter++) {
        bb_or_word(window + 8 * quarter, window_mask(pattern, quarter));
    }
}

BB_INLINE bool line_has_bits(const uint8_t *line, const uint64_t *bytes, const uint64_t *bits) {
    uint64_t missing = 0;
    BB_UNROLL
    for (size_t i = 0; i < 8; i++) {
        missing |= bit_mask(byte_of(bits, i)) & ~(uint64_t)line[byte_of(bytes, i)];
    }
    return missing == 0;
}

BB_INLINE bool half_has_products(const uint8_t *half, uint32_t hash, const uint32_t *salts) {
    return is_zero(simde_mm_or_si128(missing_128(half, product_mask(hash, salts)),
                                     missing_128(half + 16, product_mask(hash, salts + 4))));
}

BB_INLINE void half_set_products(uint8_t *half, uint32_t hash, const uint32_t *salts) {
    or_128(half, product_mask(hash, salts));
    or_128(half + 16, product_mask(hash, salts + 4));
}

#endif
