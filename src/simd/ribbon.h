/* The primitives of the ribbon: whether the rows that a mask chooses in a window add up to zero.
 *
 * A window is eight blocks of `width` bytes, and byte b of the mask chooses rows of block b. So
 * each block is ANDed with its byte, the blocks are XORed, and every byte left must be even.
 *
 * Loads pass a window's ends, by at most BB_RIBBON_MARGIN. FIRST_READ and LAST_READ tell how far,
 * since a line that was not prefetched would stall a batch. */
#ifndef BB_SIMD_RIBBON_H
#define BB_SIMD_RIBBON_H

#include "bands.h"

#ifdef BB_SIMD_X86_H
/* Two loads of 32 bytes, each with four blocks in its middle. One of 64 bytes would nearly always
 * cross a line, which is slower. */
#define FIRST_READ(width) (2 * (ptrdiff_t)(width) - 16)
#define LAST_READ(width) (6 * (width) + 15)

BB_INLINE __m256i load_four_blocks(uintptr_t base, uint64_t offset, unsigned width,
                                   unsigned first) {
    uintptr_t start = base + (first + 2) * width - 16;
    __asm__("" : "+r"(start)); /* or gcc spends additions on every key */
    return load_256(block_at(start, offset));
}
#endif

#if defined(BB_SIMD_AVX512_H)

/* A block in each word, as the 8x8 bit matrix that GFNI multiplies a byte by. */
BB_INLINE __m512i load_blocks(uintptr_t base, uint64_t offset, unsigned width) {
#define FROM(w, block)              \
    (UINT64_C(0x0706050403020100) + \
     BB_EACH_BYTE((block) / 4 * 32 + 16 + (block) % 4 * (w) - 2 * (w)))
#define BYTES(w)                                                                            \
    {                                                                                       \
        FROM(w, 0), FROM(w, 1), FROM(w, 2), FROM(w, 3), FROM(w, 4), FROM(w, 5), FROM(w, 6), \
            FROM(w, 7)                                                                      \
    }
    static const alignas(64) uint64_t from[8][8] = {BYTES(1), BYTES(2), BYTES(3), BYTES(4),
                                                    BYTES(5), BYTES(6), BYTES(7), BYTES(8)};
    const __m512i both =
        _mm512_inserti64x4(_mm512_castsi256_si512(load_four_blocks(base, offset, width, 0)),
                           load_four_blocks(base, offset, width, 4), 1);
    return _mm512_permutexvar_epi8(load_512(from[width - 1]), both);
}

/* GFNI numbers a matrix's bytes from the top bit down. The bits below belong to other blocks. */
BB_INLINE uint8_t own_bits(unsigned width) {
    return (uint8_t)(0xff00 >> width);
}

BB_INLINE bool rows_cancel(const uint8_t *window, uint64_t mask, unsigned width) {
    __m512i sums = bit_product(_mm512_cvtepu8_epi64(from_word(mask)),
                               load_blocks((uintptr_t)window, 0, width));
    uint64_t sum = (uint64_t)_mm_cvtsi128_si64(_mm512_cvtepi64_epi8(sums));
    sum ^= sum >> 32;
    sum ^= sum >> 16;
    return ((sum ^ sum >> 8) & own_bits(width)) == 0;
}

/* With the masks transposed, one product a key puts its sum for block b in its own byte of word b.
 * Two chains of them need only four mask registers. */
BB_INLINE unsigned group_rows_cancel(uintptr_t base, const uint64_t *offsets, const uint64_t *masks,
                                     unsigned width) {
#define COLUMN(b) (long long)(UINT64_C(0x3830282018100800) + BB_EACH_BYTE(b))
    const __m512i transposed =
        _mm512_permutexvar_epi8(_mm512_setr_epi64(COLUMN(0), COLUMN(1), COLUMN(2), COLUMN(3),
                                                  COLUMN(4), COLUMN(5), COLUMN(6), COLUMN(7)),
                                load_512(masks));
    __m512i sums[2];
    BB_UNROLL
    for (unsigned i = 0; i < GROUP; i++) {
        __mmask64 own = BB_EACH_BYTE(0x11) << i % 4;
        __asm__("" : "+k"(own)); /* or the mask is rebuilt for every group */
        const __m512i blocks = load_blocks(base, offsets[i], width);
        sums[i / 4] =
            i % 4 ? _mm512_mask_gf2p8affine_epi64_epi8(sums[i / 4], own, transposed, blocks, 0)
                  : bit_product(transposed, blocks);
    }
    const __m512i all = _mm512_mask_blend_epi32(0xaaaa, sums[0], sums[1]);
    const __m256i four =
        _mm256_xor_si256(_mm512_castsi512_si256(all), _mm512_extracti64x4_epi64(all, 1));
    const __m128i two =
        _mm_xor_si128(_mm256_castsi256_si128(four), _mm256_extracti128_si256(four, 1));
    return (uint8_t)_mm_testn_epi8_mask(_mm_xor_si128(two, _mm_unpackhi_epi64(two, two)),
                                        _mm_set1_epi8((char)own_bits(width)));
}

