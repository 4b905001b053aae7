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

BB_INLINE void fold_blocks(uint8_t *to, const uint8_t *from, size_t size, size_t factor,
                           size_t block_bytes) {
    for (const uint8_t *end = to + size; to < end; to += block_bytes) {
        uint64_t block[BB_LINE_BYTES / 8] = {0};
        for (size_t taken = 0; taken < factor; taken++, from += block_bytes) {
            for (size_t i = 0; i < block_bytes / 8; i++) {
                block[i] |= bb_load_word(from + 8 * i);
            }
        }
        memcpy(to, block, block_bytes);
    }
}

/* Constant shapes let the compiler unroll. The same goes for sum_rates. */
static void fold(uint8_t *to, const uint8_t *from, size_t size, size_t factor, size_t block_bytes) {
    if (block_bytes == 64) {
        fold_blocks(to, from, size, factor, 64);
    } else if (block_bytes == 32) {
        fold_blocks(to, from, size, factor, 32);
    } else if (block_bytes == 8 && factor == 2) {
        fold_blocks(to, from, size, 2, 8);
    } else if (block_bytes == 8) {
        fold_blocks(to, from, size, factor, 8);
    } else {
        fold_blocks(to, from, size, factor, block_bytes);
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

static bb_tally sum_rates(const uint8_t *bits, size_t size, const double *sector_rate,
                          size_t sectors, size_t sector_bytes) {
    static const size_t usual[][2] = {{8, 8}, {4, 16}, {16, 4}, {8, 4}, {1, 64}, {1, 8}};
    BB_UNROLL
    for (size_t i = 0; i < BB_COUNT(usual); i++) {
        if (sectors == usual[i][0] && sector_bytes == usual[i][1]) {
            return tally_blocks(bits, size, sector_rate, usual[i][0], usual[i][1]);
        }
    }
    return tally_blocks(bits, size, sector_rate, sectors, sector_bytes);
}

static void checksum(void *xxh3_state, const uint8_t *bits, size_t size) {
    XXH3_64bits_update(xxh3_state, bits, size);
}

const bb_arrays BB_JOIN(bb_arrays, BB_BACKEND) = {merge,      intersect, fold,
                                                  count_ones, sum_rates, checksum};
