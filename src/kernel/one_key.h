/* A layout's one-key calls, and batches that are too short for the pipeline. See kernel.h. */
#ifndef BB_ONE_KEY_H
#define BB_ONE_KEY_H

#include "block.h"

BB_INLINE bool run_round(const context *c, uint64_t key) {
    uint8_t *block = c->bits + offset_of(c, key);
    if (c->op == BB_OP_PREFETCH) {
        prefetch_block(c, block);
        return true;
    }
    uint64_t words[MOST_WORDS];
    spread(key, c->s, words);
    return apply(c->op, c->shared, block, words, c->s);
}

/* Returns whether the key's bits were all set beforehand. */
BB_INLINE bool run_key(context c, uint64_t key) {
    /* In a half-full classic filter, leaving after each clear bit is a coin toss that the branch
     * predictor loses. Leaving after every few is predictable. */
    const unsigned between_exits = keeps_its_key() ? 4 : 1;
    key = c.mixed ? key : c.stirred ? bb_stirred(key, c.salt) : default_mix(key, c.salt);
    if (!takes_rounds(c.s)) {
        return run_round(&c, key);
    }
    unsigned round = 0, passed = 0;
    do {
        BB_UNROLL
        for (unsigned i = 0; i < between_exits; i++) {
            passed += run_round(&c, key);
            if (++round == c.rounds) {
                return passed == round;
            }
            key = next_key(key);
            enter_next_band(&c);
        }
    } while (c.op != BB_OP_TEST || passed == round);
    return false;
}

/* Concurrent filters and the stirred hash are rare, so one copy serves every k and operation. */
[[gnu::noinline]] static bool run_rare(const bb_filter *filter, uint64_t key, bb_op op,
                                       bool mixed) {
    context c = context_of(filter, op, filter->concurrent, BB_MAX_K);
    c.mixed = follows_parquet() && mixed;
    c.stirred = is_stirred(filter);
    return run_key(c, key);
}

/* A max_k of 0 stands for the rare filters. */
BB_INLINE bool run_one(const bb_filter *filter, const context *c, uint64_t key) {
    return !c->s.max_k ? run_rare(filter, key, c->op, c->mixed) : run_key(*c, key);
}

/* Few keys pass the first round, and which ones is a coin toss. So no branch waits for it. */
BB_INLINE uint64_t test_first_round_first(context c, const uint64_t *keys, size_t count) {
    uint64_t answers = 0, later[BB_MOST_FEW];
    do {
        const uint64_t key = default_mix(keys[count - 1], c.salt);
        answers += answers + run_round(&c, key);
        later[count - 1] = next_key(key);
    } while (--count);
    enter_next_band(&c);
    c.mixed = true;
    c.rounds--;
    for (uint64_t left = answers; left; left &= left - 1) {
        answers ^= run_key(c, later[__builtin_ctzll(left)]) ? 0 : left & -left;
    }
    return answers;
}

/* Takes one key or more. No branch waits for an answer, so the core overlaps the keys' cache
 * misses by itself. */
BB_INLINE size_t run_few(const bb_filter *filter, const context *c, const uint64_t *keys,
                         size_t count, uint8_t *bitmap) {
    uint64_t answers = 0;
    if (c->op == BB_OP_TEST && c->s.max_k && takes_rounds(c->s) && !keeps_its_key()) {
        answers = test_first_round_first(*c, keys, count);
    } else if (c->op == BB_OP_TEST) {
        size_t i = count;
        do { /* backwards, which saves a shift and a register */
            answers += answers + run_one(filter, c, keys[i - 1]);
        } while (--i);
    } else {
        size_t i = 0;
        do {
            answers |= (uint64_t)!run_one(filter, c, keys[i]) << i;
        } while (++i < count);
    }
    if (c->op == BB_OP_MARK) {
        return 0;
    }
    bitmap[0] = (uint8_t)answers;
    for (size_t i = 8; __builtin_expect(i < count, 0); i += 8) {
        bitmap[i / 8] = (uint8_t)(answers >> i);
    }
    return (size_t)__builtin_popcountll(answers);
}

#define CONTEXT(op, max_k, is_mixed)                  \
    context c = context_of(filter, op, false, max_k); \
    c.mixed = is_mixed

#define KEY_FUNCTIONS(name, ...)                                                                   \
    static bool test_##name(const bb_filter *filter, uint64_t key) {                               \
        CONTEXT(BB_OP_TEST, __VA_ARGS__);                                                          \
        return run_one(filter, &c, key);                                                           \
    }                                                                                              \
    static void prefetch_##name(const bb_filter *filter, uint64_t key) {                           \
        CONTEXT(BB_OP_PREFETCH, __VA_ARGS__);                                                      \
        run_one(filter, &c, key);                                                                  \
    }                                                                                              \
    static bb_status mark_##name(bb_filter *filter, uint64_t key) {                                \
        CONTEXT(BB_OP_MARK, __VA_ARGS__);                                                          \
        run_one(filter, &c, key);                                                                  \
        return BB_OK;                                                                              \
    }                                                                                              \
    static bool mark_new_##name(bb_filter *filter, uint64_t key) {                                 \
        CONTEXT(BB_OP_MARK_NEW, __VA_ARGS__);                                                      \
        return !run_one(filter, &c, key);                                                          \
    }                                                                                              \
    static size_t test_few_##name(const bb_filter *filter, const uint64_t *keys, size_t count,     \
                                  uint8_t *bitmap) {                                               \
        CONTEXT(BB_OP_TEST, __VA_ARGS__);                                                          \
        return run_few(filter, &c, keys, count, bitmap);                                           \
    }                                                                                              \
    static bb_status mark_few_##name(const bb_filter *filter, const uint64_t *keys,                \
                                     size_t count) {                                               \
        CONTEXT(BB_OP_MARK, __VA_ARGS__);                                                          \
        run_few(filter, &c, keys, count, nullptr);                                                 \
        return BB_OK;                                                                              \
    }                                                                                              \
    static size_t mark_new_few_##name(const bb_filter *filter, const uint64_t *keys, size_t count, \
                                      uint8_t *bitmap) {                                           \
        CONTEXT(BB_OP_MARK_NEW, __VA_ARGS__);                                                      \
        return run_few(filter, &c, keys, count, bitmap);                                           \
    }
#define KEY_ROW(name)                                                       \
    {test_##name,     prefetch_##name, mark_##name,        mark_new_##name, \
     test_few_##name, mark_few_##name, mark_new_few_##name}

#define KERNEL_TABLE bb_key_kernels
#ifdef TRUSTS_HASHES
#define VARIANT_FUNCTIONS(max_k) \
    KEY_FUNCTIONS(max_k, max_k, false) KEY_FUNCTIONS(hash_##max_k, max_k, true)
#define VARIANT_ROW(max_k) {max_k, KEY_ROW(max_k), KEY_ROW(hash_##max_k)},
#else
#define VARIANT_FUNCTIONS(max_k) KEY_FUNCTIONS(max_k, max_k, false)
#define VARIANT_ROW(max_k) {max_k, KEY_ROW(max_k), KEY_ROW(max_k)},
#endif
#define RARE_FUNCTIONS VARIANT_FUNCTIONS(0)
#define RARE_ROW VARIANT_ROW(0)

#endif
