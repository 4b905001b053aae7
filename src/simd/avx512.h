/* AVX-512 with VBMI, IFMA and GFNI: a line is one register, and so is a group. See simd.h. */
#ifndef BB_SIMD_AVX512_H
#define BB_SIMD_AVX512_H

#include "x86.h"

BB_INLINE __m512i load_512(const void *from) {
    return _mm512_loadu_si512(from);
}

BB_INLINE void or_512(void *to, __m512i mask) {
    _mm512_storeu_si512(to, _mm512_or_si512(load_512(to), mask));
}

BB_INLINE __m512i each_word(uint64_t word) {
    return _mm512_set1_epi64((long long)word);
}

/* Opaque, or gcc would broadcast it again for every group. */
BB_INLINE __m512i loop_constant(uint64_t word) {
    __m512i constant = each_word(word);
    __asm__("" : "+v"(constant));
    return constant;
}

/* 1 << (number % 8) in each byte, or 0 for NO_BIT. */
BB_INLINE __m512i bit_masks(__m512i numbers) {
    return _mm512_shuffle_epi8(each_word(BIT_OF_EACH_BYTE), numbers);
}

#ifdef BB_BATCH
#define low_product low_product
BB_INLINE bb_lanes low_product(bb_lanes a, uint64_t b) {
    return (bb_lanes)_mm512_mul_epu32((__m512i)a, each_word(b));
}

/* A rotation ignores the higher bits of its count by itself. */
#define move_bit move_bit
BB_INLINE bb_lanes move_bit(bb_lanes bit, bb_lanes number) {
    return (bb_lanes)_mm512_rolv_epi64((__m512i)bit, (__m512i)number);
}

#define next_round_of next_round_of
BB_INLINE bb_lanes next_round_of(bb_lanes keys) {
    __m512i addresses = _mm512_mullo_epi64((__m512i)keys, loop_constant(BB_BLOCK_MULTIPLIER));
    return keys ^ (bb_lanes)_mm512_rol_epi64(addresses, 32);
}

#define find_blocks find_blocks
BB_INLINE bb_lanes find_blocks(bb_lanes keys, uint64_t multiplier, uint64_t span, uint64_t stride) {
    __m512i addresses = _mm512_mullo_epi64((__m512i)keys, loop_constant(multiplier));
    __m512i scaled = _mm512_madd52hi_epu64(_mm512_setzero_si512(), addresses, each_word(span));
    scaled = _mm512_madd52lo_epu64(scaled, _mm512_srli_epi64(addresses, 52), each_word(span));
    return (bb_lanes)scaled >> 12 &
           (stride > 1 ? (bb_lanes)loop_constant(-stride) : in_each_lane(UINT64_MAX));
}

/* The high half of the product comes from limbs of 52 and 12 bits. */
#define fold_lanes fold_lanes
BB_INLINE void fold_lanes(const uint64_t *keys, uint64_t salt, uint64_t *mixed) {
    const __m512i zero = _mm512_setzero_si512();
    __m512i a = (__m512i)(load_lanes(keys) ^ BB_FOLD_FLIPS), b = (__m512i)(load_lanes(keys) + salt);
    __m512i a_top = _mm512_srli_epi64(a, 52), b_top = _mm512_srli_epi64(b, 52);
    __m512i middle = _mm512_madd52hi_epu64(zero, a, b);
    middle = _mm512_madd52lo_epu64(_mm512_madd52lo_epu64(middle, a_top, b), a, b_top);
    __m512i top = _mm512_mul_epu32(a_top, b_top);
    top = _mm512_madd52hi_epu64(_mm512_madd52hi_epu64(top, a_top, b), a, b_top);
    __m512i high = _mm512_add_epi64(_mm512_srli_epi64(middle, 12), _mm512_slli_epi64(top, 40));
    _mm512_storeu_si512(mixed, _mm512_xor_si512(high, _mm512_mullo_epi64(a, b)));
}
#endif

#define group_in_range group_in_range
BB_INLINE unsigned group_in_range(const uint64_t *offsets, uint64_t start, uint64_t size) {
    return _mm512_cmplt_epu64_mask(_mm512_sub_epi64(load_512(offsets), each_word(start)),
                                   each_word(size));
}

