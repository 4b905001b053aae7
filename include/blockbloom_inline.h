/* Optional: one-key calls on a sectorized or window filter that compile into the caller's loop, for
 * loops that cannot batch. They use the library's own kernels, built with the caller's flags: AVX2
 * (best with BMI2), AVX-512 or 64-bit Arm. On any other target they call the library, with equal
 * results.
 *
 *     bb_inline fast;
 *     if (bb_inline_open(filter, &fast) == BB_OK)
 *         for (size_t i = 0; i < n; i++) hits += bb_inline_may_contain(&fast, keys[i]);
 *
 * Keep the view in a local variable: the compiler then knows that no insert changes it, holds it
 * in registers, and at -O3 chooses the kernel once for the whole loop. */
#ifndef BLOCKBLOOM_INLINE_H
#define BLOCKBLOOM_INLINE_H

#include "blockbloom.h"
#include "blockbloom/patterns.h"

#ifdef __cplusplus
extern "C" {
#endif

/* Private fields. Valid until bb_destroy, bb_shrink or bb_set_concurrent. */
typedef struct bb_inline {
    bb_filter *filter;
    uint8_t *bits;
    uint64_t span, salt;
    unsigned lookup, insert; /* kernels: sectorized's k or BB_INLINE_WINDOW, plus any flags */
} bb_inline;

/* ---- Private ---- */

enum { BB_INLINE_WINDOW = 1, BB_INLINE_STIRRED = 32, BB_INLINE_READ_ONLY = 64 };

BB_API bb_status bb_inline_describe(const bb_filter *filter, bb_inline *view);

typedef enum { BB_INLINE_LOOK_UP, BB_INLINE_INSERT, BB_INLINE_PREFETCH } bb_inline_op;

#ifdef BB_VECTOR_PATTERNS
/* The offset is not yet rounded down to a line. */
BB_INLINE bool bb_inline_probe(bb_inline_op op, uint8_t *bits, uint64_t offset, uint64_t mixed,
                               unsigned shape) {
    const bool window = shape == BB_INLINE_WINDOW;
    uint64_t pattern = window ? bb_window_pattern(mixed) : bb_sector_pattern(mixed, shape, false);
    uint8_t *block = bits + (window ? offset : offset & ~UINT64_C(63));
    if (op == BB_INLINE_PREFETCH) {
        __builtin_prefetch(block);
        __builtin_prefetch(window ? block + 31 : block);
        return true;
    }
    uint64_t second = bb_sector_pattern(mixed, shape, true);
    if (op == BB_INLINE_LOOK_UP) {
        return window ? bb_window_has_pattern(block, &pattern)
                      : bb_line_has_sectors(block, &pattern, &second, shape);
    }
    if (window) {
        bb_window_set_pattern(block, &pattern);
    } else {
        bb_line_set_pattern(block, &pattern);
    }
    if (shape == 16) {
        bb_line_set_pattern(block, &second);
    }
    return true;
}

/* gcc takes the choice of kernel out of a loop only if the loop is short. */
#ifdef __clang__
#define BB_INLINE_RARE BB_INLINE
#else
#define BB_INLINE_RARE static __attribute__((noinline, unused))
#endif

BB_INLINE bool bb_inline_run_any(bb_inline_op op, uint8_t *bits, uint64_t span, uint64_t salt,
                                 unsigned kernel, uint64_t key) {
    const bool stirred = kernel >= BB_INLINE_STIRRED;
    uint64_t mixed = stirred ? bb_stirred(key, salt) : bb_folded(key, salt);
    uint64_t address =
        mixed * BB_BLOCK_MULTIPLIER & (stirred ? BB_STIRRED_ADDRESS_MASK : UINT64_MAX);
    return bb_inline_probe(op, bits, bb_block_offset(address, span, 1), mixed,
                           kernel % BB_INLINE_STIRRED);
}

BB_INLINE_RARE bool bb_inline_read_rare(uint8_t *bits, uint64_t span, uint64_t key, uint64_t salt,
                                        unsigned kernel) {
    return __builtin_expect(kernel == 4, 1)
               ? bb_inline_run_any(BB_INLINE_LOOK_UP, bits, span, salt, 4, key)
               : bb_inline_run_any(BB_INLINE_LOOK_UP, bits, span, salt, kernel, key);
}

BB_INLINE_RARE bool bb_inline_write_rare(uint8_t *bits, uint64_t span, uint64_t key, uint64_t salt,
                                         unsigned kernel) {
    return __builtin_expect(kernel == 4, 1)
               ? bb_inline_run_any(BB_INLINE_INSERT, bits, span, salt, 4, key)
               : kernel != BB_INLINE_READ_ONLY &&
                     bb_inline_run_any(BB_INLINE_INSERT, bits, span, salt, kernel, key);
}

/* The two usual kernels each get a straight copy. An insert gives false if it is refused. */
BB_INLINE bool bb_inline_run(const bb_inline *view, bb_inline_op op, uint64_t key) {
    const unsigned kernel = op == BB_INLINE_INSERT ? view->insert : view->lookup;
    if (op == BB_INLINE_PREFETCH) {
        return bb_inline_run_any(op, view->bits, view->span, view->salt, kernel, key);
    }
    if (__builtin_expect(kernel != BB_INLINE_WINDOW && kernel != 8, 0)) {
        return op == BB_INLINE_INSERT
                   ? bb_inline_write_rare(view->bits, view->span, key, view->salt, kernel)
                   : bb_inline_read_rare(view->bits, view->span, key, view->salt, kernel);
    }
    uint64_t mixed = bb_folded(key, view->salt);
    uint64_t offset = bb_block_offset(mixed * BB_BLOCK_MULTIPLIER, view->span, 1);
    return kernel == 8 ? bb_inline_probe(op, view->bits, offset, mixed, 8)
                       : bb_inline_probe(op, view->bits, offset, mixed, BB_INLINE_WINDOW);
}
#else
BB_INLINE bool bb_inline_run(const bb_inline *view, bb_inline_op op, uint64_t key) {
    if (op == BB_INLINE_PREFETCH) {
        bb_prefetch_u64(view->filter, key);
        return true;
    }
    return op == BB_INLINE_INSERT ? bb_insert_u64(view->filter, key) == BB_OK
                                  : bb_may_contain_u64(view->filter, key);
}
#endif

/* ---- Public ---- */

/* Fails with BB_ERROR_NOT_INLINE unless the filter is sectorized or window, and not concurrent. */
BB_INLINE bb_status bb_inline_open(const bb_filter *filter, bb_inline *view) {
    /* Through a copy, so that the library never learns the view's address. */
    bb_inline described = {NULL, NULL, 0, 0, 0, 0};
    bb_status status = bb_inline_describe(filter, &described);
    *view = described;
    return status;
}

/* The same as bb_may_contain_u64, bb_insert_u64 and bb_prefetch_u64. */
BB_INLINE bool bb_inline_may_contain(const bb_inline *view, uint64_t key) {
    return bb_inline_run(view, BB_INLINE_LOOK_UP, key);
}

BB_INLINE bb_status bb_inline_insert(const bb_inline *view, uint64_t key) {
    return bb_inline_run(view, BB_INLINE_INSERT, key) ? BB_OK : BB_ERROR_READ_ONLY;
}

BB_INLINE void bb_inline_prefetch(const bb_inline *view, uint64_t key) {
    bb_inline_run(view, BB_INLINE_PREFETCH, key);
}

/* The same as bb_may_contain_hash, bb_insert_hash and bb_prefetch_hash. These layouts mix a
 * caller's hash just as they mix an integer. */
BB_INLINE bool bb_inline_may_contain_hash(const bb_inline *view, uint64_t hash) {
    return bb_inline_may_contain(view, hash);
}

BB_INLINE bb_status bb_inline_insert_hash(const bb_inline *view, uint64_t hash) {
    return bb_inline_insert(view, hash);
}

BB_INLINE void bb_inline_prefetch_hash(const bb_inline *view, uint64_t hash) {
    bb_inline_prefetch(view, hash);
}

#ifdef __cplusplus
}
#endif

#endif
