/* Internal, shared by the library and blockbloom_inline.h: the one-key kernels of the sectorized
 * and window layouts.
 *
 * A pattern is a word whose byte i is a bit number in word i of a block: a 64-bit word of a cache
 * line, or a 32-bit word of a window. With 0x80 added it names no bit, since a vector shift by so
 * much gives 0. */
#ifndef BLOCKBLOOM_PATTERNS_H
#define BLOCKBLOOM_PATTERNS_H

#include "hash.h"

#include <stdbool.h>

/* A mixed key's pattern. k = 16 has a second one. */
BB_INLINE bb_lanes bb_sector_pattern(bb_lanes key, unsigned k, bool second) {
    if (k == 8) {
        return key & BB_EACH_BYTE(63);
    }
    /* With k = 4 a sector is two words, so it has two bytes of the pattern. Both get the same bit
     * number, and one bit of the key decides which of them also gets 0x80, and so names no bit. */
    if (k == 4) {
        bb_lanes even = key & UINT64_C(0x00bf00bf00bf00bf);
        return (even | even << 8) ^ UINT64_C(0x8000800080008000);
    }
    /* A word is two sectors: a pattern for the low halves, and one for the high. */
    return second ? (bb_next_word(key) & BB_EACH_BYTE(31)) | BB_EACH_BYTE(32)
                  : key & BB_EACH_BYTE(31);
}

BB_INLINE bb_lanes bb_window_pattern(bb_lanes key) {
    return key & BB_EACH_BYTE(31);
}

#if defined(BB_NO_VECTOR_PATTERNS) /* the portable backend brings its own */
BB_INLINE bool bb_line_has_pattern(const uint8_t *line, const uint64_t *pattern);

#elif defined(__AVX2__)
#define BB_VECTOR_PATTERNS
#include <immintrin.h>

BB_INLINE __m256i bb_window_mask(const uint64_t *pattern) {
    return _mm256_sllv_epi32(_mm256_set1_epi32(1), _mm256_cvtepu8_epi32(_mm_loadu_si64(pattern)));
}

BB_INLINE bool bb_window_has_pattern(const uint8_t *window, const uint64_t *pattern) {
    return _mm256_testc_si256(*(const __m256i_u *)window, bb_window_mask(pattern)) != 0;
}

BB_INLINE void bb_window_set_pattern(uint8_t *window, const uint64_t *pattern) {
    *(__m256i_u *)window = _mm256_or_si256(*(__m256i_u *)window, bb_window_mask(pattern));
}

#ifdef __AVX512F__
/* The forms with a mask of all lanes compile the same, and spare g++ 12 users a false warning. */
BB_INLINE __m512i bb_pattern_mask(const uint64_t *pattern) {
    __m512i numbers = _mm512_maskz_cvtepu8_epi64(0xff, _mm_loadu_si64(pattern));
    return _mm512_maskz_sllv_epi64(0xff, _mm512_set1_epi64(1), numbers);
}

BB_INLINE bool bb_line_has_pattern(const uint8_t *line, const uint64_t *pattern) {
    __m512i missing =
        _mm512_maskz_andnot_epi64(0xff, _mm512_loadu_si512(line), bb_pattern_mask(pattern));
    return _mm512_test_epi32_mask(missing, missing) == 0;
}

BB_INLINE void bb_line_set_pattern(uint8_t *line, const uint64_t *pattern) {
    _mm512_storeu_si512(line, _mm512_or_si512(_mm512_loadu_si512(line), bb_pattern_mask(pattern)));
}
#else
BB_INLINE __m256i bb_pattern_numbers(const uint64_t *pattern, int half) {
#ifdef BB_PATTERNS_IN_MEMORY /* a load broadcasts for free, which saves the shift below */
    const long long first = -256 + 4 * half; /* the upper bytes of each index select zeros */
    return _mm256_shuffle_epi8(_mm256_set1_epi64x((long long)*pattern),
                               _mm256_setr_epi64x(first, first + 1, first + 2, first + 3));
#else
    __m128i numbers = _mm_loadu_si64(pattern);
    return _mm256_cvtepu8_epi64(half ? _mm_srli_epi64(numbers, 32) : numbers);
#endif
}

BB_INLINE __m256i bb_pattern_mask(const uint64_t *pattern, int half) {
    return _mm256_sllv_epi64(_mm256_set1_epi64x(1), bb_pattern_numbers(pattern, half));
}

/* For a pattern that names all eight bits: shifting the line saves making masks. */
#define bb_line_has_full_pattern bb_line_has_full_pattern
BB_INLINE bool bb_line_has_full_pattern(const uint8_t *line, const uint64_t *pattern) {
    const __m256i_u *halves = (const __m256i_u *)line;
    __m256i both = _mm256_and_si256(_mm256_srlv_epi64(halves[0], bb_pattern_numbers(pattern, 0)),
                                    _mm256_srlv_epi64(halves[1], bb_pattern_numbers(pattern, 1)));
    return _mm256_testc_si256(both, _mm256_set1_epi64x(1)) != 0;
}

BB_INLINE bool bb_line_has_pattern(const uint8_t *line, const uint64_t *pattern) {
    const __m256i_u *halves = (const __m256i_u *)line;
    __m256i missing = _mm256_or_si256(_mm256_andnot_si256(halves[0], bb_pattern_mask(pattern, 0)),
                                      _mm256_andnot_si256(halves[1], bb_pattern_mask(pattern, 1)));
    return _mm256_testz_si256(missing, missing) != 0;
}

