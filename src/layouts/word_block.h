/* The kernels of layouts whose block is one 64-bit word, and whose key is a mask for it. */
#ifndef BB_WORD_BLOCK_H
#define BB_WORD_BLOCK_H

#include "kernel/kernel.h"

#define MAX_WORDS 1

BB_INLINE bool test(const uint8_t *word, const uint64_t *mask, shape s) {
    (void)s;
    return (*mask & ~bb_load_word(word)) == 0;
}

BB_INLINE void mark(uint8_t *word, const uint64_t *mask, shape s) {
    (void)s;
    bb_or_word(word, *mask);
}

BB_INLINE unsigned test_group(const uint8_t *bits, const uint64_t *offsets, const uint64_t *masks,
                              shape s) {
    (void)s;
    return group_has_masks(bits, offsets, masks);
}

#endif