#elif defined(BB_SIMD_AVX2_H) || defined(BB_SIMD_NEON_H)

/* Shuffles for 32 bytes with four blocks in their middle: two end the low half, and two start the
 * high half. One gives each byte its block's number. The other moves the blocks to words. */
#define BLOCK_OF(width, i) ((i) < 16 ? (i) >= 16 - (width) : 2 + ((i) >= 16 + (width)))
#define TO_WORDS(width, i)     \
    ((i) % 8 >= (width) ? 0x80 \
                        : ((i) < 16 ? 16 - 2 * (width) : 0) + (i) / 8 % 2 * (width) + (i) % 8)
#define FOUR_BYTES(F, width, i) F(width, i), F(width, i + 1), F(width, i + 2), F(width, i + 3)
#define HALF(F, width, i)                                                              \
    FOUR_BYTES(F, width, i), FOUR_BYTES(F, width, i + 4), FOUR_BYTES(F, width, i + 8), \
        FOUR_BYTES(F, width, i + 12)
#define SHUFFLES(width)                                          \
    {                                                            \
        {HALF(BLOCK_OF, width, 0), HALF(BLOCK_OF, width, 16)}, { \
            HALF(TO_WORDS, width, 0), HALF(TO_WORDS, width, 16)  \
        }                                                        \
    }

static const alignas(64) struct {
    uint8_t block_of[32], to_words[32];
} shuffles[] = {SHUFFLES(1), SHUFFLES(2), SHUFFLES(3), SHUFFLES(4),
                SHUFFLES(5), SHUFFLES(6), SHUFFLES(7), SHUFFLES(8)};

#ifdef BB_SIMD_AVX2_H
/* Four words, whose XOR is the sum. */
BB_INLINE __m256i partial_sums(uintptr_t base, uint64_t offset, uint64_t mask, unsigned width) {
    const __m256i block_of = load_256(shuffles[width - 1].block_of), bytes = each_word(mask);
    __m256i low = _mm256_and_si256(load_four_blocks(base, offset, width, 0),
                                   _mm256_shuffle_epi8(bytes, block_of));
    __m256i high = _mm256_and_si256(
        load_four_blocks(base, offset, width, 4),
        _mm256_shuffle_epi8(bytes, _mm256_add_epi8(block_of, _mm256_set1_epi8(4))));
    return _mm256_shuffle_epi8(_mm256_xor_si256(low, high), load_256(shuffles[width - 1].to_words));
}

/* In each half: the first's two words in one, and then the second's. */
BB_INLINE __m256i join_sums(__m256i first, __m256i second) {
    return _mm256_xor_si256(_mm256_blend_epi32(first, second, 0xcc),
                            _mm256_alignr_epi8(second, first, 8));
}

/* Bit i is set if every byte of word i has an even number of bits. */
BB_INLINE unsigned even_words(__m256i words) {
    const __m256i odd = _mm256_setr_epi64x(0x0100000100010100, 0x0001010001000001,
                                           0x0100000100010100, 0x0001010001000001);
    const __m256i nibbles = _mm256_and_si256(_mm256_xor_si256(words, _mm256_srli_epi16(words, 4)),
                                             _mm256_set1_epi8(15));
    return zero_words(_mm256_shuffle_epi8(odd, nibbles));
}

BB_INLINE bool rows_cancel(const uint8_t *window, uint64_t mask, unsigned width) {
    __m256i four = partial_sums((uintptr_t)window, 0, mask, width);
    __m128i two = _mm_xor_si128(_mm256_castsi256_si128(four), _mm256_extracti128_si256(four, 1));
    uint64_t sum = (uint64_t)_mm_cvtsi128_si64(_mm_xor_si128(two, _mm_unpackhi_epi64(two, two)));
    sum ^= sum >> 4;
    sum ^= sum >> 2;
    return ((sum ^ sum >> 1) & BB_EACH_BYTE(1)) == 0;
}

