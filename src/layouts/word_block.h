/* The kernels of layouts whose block is one 64-bit word, and whose key is a mask for it. */
#ifndef BB_WORD_BLOCK_H
#define BB_WORD_BLOCK_H

#include "kernel/kernel.h"

BB_INLINE unsigned word_count(unsigned) {
    return 1;
}

BB_INLINE bool test(const uint8_t *block, const uint64_t *words, shape) {
    return (*words & ~bb_load_word(block)) == 0;
}

BB_INLINE void mark(uint8_t *block, const uint64_t *words, shape) {
    bb_or_word(block, *words);
}

BB_INLINE unsigned test_group(uintptr_t base, const uint64_t *offsets, const uint64_t *words,
                              shape) {
    return group_has_masks(base, offsets, words);
}

BB_INLINE void mark_group(uintptr_t base, const uint64_t *offsets, const uint64_t *words, shape s) {
    mark_each(base, offsets, words, s);
}

#endif
