/* AVX2: a line is two registers, and a byte shuffle reaches a quarter of it. See simd.h. */
#ifndef BB_SIMD_AVX2_H
#define BB_SIMD_AVX2_H

#include "x86.h"

BB_INLINE __m256i each_word(uint64_t word) {
    return _mm256_set1_epi64x((long long)word);
}

BB_INLINE __m256i bit_masks(__m256i bits) {
    return _mm256_shuffle_epi8(each_word(BIT_OF_EACH_BYTE), bits);
}

/* Hides how it follows from `base`, or gcc spends an addition a key to share an address. */
BB_INLINE uintptr_t second_halves(uintptr_t base) {
    base += 32;
    __asm__("" : "+r"(base));
    return base;
}

/* Bit i is set if word i is zero. */
BB_INLINE unsigned zero_words(__m256i words) {
    __m256i zero = _mm256_cmpeq_epi64(words, _mm256_setzero_si256());
    return (unsigned)_mm256_movemask_pd(_mm256_castsi256_pd(zero));
}

/* In each half, 32-bit lane i of vector i. */
BB_INLINE __m256i own_lanes(const __m256i four[4]) {
    return _mm256_blend_epi32(_mm256_blend_epi32(four[0], four[1], 0x22),
                              _mm256_blend_epi32(four[2], four[3], 0x88), 0xcc);
}

#ifdef BB_BATCH
/* Without a vector multiply of 64 bits, the two kinds of unit are about equally fast. */
#define SCALAR_KEYS 4

#define join_lanes join_lanes
BB_INLINE bb_lanes join_lanes(const uint64_t *words) {
    return (bb_lanes){words[0], words[1], words[2], words[3]};
}

/* In a loop, clang forgets that the upper halves do not count, and multiplies them too. */
BB_INLINE bb_lanes multiply_low_halves(__m256i a, __m256i b) {
#ifdef __clang__
    __asm__("vpmuludq %2, %1, %0" : "=x"(a) : "x"(a), "x"(b));
    return (bb_lanes)a;
#else
    return (bb_lanes)_mm256_mul_epu32(a, b);
#endif
}

#define low_product low_product
BB_INLINE bb_lanes low_product(bb_lanes a, uint64_t b) {
    return multiply_low_halves((__m256i)a, each_word(b));
}

/* Long multiplication in halves of 32 bits. */
#define fold_lanes fold_lanes
BB_INLINE void fold_lanes(const uint64_t *keys, uint64_t salt, uint64_t *mixed) {
    __m256i a = (__m256i)(load_lanes(keys) ^ BB_FOLD_FLIPS), b = (__m256i)(load_lanes(keys) + salt);
    __m256i a_high = _mm256_shuffle_epi32(a, 0xf5), b_high = _mm256_shuffle_epi32(b, 0xf5);
    bb_lanes lowest = multiply_low_halves(a, b);
    bb_lanes first = multiply_low_halves(a, b_high) + (lowest >> 32);
    bb_lanes second = multiply_low_halves(a_high, b) + (first & UINT32_MAX);
    bb_lanes high = multiply_low_halves(a_high, b_high) + (first >> 32) + (second >> 32);
    __m256i low =
        _mm256_blend_epi32((__m256i)lowest, _mm256_shuffle_epi32((__m256i)second, 0xa0), 0xaa);
    _mm256_storeu_si256((void *)mixed, _mm256_xor_si256((__m256i)high, low));
}

/* In the low half of each lane. One multiply of 32-bit lanes gives both of its cross terms. */
BB_INLINE bb_lanes high_half_of_product(bb_lanes keys, uint64_t multiplier) {
    __m256i cross =
        _mm256_mullo_epi32((__m256i)keys, each_word(multiplier << 32 | multiplier >> 32));
    __m256i low = (__m256i)low_product(keys, multiplier);
    return (bb_lanes)_mm256_add_epi32(cross, _mm256_srli_epi64(_mm256_add_epi32(cross, low), 32));
}

#define next_round_of next_round_of
BB_INLINE bb_lanes next_round_of(bb_lanes keys) {
    __m256i low = _mm256_shuffle_epi32((__m256i)low_product(keys, BB_BLOCK_MULTIPLIER), 0xa0);
    __m256i high = (__m256i)high_half_of_product(keys, BB_BLOCK_MULTIPLIER);
    return keys ^ (bb_lanes)_mm256_blend_epi32(high, low, 0xaa);
}

#define find_blocks find_blocks
BB_INLINE bb_lanes find_blocks(bb_lanes keys, uint64_t multiplier, uint64_t span, uint64_t stride) {
    bb_lanes low = low_product(keys, multiplier), high = high_half_of_product(keys, multiplier);
    const uint64_t blocks = span / stride;
    /* A second shift would compete with the probes' shuffles, and a mask does not. */
    const bb_lanes scaled = low_product(high, blocks) + (low_product(low, blocks) >> 32);
    return scaled >> (32 - __builtin_ctzll(stride)) & -stride;
}
#endif

