/* Loops over whole bit arrays. Compiled once for each backend, whose flags vectorise them. */
#include "backend.h"
#include "xxh.h"

static void merge(uint8_t *to, const uint8_t *from, size_t size) {
    for (size_t i = 0; i < size; i++) {
        to[i] |= from[i];
    }
}

static void intersect(uint8_t *to, const uint8_t *from, size_t size) {
    for (size_t i = 0; i < size; i++) {
        to[i] &= from[i];
    }
}

/* Folds in parts of `type`, one or two to a block, which then stay in registers. */
#define DEFINE_FOLD(name, type, parts)                                                  \
    BB_INLINE void name(uint8_t *to, const uint8_t *from, size_t size, size_t factor) { \
        for (const uint8_t *end = to + size; to < end; to += (parts) * sizeof(type)) {  \
            type first = {0}, last = {0};                                               \
            for (size_t i = 0; i < factor; i++, from += (parts) * sizeof(type)) {       \
                first |= ((const type *)from)[0];                                       \
                last |= ((const type *)from)[(parts) - 1];                              \
            }                                                                           \
            ((type *)to)[0] = first;                                                    \
            ((type *)to)[(parts) - 1] = last;                                           \
        }                                                                               \
    }

typedef uint64_t any_word __attribute__((aligned(1), may_alias));
typedef uint64_t half_line __attribute__((vector_size(32), aligned(1), may_alias));
DEFINE_FOLD(fold_words, any_word, 1)
DEFINE_FOLD(fold_half_lines, half_line, 1)
DEFINE_FOLD(fold_lines, half_line, 2)

BB_INLINE void fold_by(uint8_t *to, const uint8_t *from, size_t size, size_t factor,
                       size_t block_bytes) {
    if (block_bytes == BB_LINE_BYTES) {
        fold_lines(to, from, size, factor);
    } else if (block_bytes == sizeof(half_line)) {
        fold_half_lines(to, from, size, factor);
    } else {
        fold_words(to, from, size, factor);
    }
}

/* Constant shapes let the compiler unroll. The same goes for sum_rates. */
static void fold(uint8_t *to, const uint8_t *from, size_t size, size_t factor, size_t block_bytes) {
    if (factor == 2) {
        fold_by(to, from, size, 2, block_bytes);
    } else {
        fold_by(to, from, size, factor, block_bytes);
    }
}

BB_INLINE uint64_t ones_in(const uint8_t *bits, size_t size) {
    uint64_t ones = 0;
    for (size_t i = 0; i < size; i += 8) {
        uint64_t word = 0;
        memcpy(&word, bits + i, size == 4 ? 4 : 8);
        ones += (uint64_t)__builtin_popcountll(word);
    }
    return ones;
}

static uint64_t count_ones(const uint8_t *bits, size_t size) {
    uint64_t ones = 0;
    size_t i = 0;
    for (; i + BB_LINE_BYTES <= size; i += BB_LINE_BYTES) {
        ones += ones_in(bits + i, BB_LINE_BYTES);
    }
    for (; i < size; i += 8) {
        ones += ones_in(bits + i, 8);
    }
    return ones;
}

BB_INLINE bb_tally tally_blocks(const uint8_t *bits, size_t size, const double *sector_rate,
                                size_t sectors, size_t sector_bytes) {
    bb_tally tally = {0};
    for (const uint8_t *end = bits + size; bits < end;) {
        double rate = 1;
        BB_UNROLL
        for (size_t sector = 0; sector < sectors; sector++, bits += sector_bytes) {
            uint64_t ones = ones_in(bits, sector_bytes);
            tally.ones += ones;
            rate *= sector_rate[ones];
        }
        tally.rates += rate;
    }
    return tally;
}

#define SHAPE(sectors, sector_bytes) (1000 * (sectors) + (sector_bytes))

static bb_tally sum_rates(const uint8_t *bits, size_t size, const double *sector_rate,
                          size_t sectors, size_t sector_bytes) {
    switch (SHAPE(sectors, sector_bytes)) {
    case SHAPE(8, 8):
        return tally_blocks(bits, size, sector_rate, 8, 8);
    case SHAPE(4, 16):
        return tally_blocks(bits, size, sector_rate, 4, 16);
    case SHAPE(16, 4):
        return tally_blocks(bits, size, sector_rate, 16, 4);
    case SHAPE(8, 4):
        return tally_blocks(bits, size, sector_rate, 8, 4);
    case SHAPE(1, 64):
        return tally_blocks(bits, size, sector_rate, 1, 64);
    case SHAPE(1, 8):
        return tally_blocks(bits, size, sector_rate, 1, 8);
    default:
        return tally_blocks(bits, size, sector_rate, sectors, sector_bytes);
    }
}

static void checksum(void *xxh3_state, const uint8_t *bits, size_t size) {
    XXH3_64bits_update(xxh3_state, bits, size);
}

const bb_arrays BB_JOIN(bb_arrays, BB_BACKEND) = {merge,      intersect, fold,
                                                  count_ones, sum_rates, checksum};
