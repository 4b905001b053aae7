/* What the two x86 backends share: a half line is one 256-bit register on both. */
#ifndef BB_SIMD_X86_H
#define BB_SIMD_X86_H

#include "blockbloom/patterns.h"

BB_INLINE __m256i load_256(const void *from) {
    return _mm256_loadu_si256(from);
}

BB_INLINE void or_256(void *to, __m256i mask) {
    _mm256_storeu_si256(to, _mm256_or_si256(load_256(to), mask));
}

BB_INLINE __m128i from_word(uint64_t word) {
    return _mm_cvtsi64_si128((long long)word);
}

/* A locked instruction costs about the same for two words as for one. Needs 16-byte alignment. */
#define or_pair_shared or_pair_shared
BB_INLINE void or_pair_shared(void *pair, uint64_t low_mask, uint64_t high_mask) {
    uint64_t low = bb_load_shared(pair), high = bb_load_shared((uint8_t *)pair + 8);
    // NOLINTNEXTLINE(bugprone-infinite-loop): the instruction sets `done`
    for (bool done = !((low_mask & ~low) | (high_mask & ~high)); !done;) {
        __asm__ volatile("lock cmpxchg16b %1"
                         : "=@ccz"(done), "+m"(*(uint64_t (*)[2])pair), "+a"(low), "+d"(high)
                         : "b"(low | low_mask), "c"(high | high_mask));
    }
}

#define deposit_bits deposit_bits
BB_INLINE uint64_t deposit_bits(uint64_t bits, uint64_t places) {
    return _pdep_u64(bits, places);
}

/* Whether the low eight bytes of `picked` each have their bit. A shuffle gives 0 for NO_BIT. */
BB_INLINE bool picked_have_bits(__m128i picked, uint64_t bits) {
    __m128i wanted = _mm_shuffle_epi8(from_word(BIT_OF_EACH_BYTE), from_word(bits));
    return _mm_cvtsi128_si64(_mm_andnot_si128(picked, wanted)) == 0;
}

BB_INLINE __m256i product_bits(uint32_t hash, const uint32_t *salts) {
    return _mm256_srli_epi32(_mm256_mullo_epi32(_mm256_set1_epi32((int)hash), load_256(salts)), 27);
}

BB_INLINE __m256i product_mask(uint32_t hash, const uint32_t *salts) {
    return _mm256_sllv_epi32(_mm256_set1_epi32(1), product_bits(hash, salts));
}

BB_INLINE bool half_has_products(const uint8_t *half, uint32_t hash, const uint32_t *salts) {
    return _mm256_testc_si256(load_256(half), product_mask(hash, salts));
}

BB_INLINE void half_set_products(uint8_t *half, uint32_t hash, const uint32_t *salts) {
    or_256(half, product_mask(hash, salts));
}

/* Bit i is set if 32-bit lane i % 4 is zero in both halves of vector i / 4. */
BB_INLINE unsigned zero_in_both_halves(__m256i first, __m256i second) {
    __m256i either = _mm256_or_si256(_mm256_blend_epi32(first, second, 0xf0),
                                     _mm256_permute2x128_si256(first, second, 0x21));
    __m256i zero = _mm256_cmpeq_epi32(either, _mm256_setzero_si256());
    return (unsigned)_mm256_movemask_ps(_mm256_castsi256_ps(zero));
}

/* Saturating packs keep a lane non-zero, so four keys' missing bits fit one register. */
BB_INLINE __m256i missing_products(uintptr_t base, const uint64_t *offsets, const uint64_t *hashes,
                                   const uint32_t *salts) {
    __m256i missing[4];
    BB_UNROLL
    for (unsigned i = 0; i < 4; i++) {
        missing[i] = _mm256_andnot_si256(load_256(block_at(base, offsets[i])),
                                         product_mask((uint32_t)hashes[i], salts));
    }
    return _mm256_packs_epi16(_mm256_packs_epi32(missing[0], missing[1]),
                              _mm256_packs_epi32(missing[2], missing[3]));
}

#define group_has_products group_has_products
BB_INLINE unsigned group_has_products(uintptr_t base, const uint64_t *offsets,
                                      const uint64_t *hashes, const uint32_t *salts) {
    return zero_in_both_halves(missing_products(base, offsets, hashes, salts),
                               missing_products(base, offsets + 4, hashes + 4, salts));
}

#endif