#define one_hot_bytes one_hot_bytes
BB_INLINE void one_hot_bytes(const uint64_t *bits, uint8_t *masks) {
    _mm256_storeu_si256((void *)masks, bit_masks(load_256(bits)));
    _mm256_storeu_si256((void *)(masks + 32), bit_masks(load_256(bits + 4)));
}

/* Which 32-bit lanes to take, to pack those of four words that a nibble chooses. */
#define PACKING(a, b, c, d) {2 * a, 2 * a + 1, 2 * b, 2 * b + 1, 2 * c, 2 * c + 1, 2 * d, 2 * d + 1}
static const alignas(32) int32_t packings[16][8] = {
    PACKING(0, 0, 0, 0), PACKING(0, 0, 0, 0), PACKING(1, 0, 0, 0), PACKING(0, 1, 0, 0),
    PACKING(2, 0, 0, 0), PACKING(0, 2, 0, 0), PACKING(1, 2, 0, 0), PACKING(0, 1, 2, 0),
    PACKING(3, 0, 0, 0), PACKING(0, 3, 0, 0), PACKING(1, 3, 0, 0), PACKING(0, 1, 3, 0),
    PACKING(2, 3, 0, 0), PACKING(0, 2, 3, 0), PACKING(1, 2, 3, 0), PACKING(0, 1, 2, 3)};

#define keep_of_64 keep_of_64
BB_INLINE size_t keep_of_64(const uint64_t *values, uint64_t first, uint64_t chosen,
                            uint64_t *kept) {
    __m256i positions = _mm256_add_epi64(each_word(first), _mm256_setr_epi64x(0, 1, 2, 3));
    size_t count = 0;
    BB_UNROLL
    for (unsigned i = 0; i < 64; i += 4) {
        unsigned four = chosen >> i & 15;
        __m256i source = values ? load_256(values + i) : _mm256_add_epi64(positions, each_word(i));
        _mm256_storeu_si256((void *)(kept + count),
                            _mm256_permutevar8x32_epi32(source, load_256(packings[four])));
        count += (size_t)__builtin_popcount(four);
    }
    return count;
}

/* Four keys' patterns, each in a 32-bit lane of both halves: the low half serves the first four
 * words of the windows, and the high half the rest. */
BB_INLINE __m256i missing_of_windows(uintptr_t base, const uint64_t *offsets,
                                     const uint64_t *patterns) {
    __m256i numbers =
        _mm256_permutevar8x32_epi32(load_256(patterns), _mm256_setr_epi32(0, 2, 4, 6, 1, 3, 5, 7));
    __m256i bytes =
        _mm256_or_si256(_mm256_and_si256(_mm256_srli_epi16(numbers, 3), _mm256_set1_epi8(3)),
                        _mm256_set1_epi32(0x0c080400));
    __m256i picked[4];
    BB_UNROLL
    for (unsigned i = 0; i < 4; i++) {
        picked[i] = _mm256_shuffle_epi8(load_256(block_at(base, offsets[i])), bytes);
    }
    return _mm256_andnot_si256(own_lanes(picked), bit_masks(numbers));
}

#define group_has_windows group_has_windows
BB_INLINE unsigned group_has_windows(uintptr_t base, const uint64_t *offsets,
                                     const uint64_t *patterns) {
    return zero_in_both_halves(missing_of_windows(base, offsets, patterns),
                               missing_of_windows(base, offsets + 4, patterns + 4));
}

#define group_has_masks group_has_masks
BB_INLINE unsigned group_has_masks(uintptr_t base, const uint64_t *offsets, const uint64_t *masks) {
    unsigned answers = 0;
    BB_UNROLL
    for (unsigned i = 0; i < GROUP; i += 4) {
        __m256i words[4];
        BB_UNROLL
        for (unsigned j = 0; j < 4; j++) {
            words[j] = each_word(bb_load_word(block_at(base, offsets[i + j])));
        }
        __m256i all = _mm256_blend_epi32(_mm256_blend_epi32(words[0], words[1], 0x0c),
                                         _mm256_blend_epi32(words[2], words[3], 0xc0), 0xf0);
        answers |= zero_words(_mm256_andnot_si256(all, load_256(masks + i))) << i;
    }
    return answers;
}

/* Four patterns, for four keys' lines. Each quarter of a line holds two of
 * its words, so a pattern needs only 16 bits of a shuffle's half, and one index vector serves all
 * four. With `paired`, they come two to a line, for keys 0 and 2. */