BB_INLINE unsigned group_rows_cancel(uintptr_t base, const uint64_t *offsets, const uint64_t *masks,
                                     unsigned width) {
    unsigned answers = 0;
    BB_UNROLL
    for (unsigned i = 0; i < GROUP; i += 4) {
        __m256i pairs[2];
        BB_UNROLL
        for (unsigned j = 0; j < 2; j++) {
            const unsigned key = i + 2 * j;
            pairs[j] = join_sums(partial_sums(base, offsets[key], masks[key], width),
                                 partial_sums(base, offsets[key + 1], masks[key + 1], width));
        }
        answers |= even_words(_mm256_xor_si256(_mm256_blend_epi32(pairs[0], pairs[1], 0xf0),
                                               _mm256_permute2x128_si256(pairs[0], pairs[1], 0x21)))
                   << i;
    }
    return answers;
}
#else
#define FIRST_READ(width) 0
#define LAST_READ(width) (6 * (width) + 15)

/* Two words, whose XOR is the sum. Each load starts with two blocks, as a high half does. */
BB_INLINE uint64x2_t partial_sums(const uint8_t *window, uint64_t mask, unsigned width) {
    const uint8x16_t block_of = vld1q_u8(shuffles[width - 1].block_of + 16);
    const uint8x16_t bytes = vreinterpretq_u8_u64(vdupq_n_u64(mask));
    uint8x16_t sums = vdupq_n_u8(0);
    BB_UNROLL
    for (unsigned block = 0; block < 8; block += 2) {
        uint8x16_t chosen = vqtbl1q_u8(bytes, vaddq_u8(block_of, vdupq_n_u8((uint8_t)(block - 2))));
        sums = veorq_u8(sums, vandq_u8(vld1q_u8(window + block * width), chosen));
    }
    return vreinterpretq_u64_u8(vqtbl1q_u8(sums, vld1q_u8(shuffles[width - 1].to_words + 16)));
}

/* The first's sum in the low word and the second's in the high, with a 1 for each odd byte. */
BB_INLINE uint8x16_t odd_bytes(uint64x2_t first, uint64x2_t second) {
    uint64x2_t sums = veorq_u64(vzip1q_u64(first, second), vzip2q_u64(first, second));
    return vandq_u8(vcntq_u8(vreinterpretq_u8_u64(sums)), vdupq_n_u8(1));
}

BB_INLINE bool rows_cancel(const uint8_t *window, uint64_t mask, unsigned width) {
    const uint64x2_t sums = partial_sums(window, mask, width);
    return vgetq_lane_u64(vreinterpretq_u64_u8(odd_bytes(sums, sums)), 0) == 0;
}

BB_INLINE unsigned group_rows_cancel(uintptr_t base, const uint64_t *offsets, const uint64_t *masks,
                                     unsigned width) {
    uint8x16_t odd[4];
    BB_UNROLL
    for (unsigned i = 0; i < GROUP; i += 2) {
        odd[i / 2] = odd_bytes(partial_sums(block_at(base, offsets[i]), masks[i], width),
                               partial_sums(block_at(base, offsets[i + 1]), masks[i + 1], width));
    }
    return none_missing(odd);
}
#endif

#else
#define FIRST_READ(width) 0
#define LAST_READ(width) (7 * (width) + 7)

BB_INLINE bool rows_cancel(const uint8_t *window, uint64_t mask, unsigned width) {
    uint64_t sum = 0;
    BB_UNROLL
    for (unsigned block = 0; block < 8; block++) {
        sum ^= bb_load_word(window + block * width) & BB_EACH_BYTE(mask >> 8 * block & 0xff);
    }
    sum ^= sum >> 4;
    sum ^= sum >> 2;
    return ((sum ^ sum >> 1) & BB_EACH_BYTE(1) >> (64 - 8 * width)) == 0;
}

BB_INLINE unsigned group_rows_cancel(uintptr_t base, const uint64_t *offsets, const uint64_t *masks,
                                     unsigned width) {
    RETURN_ANSWERS(i, rows_cancel(block_at(base, offsets[i]), masks[i], width));
}

#endif

#endif
