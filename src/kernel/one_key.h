/* A layout's one-key calls. See build_kernels.h. */
#ifndef BB_ONE_KEY_H
#define BB_ONE_KEY_H

/* In a half-full scattered filter, leaving after each clear bit is a coin toss that the branch
 * predictor loses. Leaving after every few is predictable. */
enum { ROUNDS_BETWEEN_EXITS = SCATTERED ? 4 : 1 };

BB_INLINE bool run_key(bb_op op, bool shared, unsigned max_k, const bb_filter *filter, uint64_t key,
                       bool mixed) {
    const shape s = {filter->k, max_k};
    const unsigned rounds = SCATTERED ? s.k : 1;
    uint8_t *bits = filter->bits;
    uint64_t size = filter->size, words[MAX_WORDS];
    key = mixed ? key : mix_key(key, filter->salt);
    uint64_t hash = key;
    unsigned round = 0, passed = 0;
    while (round < rounds && (op != BB_OP_TEST || passed == round)) {
        BB_UNROLL
        for (unsigned i = 0; i < ROUNDS_BETWEEN_EXITS; i++) {
            hash = block_hash(hash, BB_BLOCK_MULTIPLIER);
            spread(key, hash, s, words);
            passed += apply(op, shared, bits + bb_block_offset(hash, size, BLOCK_BYTES), words, s);
            if (++round == rounds) {
                break;
            }
        }
    }
    return passed == rounds;
}

#define KEY_FUNCTIONS(name, shared, max_k, mixed)                           \
    static bool test_##name(const bb_filter *filter, uint64_t key) {        \
        return run_key(BB_OP_TEST, shared, max_k, filter, key, mixed);      \
    }                                                                       \
    static bb_status mark_##name(bb_filter *filter, uint64_t key) {         \
        run_key(BB_OP_MARK, shared, max_k, filter, key, mixed);             \
        return BB_OK;                                                       \
    }                                                                       \
    static bool mark_new_##name(bb_filter *filter, uint64_t key) {          \
        return !run_key(BB_OP_MARK_NEW, shared, max_k, filter, key, mixed); \
    }
#define KEY_ROW(name) \
    { test_##name, mark_##name, mark_new_##name }

#define TABLE bb_key_kernels
#ifdef OWN_HASH
#define KERNELS(name, shared, max_k)                \
    KEY_FUNCTIONS(name, shared, max_k, false)       \
    KEY_FUNCTIONS(hash_##name, shared, max_k, true) \
    static const TABLE name = {KEY_ROW(name), KEY_ROW(hash_##name)};
#else
#define KERNELS(name, shared, max_k)          \
    KEY_FUNCTIONS(name, shared, max_k, false) \
    static const TABLE name = {KEY_ROW(name), KEY_ROW(name)};
#endif

#endif
