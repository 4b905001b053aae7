/* What an operation does to one key's block. */
#ifndef BB_BLOCK_H
#define BB_BLOCK_H

#include "context.h"

/* Other threads may be writing, so the block is reached only through atomic words. */
BB_INLINE bool apply_shared(bb_op op, uint8_t *block, const uint64_t *words, shape s) {
    alignas(BB_LINE_BYTES) uint8_t wanted[BB_LINE_BYTES];
    memset(wanted, 0, spec.block_bytes);
    mark(wanted, words, s);
    uint64_t missing = 0;
    BB_UNROLL
    for (size_t i = 0; i < spec.block_bytes; i += 8) {
        missing |= bb_load_word(wanted + i) & ~bb_load_shared(block + i);
    }
    if (op != BB_OP_TEST && missing) {
        or_block_shared(block, wanted, spec.block_bytes);
    }
    return missing == 0;
}

/* Returns whether the bits were all set beforehand; meaningless for BB_OP_MARK. */
BB_INLINE bool apply(bb_op op, bool shared, uint8_t *block, const uint64_t *words, shape s) {
    if (shared) {
        return apply_shared(op, block, words, s);
    }
    bool present = op != BB_OP_MARK && test(block, words, s);
    if (op != BB_OP_TEST) {
        mark(block, words, s);
    }
    return present;
}

BB_INLINE void prefetch_line(bb_op op, const uint8_t *line) {
    if (op == BB_OP_TEST || op == BB_OP_PREFETCH) {
        __builtin_prefetch(line, 0);
    } else {
        __builtin_prefetch(line, 1);
    }
}

BB_INLINE void prefetch_block(const context *c, const uint8_t *block) {
    prefetch_line(c->op, spec.is_ribbon ? block + FIRST_READ(c->s.k) : block);
    if (bb_blocks_overlap(&spec)) {
        prefetch_line(c->op,
                      spec.is_ribbon ? block + LAST_READ(c->s.k) : block + spec.block_bytes - 1);
    }
}

#endif