#define group_has_masks group_has_masks
BB_INLINE unsigned group_has_masks(uintptr_t base, const uint64_t *offsets, const uint64_t *masks) {
    __m512i words = each_word(bb_load_word(block_at(base, offsets[0])));
    BB_UNROLL
    for (unsigned i = 1; i < GROUP; i++) {
        __mmask8 own = (__mmask8)(1U << i);
        __asm__("" : "+Yk"(own)); /* or the mask is rebuilt for every group */
        words =
            _mm512_mask_broadcastq_epi64(words, own, _mm_loadu_si64(block_at(base, offsets[i])));
    }
    __m512i missing = _mm512_andnot_si512(words, load_512(masks));
    return _mm512_testn_epi64_mask(missing, missing);
}

BB_INLINE bool line_has_bits(const uint8_t *line, const uint64_t *bytes, const uint64_t *bits) {
    __m512i picked =
        _mm512_permutexvar_epi8(_mm512_castsi128_si512(from_word(*bytes)), load_512(line));
    return picked_have_bits(_mm512_castsi512_si128(picked), *bits);
}

/* Words i and i + 4. Opaque, so that the mask is not rebuilt for every group. */
BB_INLINE __mmask64 bytes_of_words(unsigned i) {
    __mmask64 mask = UINT64_C(0xff000000ff) << 8 * i;
    __asm__("" : "+k"(mask));
    return mask;
}

BB_INLINE __m512i load_block(const uint8_t *block, bool whole_line) {
    return whole_line ? load_512(block) : _mm512_castsi256_si512(load_256(block));
}

/* One masked permute a key gathers its eight bytes into its own word of the group. Two chains of
 * them finish in half the time of one. */
BB_INLINE unsigned blocks_have(uintptr_t base, const uint64_t *offsets, bool whole_lines,
                               __m512i bytes, __m512i bits) {
    __m512i picked[2];
    BB_UNROLL
    for (unsigned i = 0; i < GROUP; i++) {
        __m512i block = load_block(block_at(base, offsets[i]), whole_lines);
        picked[i / 4] =
            i % 4 ? _mm512_mask_permutexvar_epi8(picked[i / 4], bytes_of_words(i % 4), bytes, block)
                  : _mm512_permutexvar_epi8(bytes, block);
    }
    __m512i missing =
        _mm512_andnot_si512(_mm512_mask_blend_epi64(0xf0, picked[0], picked[1]), bit_masks(bits));
    return _mm512_testn_epi64_mask(missing, missing);
}

#define group_has_bits group_has_bits
BB_INLINE unsigned group_has_bits(uintptr_t base, const uint64_t *offsets, const uint64_t *bytes,
                                  const uint64_t *bits) {
    return blocks_have(base, offsets, true, load_512(bytes), load_512(bits));
}

#define group_has_pattern group_has_pattern
BB_INLINE unsigned group_has_pattern(uintptr_t base, const uint64_t *offsets,
                                     const uint64_t *patterns) {
    const __m512i first_of_word = each_word(UINT64_C(0x3830282018100800));
    __m512i numbers = load_512(patterns);
    __m512i in_word =
        _mm512_and_si512(_mm512_srli_epi64(numbers, 3), loop_constant(BB_EACH_BYTE(7)));
    return blocks_have(base, offsets, true, _mm512_or_si512(in_word, first_of_word), numbers);
}

#define group_has_windows group_has_windows
BB_INLINE unsigned group_has_windows(uintptr_t base, const uint64_t *offsets,
                                     const uint64_t *patterns) {
    const __m512i first_of_word = each_word(UINT64_C(0x1c1814100c080400));
    __m512i numbers = load_512(patterns);
    __m512i in_word =
        _mm512_and_si512(_mm512_srli_epi64(numbers, 3), loop_constant(BB_EACH_BYTE(3)));
    return blocks_have(base, offsets, false, _mm512_or_si512(in_word, first_of_word), numbers);
}

/* Setting scattered bits. A position is a word, a byte in it and a bit in that; as one-hot bytes,
 * eight positions make three 8x8 bit matrices, and the line is their product. */
typedef struct {
    __m512i words, bytes, bits;
} bit_planes;

/* In each word: bit i of result byte j is the parity of rows[j] & columns[7 - i]. */
BB_INLINE __m512i bit_product(__m512i rows, __m512i columns) {
    return _mm512_gf2p8affine_epi64_epi8(rows, columns, 0);
}

