/* Loops over whole arrays. Compiled once for each backend, whose flags vectorise them. */
#include "filter.h"
#include "simd/simd.h"
#include "xxh.h"

static size_t keep(const uint64_t *values, uint64_t first, const uint8_t *bitmap, size_t count,
                   uint64_t *kept) {
    size_t total = 0, i = 0;
    for (; i + 64 <= count; i += 64) {
        total += keep_of_64(values ? values + i : NULL, first + i, bb_load_word(bitmap + i / 8),
                            kept + total);
    }
    for (; i < count; i++) {
        kept[total] = values ? values[i] : first + i;
        total += (size_t)(bitmap[i / 8] >> i % 8) & 1;
    }
    return total;
}

static void merge(uint8_t *to, const uint8_t *from, size_t size) {
    for (size_t i = 0; i < size; i++) {
        to[i] |= from[i];
    }
}

static void count_ones(const uint8_t *bits, size_t words, uint8_t *ones) {
    for (size_t i = 0; i < words; i++) {
        uint32_t word;
        memcpy(&word, bits + 4 * i, sizeof word);
        ones[i] = (uint8_t)__builtin_popcount(word);
    }
}

static void checksum(void *xxh3_state, const uint8_t *bits, size_t size) {
    XXH3_64bits_update(xxh3_state, bits, size);
}

const bb_bulk BB_JOIN(bb_bulk, BB_BACKEND) = {keep, merge, count_ones, checksum};
