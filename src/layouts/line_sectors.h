/* The kernels of layouts that set one bit in each of 4, 8 or 16 equal sectors of a cache line. */
#ifndef BB_LINE_SECTORS_H
#define BB_LINE_SECTORS_H

#include "kernel/kernel.h"

BB_INLINE unsigned sectors_of(shape s);

BB_INLINE unsigned word_count(unsigned max_k) {
    return sectors_of((shape){.k = 16, .max_k = max_k}) == 16 ? 2 : 1;
}

BB_INLINE void spread(bb_lanes key, shape s, uint64_t *words) {
    put_word(words, 0, bb_sector_pattern(key, sectors_of(s), false));
    if (word_count(s.max_k) == 2) {
        put_word(words, 1, bb_sector_pattern(key, 16, true));
    }
}

BB_INLINE bool test(const uint8_t *block, const uint64_t *words, shape s) {
    return bb_line_has_sectors(block, words, word_at(words, 1), sectors_of(s));
}

/* With restrict, two patterns share one store. */
BB_INLINE void mark(uint8_t *restrict block, const uint64_t *restrict words, shape s) {
    bb_line_set_pattern(block, words);
    if (sectors_of(s) == 16) {
        bb_line_set_pattern(block, word_at(words, 1));
    }
}

BB_INLINE unsigned test_group(uintptr_t base, const uint64_t *offsets, const uint64_t *words,
                              shape s) {
    return sectors_of(s) == 16 ? group_has_two_patterns(base, offsets, words, word_at(words, 1))
                               : group_has_pattern(base, offsets, words);
}

BB_INLINE void mark_group(uintptr_t base, const uint64_t *offsets, const uint64_t *words, shape s) {
    mark_each(base, offsets, words, s);
}

#endif