BB_INLINE __m256i missing_in_lines(uintptr_t base, const uint64_t *offsets, __m256i patterns,
                                   bool paired) {
    const __m256i by_quarter = _mm256_broadcastsi128_si256(
        _mm_setr_epi8(0, 1, 4, 5, 8, 9, 12, 13, 2, 3, 6, 7, 10, 11, 14, 15));
    __m256i numbers = _mm256_permute4x64_epi64(_mm256_shuffle_epi8(patterns, by_quarter), 0xd8);
    __m256i bytes =
        _mm256_or_si256(_mm256_and_si256(_mm256_srli_epi16(numbers, 3), _mm256_set1_epi8(7)),
                        _mm256_set1_epi16(0x0800));
    __m256i picked[4];
    BB_UNROLL
    for (unsigned i = 0; i < 4; i += 1 + paired) {
        __m256i low = load_256(block_at(base, offsets[i]));
        __m256i high = load_256(block_at(second_halves(base), offsets[i]));
        picked[i] = _mm256_blend_epi16(_mm256_shuffle_epi8(low, bytes),
                                       _mm256_shuffle_epi8(high, bytes), 0xaa);
    }
    /* The shuffle ignores bits 4 to 6 of a number, and the table repeats for bit 3. */
    return _mm256_andnot_si256(paired ? _mm256_blend_epi32(picked[0], picked[2], 0xcc)
                                      : own_lanes(picked),
                               bit_masks(numbers));
}

BB_INLINE __m256i missing_of_pairs(uintptr_t base, const uint64_t *offsets, const uint64_t *firsts,
                                   const uint64_t *seconds) {
    const __m256i a = load_256(firsts), b = load_256(seconds);
    __m256i even = missing_in_lines(base, offsets, _mm256_unpacklo_epi64(a, b), true);
    __m256i odd = missing_in_lines(base, offsets + 1, _mm256_unpackhi_epi64(a, b), true);
    return _mm256_blend_epi32(_mm256_or_si256(even, _mm256_srli_epi64(even, 32)),
                              _mm256_or_si256(odd, _mm256_slli_epi64(odd, 32)), 0xaa);
}

#define group_has_two_patterns group_has_two_patterns
BB_INLINE unsigned group_has_two_patterns(uintptr_t base, const uint64_t *offsets,
                                          const uint64_t *firsts, const uint64_t *seconds) {
    return zero_in_both_halves(missing_of_pairs(base, offsets, firsts, seconds),
                               missing_of_pairs(base, offsets + 4, firsts + 4, seconds + 4));
}

#define group_has_pattern group_has_pattern
BB_INLINE unsigned group_has_pattern(uintptr_t base, const uint64_t *offsets,
                                     const uint64_t *patterns) {
    return zero_in_both_halves(missing_in_lines(base, offsets, load_256(patterns), false),
                               missing_in_lines(base, offsets + 4, load_256(patterns + 4), false));
}

/* Two keys' bytes: in the low half as if each lay in an even quarter, in the high half an odd. */
BB_INLINE __m256i pick_candidates(const uintptr_t bases[2], uint64_t first, uint64_t second,
                                  __m128i bytes) {
    __m256i index = _mm256_broadcastsi128_si256(bytes);
    __m256i halves[2];
    BB_UNROLL
    for (size_t half = 0; half < 2; half++) {
        halves[half] = _mm256_blend_epi32(
            _mm256_shuffle_epi8(load_256(block_at(bases[half], first)), index),
            _mm256_shuffle_epi8(load_256(block_at(bases[half], second)), index), 0xcc);
    }
    return _mm256_blendv_epi8(halves[0], halves[1], _mm256_slli_epi16(index, 2));
}

BB_INLINE bool line_has_bits(const uint8_t *line, const uint64_t *bytes, const uint64_t *bits) {
    __m256i candidates =
        pick_candidates((uintptr_t[]){0, 32}, (uintptr_t)line, (uintptr_t)line, from_word(*bytes));
    return picked_have_bits(_mm_blendv_epi8(_mm256_castsi256_si128(candidates),
                                            _mm256_extracti128_si256(candidates, 1),
                                            _mm_slli_epi16(from_word(*bytes), 3)),
                            *bits);
}

#define group_has_bits group_has_bits
BB_INLINE unsigned group_has_bits(uintptr_t base, const uint64_t *offsets, const uint64_t *bytes,
                                  const uint64_t *bits) {
    const uintptr_t bases[] = {base, second_halves(base)};
    unsigned answers = 0;
    BB_UNROLL
    for (unsigned i = 0; i < GROUP; i += 4) {
        __m256i low = pick_candidates(bases, offsets[i], offsets[i + 1],
                                      _mm_loadu_si128((const void *)(bytes + i)));
        __m256i high = pick_candidates(bases, offsets[i + 2], offsets[i + 3],
                                       _mm_loadu_si128((const void *)(bytes + i + 2)));
        __m256i picked = _mm256_blendv_epi8(_mm256_permute2x128_si256(low, high, 0x20),
                                            _mm256_permute2x128_si256(low, high, 0x31),
                                            _mm256_slli_epi16(load_256(bytes + i), 3));
        answers |= zero_words(_mm256_andnot_si256(picked, bit_masks(load_256(bits + i)))) << i;
    }
    return answers;
}

#endif