BB_INLINE bit_planes to_planes(__m512i bytes, __m512i bits) {
    __m512i word = bit_masks(_mm512_and_si512(_mm512_srli_epi64(bytes, 3), _mm512_set1_epi8(7)));
    __m512i byte = bit_masks(bytes);
    __m512i bit = bit_masks(bits);
    /* The product adds modulo 2, so a repeated position would cancel: drop repeats first. */
    __m512i equal = _mm512_and_si512(
        _mm512_and_si512(bit_product(word, word), bit_product(byte, byte)), bit_product(bit, bit));
    const __m512i earlier = each_word(UINT64_C(0xfefcf8f0e0c08000));
    bit = _mm512_maskz_mov_epi8(_mm512_testn_epi8_mask(equal, earlier), bit);
    return (bit_planes){bit_product(each_word(BIT_OF_EACH_BYTE), word),
                        bit_product(each_word(BIT_OF_EACH_BYTE), byte),
                        bit_product(each_word(__builtin_bswap64(BIT_OF_EACH_BYTE)), bit)};
}

/* Expects one key's planes in every word. */
BB_INLINE __m512i from_planes(bit_planes key) {
    const __m512i own_word =
        _mm512_mullo_epi64(_mm512_setr_epi64(0, 1, 2, 3, 4, 5, 6, 7), _mm512_set1_epi8(1));
    return bit_product(_mm512_and_si512(_mm512_shuffle_epi8(key.words, own_word), key.bytes),
                       key.bits);
}

#define line_set_bits line_set_bits
BB_INLINE void line_set_bits(uint8_t *line, const uint64_t *bytes, const uint64_t *bits, unsigned) {
    or_512(line, from_planes(to_planes(each_word(*bytes), each_word(*bits))));
}

#define group_set_bits group_set_bits
BB_INLINE void group_set_bits(uintptr_t base, const uint64_t *offsets, const uint64_t *bytes,
                              const uint64_t *bits, unsigned) {
    bit_planes all = to_planes(load_512(bytes), load_512(bits));
    uint64_t planes[3][GROUP];
    _mm512_storeu_si512(planes[0], all.words);
    _mm512_storeu_si512(planes[1], all.bytes);
    _mm512_storeu_si512(planes[2], all.bits);
    /* Broadcasts from memory need no shuffle unit; this stops the compiler from using one. */
    __asm__("" : "+m"(planes));
    BB_UNROLL
    for (unsigned i = 0; i < GROUP; i++) {
        bit_planes key = {each_word(planes[0][i]), each_word(planes[1][i]),
                          each_word(planes[2][i])};
        or_512(block_at(base, offsets[i]), from_planes(key));
    }
}

#define COMPRESSES true
#define keep_of_64 keep_of_64
BB_INLINE size_t keep_of_64(const uint64_t *values, uint64_t first, uint64_t chosen,
                            uint64_t *kept) {
    __m512i positions =
        _mm512_add_epi64(each_word(first), _mm512_setr_epi64(0, 1, 2, 3, 4, 5, 6, 7));
    size_t count = 0;
    BB_UNROLL
    for (unsigned i = 0; i < 64; i += GROUP) {
        __mmask8 eight = (__mmask8)(chosen >> i);
        __m512i source = values ? load_512(values + i) : _mm512_add_epi64(positions, each_word(i));
        _mm512_storeu_si512(kept + count, _mm512_mask_compress_epi64(source, eight, source));
        count += (size_t)__builtin_popcount(eight);
    }
    return count;
}

#define keep_u32_of_64 keep_u32_of_64
BB_INLINE size_t keep_u32_of_64(const uint32_t *values, uint32_t first, uint64_t chosen,
                                uint32_t *kept) {
    const __m512i steps = _mm512_setr_epi32(0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15);
    size_t count = 0;
    BB_UNROLL
    for (unsigned i = 0; i < 64; i += 16) {
        __mmask16 sixteen = (__mmask16)(chosen >> i);
        __m512i source = values ? load_512(values + i)
                                : _mm512_add_epi32(steps, _mm512_set1_epi32((int)(first + i)));
        _mm512_storeu_si512(kept + count, _mm512_mask_compress_epi32(source, sixteen, source));
        count += (size_t)__builtin_popcount(sixteen);
    }
    return count;
}

#endif
