/* Loops over whole arrays. Compiled once for each backend, whose flags vectorise them. */
#include "backend.h"
#include "simd/simd.h"

#define DEFINE_KEEP(name, type, keep_64)                                                    \
    static size_t name(const type *values, type first, const uint8_t *bitmap, size_t count, \
                       type *kept) {                                                        \
        size_t total = 0, i = 0;                                                            \
        for (; i + 64 <= count; i += 64) {                                                  \
            total += keep_64(values ? values + i : nullptr, (type)(first + i),              \
                             bb_load_word(bitmap + i / 8), kept + total);                   \
        }                                                                                   \
        for (; i < count; i++) {                                                            \
            kept[total] = values ? values[i] : (type)(first + i);                           \
            total += (size_t)(bitmap[i / 8] >> i % 8) & 1;                                  \
        }                                                                                   \
        return total;                                                                       \
    }

/* Few keys survive a round. A fixed number of moves spares the loop's mispredicted end, and costs
 * less than packing all 64, unless one instruction packs eight. */
BB_INLINE size_t keep_few_of_64(const uint64_t *values, uint64_t first, uint64_t chosen,
                                uint64_t *kept) {
    enum { FEW = 12 };
    const size_t count = (size_t)__builtin_popcountll(chosen);
    if (count > FEW || !values || COMPRESSES) {
        return keep_of_64(values, first, chosen, kept);
    }
    BB_UNROLL
    for (size_t i = 0; i < FEW; i++, chosen &= chosen - 1) {
        kept[i] = values[__builtin_ctzll(chosen | UINT64_C(1) << 63)];
    }
    return count;
}

DEFINE_KEEP(keep, uint64_t, keep_few_of_64)
DEFINE_KEEP(keep_u32, uint32_t, keep_u32_of_64)

static void deposit(uint64_t *chosen, size_t words, const uint64_t *packed) {
    for (size_t i = 0, used = 0; i < words; i++) {
        const uint64_t *next = packed + used / 64;
        uint64_t bits = next[0] >> used % 64 | next[1] << (63 - used % 64) << 1;
        used += (size_t)__builtin_popcountll(chosen[i]);
        chosen[i] = deposit_bits(bits, chosen[i]);
    }
}

static void widen(const uint32_t *restrict values, bool is_signed, size_t count,
                  uint64_t *restrict words) {
    for (size_t i = 0; i < count; i++) {
        words[i] = is_signed ? (uint64_t)(int32_t)values[i] : values[i];
    }
}

const bb_bulk BB_JOIN(bb_bulk, BB_BACKEND) = {keep, keep_u32, deposit, widen};
