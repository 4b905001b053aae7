/* Optional: one-key calls on a sectorized, multiline or window filter that compile into the
 * caller's loop, for loops that cannot batch. They use the library's own kernels, built with the
 * caller's flags: AVX2 (best with BMI2), AVX-512 or 64-bit Arm. On any other target they call the
 * library, with equal results.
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
    /* Kernels: a line's sectors or BB_INLINE_WINDOW, plus any flags, plus BB_INLINE_ROUND for each
     * round after the first. */
    unsigned lookup, insert;
    uint64_t reserved[3];
} bb_inline;

/* ---- Private ---- */

enum {
    BB_INLINE_WINDOW = 1,
    BB_INLINE_STIRRED = 32,
    BB_INLINE_READ_ONLY = 64,
    BB_INLINE_ROUND = 128
};

BB_API bb_status bb_inline_describe(const bb_filter *filter, bb_inline *view);

BB_INLINE unsigned bb_inline_kernel(bb_layout layout, unsigned k) {
    return layout == BB_LAYOUT_SECTORIZED
               ? k
               : (layout == BB_LAYOUT_WINDOW ? (unsigned)BB_INLINE_WINDOW : 8) +
                     BB_INLINE_ROUND * (k / 8 - 1);
}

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
#define BB_INLINE_IS_KNOWN(kernel) false
#else
#define BB_INLINE_RARE static __attribute__((noinline, unused))
#define BB_INLINE_IS_KNOWN(kernel) __builtin_constant_p(kernel)
#endif

/* A lookup ends at the first block that rules its key out. */
BB_INLINE bool bb_inline_rounds(bb_inline_op op, uint8_t *bits, uint64_t span, uint64_t mixed,
                                uint64_t address_mask, unsigned shape, uint64_t later_rounds) {
    for (;; later_rounds--) {
        const uint64_t address = mixed * BB_BLOCK_MULTIPLIER;
        const uint64_t offset = bb_block_offset(address & address_mask, span, 1);
        const bool passed = bb_inline_probe(op, bits, offset, mixed, shape);
        if (!later_rounds || !passed) {
            return passed;
        }
        mixed = bb_next_round(mixed, address);
    }
}

BB_INLINE bool bb_inline_run_any(bb_inline_op op, uint8_t *bits, uint64_t span, uint64_t salt,
                                 unsigned kernel, uint64_t key) {
    const bool stirred = kernel & BB_INLINE_STIRRED;
    return bb_inline_rounds(op, bits, span, stirred ? bb_stirred(key, salt) : bb_folded(key, salt),
                            stirred ? BB_STIRRED_ADDRESS_MASK : UINT64_MAX,
                            kernel % BB_INLINE_STIRRED, kernel / BB_INLINE_ROUND);
}

/* Never inlined: with a loop of rounds in it, the caller's loop would be too long even for clang.
 */
#define BB_INLINE_ROUNDS_FUNCTION(name, op)                                                       \
    BB_INLINE_RARE bool name(uint8_t *bits, uint64_t span, uint64_t key, uint64_t salt,           \
                             unsigned kernel) {                                                   \
        const unsigned shape = kernel % BB_INLINE_ROUND, later = kernel / BB_INLINE_ROUND;        \
        const uint64_t mixed = bb_folded(key, salt);                                              \
        return shape == 8 ? bb_inline_rounds(op, bits, span, mixed, UINT64_MAX, 8, later)         \
               : shape == BB_INLINE_WINDOW                                                        \
                   ? bb_inline_rounds(op, bits, span, mixed, UINT64_MAX, BB_INLINE_WINDOW, later) \
                   : bb_inline_run_any(op, bits, span, salt, kernel, key);                        \
    }
BB_INLINE_ROUNDS_FUNCTION(bb_inline_read_rounds, BB_INLINE_LOOK_UP)
BB_INLINE_ROUNDS_FUNCTION(bb_inline_write_rounds, BB_INLINE_INSERT)

BB_INLINE_RARE bool bb_inline_read_rare(uint8_t *bits, uint64_t span, uint64_t key, uint64_t salt,
                                        unsigned kernel) {
    return __builtin_expect(kernel == 4, 1)
               ? bb_inline_run_any(BB_INLINE_LOOK_UP, bits, span, salt, 4, key)
           : kernel == 16 ? bb_inline_run_any(BB_INLINE_LOOK_UP, bits, span, salt, 16, key)
                          : bb_inline_read_rounds(bits, span, key, salt, kernel);
}

BB_INLINE_RARE bool bb_inline_write_rare(uint8_t *bits, uint64_t span, uint64_t key, uint64_t salt,
                                         unsigned kernel) {
    return __builtin_expect(kernel == 4, 1)
               ? bb_inline_run_any(BB_INLINE_INSERT, bits, span, salt, 4, key)
           : kernel == 16 ? bb_inline_run_any(BB_INLINE_INSERT, bits, span, salt, 16, key)
                          : bb_inline_write_rounds(bits, span, key, salt, kernel);
}

/* A kernel that the compiler knows gets a straight copy, and so do the two usual ones. An insert
 * gives false if it is refused. */
BB_INLINE bool bb_inline_run(const bb_inline *view, bb_inline_op op, uint64_t key) {
    const unsigned kernel = view->lookup;
    if (op == BB_INLINE_INSERT && __builtin_expect(view->insert == BB_INLINE_READ_ONLY, 0)) {
        return false;
    }
    if (op == BB_INLINE_PREFETCH || BB_INLINE_IS_KNOWN(kernel)) {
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

/* Fails with BB_ERROR_NOT_INLINE unless the filter is sectorized, multiline or window, and not
 * concurrent. */
BB_INLINE bb_status bb_inline_open(const bb_filter *filter, bb_inline *view) {
    /* Through a copy, so that the library never learns the view's address. */
    bb_inline described = {NULL, NULL, 0, 0, 0, 0, {0}};
    bb_status status = bb_inline_describe(filter, &described);
    *view = described;
    return status;
}

/* For a layout and k that are constants in your program: the calls then compile to just that
 * kernel, which is much faster unless k is 8. Also fails, with BB_ERROR_MISMATCH, if the filter has
 * another layout or k, or the stirred hash. */
BB_INLINE bb_status bb_inline_open_as(const bb_filter *filter, bb_layout layout, unsigned k,
                                      bb_inline *view) {
    const bb_status status = bb_inline_open(filter, view);
    const bb_options actual = bb_options_of(filter);
    const bool matches = actual.layout == layout && actual.k == k && actual.hash == BB_HASH_FOLDED;
    view->lookup = bb_inline_kernel(layout, k);
    return status == BB_OK && !matches ? BB_ERROR_MISMATCH : status;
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
