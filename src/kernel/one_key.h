/* A layout's one-key calls, and batches that are too short for the pipeline. See kernel.h. */
#ifndef BB_ONE_KEY_H
#define BB_ONE_KEY_H

#include "block.h"
#include "mix.h"
#include "rounds.h"

/* In a half-full classic filter, leaving after each clear bit is a coin toss that the branch
 * predictor loses. Leaving after every few is predictable. */
enum { ROUNDS_BETWEEN_EXITS = 4 };

/* What a call needs of the filter, copied so that stores to the bits cannot alias it. */
typedef struct {
    uint8_t *bits;
    uint64_t span, salt, address_mask;
    shape s;
    bool shared, mixed;
} context;

BB_INLINE context context_of(const bb_filter *filter, bool shared, unsigned max_k, bool mixed) {
    return (context){filter->bits,
                     filter->span,
                     filter->salt,
                     mixed ? bb_address_mask(filter->hash) : UINT64_MAX,
                     {filter->k, max_k},
                     shared,
                     mixed};
}

BB_INLINE uint64_t mixed_key(const context *c, uint64_t key) {
    return c->mixed ? key : mix_key(key, c->salt);
}

BB_INLINE uint8_t *block_of(const context *c, uint64_t key) {
    return c->bits + offset_of(key, BB_BLOCK_MULTIPLIER, c->address_mask, c->span);
}

BB_INLINE bool run_round(bb_op op, const context *c, uint64_t key) {
    uint64_t words[MOST_WORDS];
    spread(key, BB_BLOCK_MULTIPLIER, c->s, words);
    return apply(op, c->shared, block_of(c, key), words, c->s);
}

/* Returns whether the key's bits were all set beforehand. */
BB_INLINE bool run_key(bb_op op, const context *c, uint64_t key) {
    key = mixed_key(c, key);
    if (!bb_takes_rounds(&spec)) {
        return run_round(op, c, key);
    }
    const unsigned rounds = spec.geometry(c->s.k).rounds;
    unsigned round = 0, passed = 0;
    while (round < rounds && (op != BB_OP_TEST || passed == round)) {
        BB_UNROLL
        for (unsigned i = 0; i < ROUNDS_BETWEEN_EXITS; i++) {
            passed += run_round(op, c, key);
            key *= BB_BLOCK_MULTIPLIER;
            if (++round == rounds) {
                break;
            }
        }
    }
    return passed == rounds;
}

BB_INLINE void prefetch_key(const context *c, uint64_t key) {
    key = mixed_key(c, key);
    for (unsigned round = 0; round < spec.geometry(c->s.k).rounds; round++) {
        prefetch_block(BB_OP_TEST, block_of(c, key));
        key *= BB_BLOCK_MULTIPLIER;
    }
}

/* Returns a bit a key, so only BB_OP_MARK takes more than 32. No branch waits for an answer, so the
 * core overlaps the keys' cache misses by itself. */
BB_INLINE unsigned run_few(bb_op op, const context *c, const uint64_t *keys, size_t count) {
    unsigned answers = 0;
    if (op == BB_OP_TEST) {
        do { /* backwards, which saves a shift and a register */
            answers += answers + run_key(op, c, keys[count - 1]);
        } while (--count);
        return answers;
    }
    size_t i = 0;
    do {
        const bool is_new = !run_key(op, c, keys[i]);
        answers |= op == BB_OP_MARK_NEW ? (unsigned)is_new << i : 0;
    } while (++i < count);
    return answers;
}

BB_INLINE size_t run_singly(bb_op op, const context *c, const uint64_t *keys, size_t count,
                            uint8_t *bitmap) {
    size_t ones = 0;
    for (size_t first = 0; first < count; first += 8) {
        const unsigned answers = run_few(op, c, keys + first, bb_min(8, count - first));
        if (op != BB_OP_MARK) {
            bitmap[first / 8] = (uint8_t)answers;
            ones += (size_t)__builtin_popcount(answers);
        }
    }
    return ones;
}

BB_INLINE size_t test_few(const context *c, const uint64_t *keys, size_t count, uint8_t *bitmap) {
    const unsigned answers = run_few(BB_OP_TEST, c, keys, count);
    bitmap[count > 8] = (uint8_t)(answers >> 8);
    bitmap[0] = (uint8_t)answers;
    return (size_t)__builtin_popcount(answers);
}

#define KEY_FUNCTIONS(name, shared, max_k, mixed)                        \
    static bool test_##name(const bb_filter *filter, uint64_t key) {     \
        const context c = context_of(filter, shared, max_k, mixed);      \
        return run_key(BB_OP_TEST, &c, key);                             \
    }                                                                    \
    static void prefetch_##name(const bb_filter *filter, uint64_t key) { \
        const context c = context_of(filter, shared, max_k, mixed);      \
        prefetch_key(&c, key);                                           \
    }                                                                    \
    static bb_status mark_##name(bb_filter *filter, uint64_t key) {      \
        const context c = context_of(filter, shared, max_k, mixed);      \
        run_key(BB_OP_MARK, &c, key);                                    \
        return BB_OK;                                                    \
    }                                                                    \
    static bool mark_new_##name(bb_filter *filter, uint64_t key) {       \
        const context c = context_of(filter, shared, max_k, mixed);      \
        return !run_key(BB_OP_MARK_NEW, &c, key);                        \
    }

#define SINGLY_FUNCTION(name, op, shared, max_k)                                    \
    static size_t name(const bb_filter *filter, const uint64_t *keys, size_t count, \
                       uint8_t *bitmap, uint64_t multiplier) {                      \
        const context c = context_of(filter, shared, max_k, multiplier != 0);       \
        return run_singly(op, &c, keys, count, bitmap);                             \
    }

#define FEW_FUNCTIONS(name, shared, max_k)                                                     \
    static size_t test_few_##name(const bb_filter *filter, const uint64_t *keys, size_t count, \
                                  uint8_t *bitmap) {                                           \
        const context c = context_of(filter, shared, max_k, false);                            \
        return test_few(&c, keys, count, bitmap);                                              \
    }                                                                                          \
    static bb_status mark_few_##name(const bb_filter *filter, const uint64_t *keys,            \
                                     size_t count) {                                           \
        const context c = context_of(filter, shared, max_k, false);                            \
        run_few(BB_OP_MARK, &c, keys, count);                                                  \
        return BB_OK;                                                                          \
    }

#define KERNEL_TABLE bb_key_kernels
#define KERNEL_FUNCTIONS(name, shared, max_k)                      \
    KEY_FUNCTIONS(name, shared, max_k, false)                      \
    KEY_FUNCTIONS(mixed_##name, shared, max_k, true)               \
    FEW_FUNCTIONS(name, shared, max_k)                             \
    SINGLY_FUNCTION(test_singly_##name, BB_OP_TEST, shared, max_k) \
    SINGLY_FUNCTION(mark_singly_##name, BB_OP_MARK, shared, max_k) \
    SINGLY_FUNCTION(mark_new_singly_##name, BB_OP_MARK_NEW, shared, max_k)
#define KEY_ROW(name) \
    { test_##name, prefetch_##name, mark_##name, mark_new_##name }
#define SINGLY_ROW(name) \
    { test_singly_##name, mark_singly_##name, mark_new_singly_##name }
#define KERNEL_ROW(name, max_k)                                                         \
    {                                                                                   \
        max_k, KEY_ROW(name), KEY_ROW(mixed_##name), SINGLY_ROW(name), test_few_##name, \
            mark_few_##name                                                             \
    }

#endif
