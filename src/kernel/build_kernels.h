/* Builds a layout's kernels for one backend. The layout defines, before including this file:
 *   LAYOUT, BLOCK_BYTES  its name, and the size of a block
 *   VARIANTS(X)          the largest k of each specialisation, ascending
 *   MAX_WORDS            the most words that describe a key's bits
 *   spread               puts those words, given the mixed key and its block's hash
 *   test, mark           one key in one block
 *   test_group           GROUP keys at once; returns a bit a key
 * and where it differs from the default:
 *   SCATTERED            the k bits are k rounds of one bit, each in a block of its own
 *   OWN_HASH             mix_key and block_hash; callers' hashes then count as mixed
 *   OWN_MARK_GROUP       mark_group */
#ifndef BB_BUILD_KERNELS_H
#define BB_BUILD_KERNELS_H

#ifndef SCATTERED
#define SCATTERED 0
#endif

#ifdef OWN_HASH
#define HASH_IS_A_PRODUCT 0
#else
#define HASH_IS_A_PRODUCT 1

BB_INLINE bb_lanes mix_key(bb_lanes key, uint64_t salt) {
    return bb_mix(key ^ salt);
}

BB_INLINE bb_lanes block_hash(bb_lanes mixed, uint64_t multiplier) {
    return mixed * multiplier;
}
#endif

/* Other threads may be writing, so the block is reached only through atomic words. */
BB_INLINE bool apply_shared(bb_op op, uint8_t *block, const uint64_t *words, shape s) {
    _Alignas(BLOCK_BYTES) uint8_t wanted[BLOCK_BYTES] = {0};
    mark(wanted, words, s);
    uint64_t missing = 0;
    BB_UNROLL
    for (size_t i = 0; i < BLOCK_BYTES; i += 8) {
        uint64_t mask = bb_load_word(wanted + i);
        missing |=
            op == BB_OP_TEST ? mask & ~bb_load_shared(block + i) : bb_or_shared(block + i, mask);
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

/* Each defines a table `name` with KERNELS(name, shared, max_k), of the type TABLE. */
#ifdef BB_BATCH
#include "pipeline.h"
#else
#include "one_key.h"
#endif

#define DEFINE_VARIANT(max_k) \
    KERNELS(plain_##max_k, false, max_k) KERNELS(shared_##max_k, true, max_k)
#define VARIANT_ROW(max_k) {max_k, &plain_##max_k, &shared_##max_k},
#define CHOOSE_KERNELS BB_JOIN(BB_JOIN(TABLE, LAYOUT), BB_BACKEND)

VARIANTS(DEFINE_VARIANT)

const TABLE *CHOOSE_KERNELS(unsigned k, bool concurrent);
const TABLE *CHOOSE_KERNELS(unsigned k, bool concurrent) {
    static const struct {
        unsigned max_k;
        const TABLE *plain, *shared;
    } variants[] = {VARIANTS(VARIANT_ROW)};
    size_t i = 0;
    while (i + 1 < BB_COUNT(variants) && variants[i].max_k < k) {
        i++;
    }
    return concurrent ? variants[i].shared : variants[i].plain;
}

#endif