BB_INLINE void bb_line_set_pattern(uint8_t *line, const uint64_t *pattern) {
    __m256i_u *halves = (__m256i_u *)line;
    __m256i low = bb_pattern_mask(pattern, 0), high = bb_pattern_mask(pattern, 1);
    halves[0] = _mm256_or_si256(halves[0], low);
    halves[1] = _mm256_or_si256(halves[1], high);
}
#endif

#elif defined(__aarch64__)
#define BB_VECTOR_PATTERNS
#include <arm_neon.h>

/* Which byte of the line each number is in. */
BB_INLINE uint8x16_t bb_pattern_bytes(uint8x16_t patterns) {
    uint8x16_t first_of_word = vreinterpretq_u8_u64(vdupq_n_u64(UINT64_C(0x3830282018100800)));
    return vbslq_u8(vdupq_n_u8(7), vshrq_n_u8(patterns, 3), first_of_word);
}

/* 1 << (number % 8) in each byte; 0x80 makes it a long shift to the right. */
BB_INLINE uint8x16_t bb_byte_masks(uint8x16_t numbers) {
    return vshlq_u8(vdupq_n_u8(1), vreinterpretq_s8_u8(vandq_u8(numbers, vdupq_n_u8(0x87))));
}

/* One table lookup reads any bytes of a line. Only the low eight lanes count. */
BB_INLINE bool bb_line_has(const uint8_t *line, uint8x16_t bytes, uint8x16_t numbers) {
    uint8x16_t missing = vbicq_u8(bb_byte_masks(numbers), vqtbl4q_u8(vld1q_u8_x4(line), bytes));
    return vgetq_lane_u64(vreinterpretq_u64_u8(missing), 0) == 0;
}

BB_INLINE bool bb_line_has_pattern(const uint8_t *line, const uint64_t *pattern) {
    uint8x16_t numbers = vreinterpretq_u8_u64(vld1q_dup_u64(pattern));
    return bb_line_has(line, bb_pattern_bytes(numbers), numbers);
}

/* A shift reads only the low byte of its lane, so the pattern needs no widening. */
BB_INLINE void bb_line_set_pattern(uint8_t *line, const uint64_t *pattern) {
    uint64x2_t numbers =
        vshlq_u64(vld1q_dup_u64(pattern), vcombine_s64(vdup_n_s64(0), vdup_n_s64(-8)));
#pragma GCC unroll 4
    for (int offset = 0; offset < 64; offset += 16) {
        uint64x2_t mask = vshlq_u64(vdupq_n_u64(1), vreinterpretq_s64_u64(numbers));
        vst1q_u8(line + offset, vorrq_u8(vld1q_u8(line + offset), vreinterpretq_u8_u64(mask)));
        numbers = vshrq_n_u64(numbers, 16);
    }
}

BB_INLINE uint8x16x2_t bb_window_mask(const uint64_t *pattern) {
    uint16x8_t numbers = vmovl_u8(vreinterpret_u8_u64(vld1_u64(pattern)));
    int32x4_t low = vreinterpretq_s32_u32(vmovl_u16(vget_low_u16(numbers)));
    int32x4_t high = vreinterpretq_s32_u32(vmovl_high_u16(numbers));
    uint8x16x2_t mask = {{vreinterpretq_u8_u32(vshlq_u32(vdupq_n_u32(1), low)),
                          vreinterpretq_u8_u32(vshlq_u32(vdupq_n_u32(1), high))}};
    return mask;
}

BB_INLINE bool bb_window_has_pattern(const uint8_t *window, const uint64_t *pattern) {
    uint8x16x2_t mask = bb_window_mask(pattern);
    uint8x16_t missing = vorrq_u8(vbicq_u8(mask.val[0], vld1q_u8(window)),
                                  vbicq_u8(mask.val[1], vld1q_u8(window + 16)));
    return vgetq_lane_u64(vreinterpretq_u64_u8(vpmaxq_u8(missing, missing)), 0) == 0;
}

BB_INLINE void bb_window_set_pattern(uint8_t *window, const uint64_t *pattern) {
    uint8x16x2_t mask = bb_window_mask(pattern);
    uint8x16_t low = vorrq_u8(vld1q_u8(window), mask.val[0]);
    uint8x16_t high = vorrq_u8(vld1q_u8(window + 16), mask.val[1]);
    vst1q_u8(window, low);
    vst1q_u8(window + 16, high);
}
#endif

#if defined(BB_VECTOR_PATTERNS) || defined(BB_NO_VECTOR_PATTERNS)
#ifndef bb_line_has_full_pattern
#define bb_line_has_full_pattern bb_line_has_pattern
#endif

/* Only k = 16 reads the second pattern. */
BB_INLINE bool bb_line_has_sectors(const uint8_t *line, const uint64_t *first,
                                   const uint64_t *second, unsigned k) {
    if (k == 4) {
        return bb_line_has_pattern(line, first);
    }
    bool has_second = k != 16 || bb_line_has_full_pattern(line, second);
    if (k == 16) {
        __asm__("" : "+r"(has_second)); /* or gcc branches on it, which is a coin toss */
    }
    return has_second & bb_line_has_full_pattern(line, first);
}
#endif

#endif
