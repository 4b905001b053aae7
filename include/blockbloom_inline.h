/* Optional: one-key calls on a sectorized filter that compile into the caller's loop, for loops
 * that cannot batch. They use the library's own kernel, built with the caller's flags: AVX2,
 * AVX-512 or 64-bit Arm. On any other target they call the library, with equal results.
 *
 *     bb_inline fast;
 *     if (bb_inline_open(filter, &fast) == BB_OK)
 *         for (size_t i = 0; i < n; i++) hits += bb_inline_may_contain(&fast, keys[i]); */
#ifndef BLOCKBLOOM_INLINE_H
#define BLOCKBLOOM_INLINE_H

#include "blockbloom.h"
#include "blockbloom/sectors.h"

#ifdef __cplusplus
extern "C" {
#endif

/* Private fields. Valid until bb_destroy or bb_set_concurrent. */
typedef struct bb_inline {
    bb_filter *filter;
    uint8_t *bits;
    uint64_t size, salt;
    unsigned k;
    bool read_only;
} bb_inline;

/* Fails with BB_ERROR_NOT_INLINE unless the filter is sectorized and not concurrent. */
BB_API bb_status bb_inline_open(const bb_filter *filter, bb_inline *view);

#ifdef BB_VECTOR_PATTERNS
BB_INLINE bool bb_inline_probe(const bb_inline *view, uint64_t key, unsigned k, bool insert) {
    key = bb_mix(key ^ view->salt);
    uint8_t *line = view->bits + bb_block_offset(key * BB_BLOCK_MULTIPLIER, view->size, 64);
    bool present = true;
    for (unsigned i = 0; i < (k + 7) / 8; i++) {
        uint64_t pattern = bb_sector_pattern(key, k, i == 1);
        if (insert) {
            bb_line_set_pattern(line, &pattern);
        } else {
            present &= bb_line_has_pattern(line, &pattern);
        }
    }
    return present;
}

/* A copy of the kernel for each k, the usual one first. */
BB_INLINE bool bb_inline_run(const bb_inline *view, uint64_t key, bool insert) {
    return __builtin_expect(view->k == 8, 1) ? bb_inline_probe(view, key, 8, insert)
           : view->k == 4                    ? bb_inline_probe(view, key, 4, insert)
                                             : bb_inline_probe(view, key, 16, insert);
}
#endif

/* The same as bb_may_contain_u64. */
BB_INLINE bool bb_inline_may_contain(const bb_inline *view, uint64_t key) {
#ifdef BB_VECTOR_PATTERNS
    return bb_inline_run(view, key, false);
#else
    return bb_may_contain_u64(view->filter, key);
#endif
}

/* The same as bb_insert_u64. */
BB_INLINE bb_status bb_inline_insert(const bb_inline *view, uint64_t key) {
#ifdef BB_VECTOR_PATTERNS
    if (view->read_only) {
        return BB_ERROR_READ_ONLY;
    }
    bb_inline_run(view, key, true);
    return BB_OK;
#else
    return bb_insert_u64(view->filter, key);
#endif
}

#ifdef __cplusplus
}
#endif

#endif
