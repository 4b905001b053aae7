/* Builds a layout's kernels for one backend: the one-key calls and the batch pipeline.
 *
 * The layout defines, before including this file:
 *   LAYOUT, BLOCK_BYTES  its name, and the size of a block
 *   VARIANTS(X)          the largest k of each specialisation, ascending
 *   MAX_WORDS            the most words that describe a key's bits
 *   word_count, spread   how many words, and what they are for a mixed key
 *   test, mark           one key in one block
 *   test_group           GROUP keys at once; returns a bit a key
 * and where it differs from the default:
 *   SCATTERED            the k bits are k rounds of one bit, each in a block of its own
 *   OWN_HASH             mix_key and block_hash; callers' hashes then count as mixed
 *   OWN_MARK_GROUP       mark_group */
#ifndef BB_PIPELINE_H
#define BB_PIPELINE_H

#ifndef SCATTERED
#define SCATTERED 0
#endif

#ifndef OWN_HASH
#define OWN_HASH 0

BB_INLINE uint64_t mix_key(uint64_t key, uint64_t salt) {
    return bb_mix(key ^ salt);
}

BB_INLINE uint64_t block_hash(uint64_t mixed, uint64_t multiplier) {
    return mixed * multiplier;
}
#endif

/* ---- One key ---- */

/* Other threads may be writing, so the block is reached only through atomic words. */
BB_INLINE bool apply_shared(bb_op op, uint8_t *block, key_words words, shape s) {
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
BB_INLINE bool apply(bb_op op, bool shared, uint8_t *block, key_words words, shape s) {
    if (shared) {
        return apply_shared(op, block, words, s);
    }
    bool present = op != BB_OP_MARK && test(block, words, s);
    if (op != BB_OP_TEST) {
        mark(block, words, s);
    }
    return present;
}

BB_INLINE bool run_key(bb_op op, bool shared, unsigned max_k, const bb_filter *filter, uint64_t key,
                       bool mixed) {
    const shape s = {filter->k, max_k};
    uint8_t *bits = filter->bits;
    uint64_t size = filter->size, multiplier = BB_BLOCK_MULTIPLIER;
    uint64_t words[MAX_WORDS];
    key = mixed ? key : mix_key(key, filter->salt);
    bool present = true;
    for (unsigned round = 0; round < (SCATTERED ? s.k : 1); round++) {
        uint64_t hash = block_hash(key, multiplier);
        spread(key, hash, s, words, 1);
        present &=
            apply(op, shared, bits + (bb_scale(hash, size) & -(uint64_t)BLOCK_BYTES), words, s);
        /* A half-full filter makes each exit a coin toss; three bits at a time are predictable. */
        if (SCATTERED && op == BB_OP_TEST && round % 3 == 2 && !present) {
            break;
        }
        multiplier *= BB_BLOCK_MULTIPLIER;
    }
    return present;
}

/* ---- Batches ---- */

typedef struct {
    _Alignas(64) uint64_t offsets[GROUP];
    uint64_t words[MAX_WORDS][GROUP];
} group;

enum {
    AHEAD = 8, /* groups between hashing and probing: enough to hide a trip to memory */
    RING = 16,
    PREFETCH_FROM_BYTES = 512 * 1024 /* below this, the core hides the misses by itself */
};

/* What a pass needs of the filter, copied so that stores to the bits cannot alias it. */
typedef struct {
    uint8_t *bits;
    uint64_t size, salt;
    shape s;
    bb_pass pass;
} context;

/* Plain loops over the group, which the compiler vectorises where the backend gains by it. */
BB_INLINE void hash_group(const context *c, bool mixed, const uint64_t *restrict keys,
                          group *restrict g) {
    _Alignas(64) uint64_t hashes[GROUP];
    FOR_EACH_LANE(i) {
        uint64_t key = mixed ? keys[i] : mix_key(keys[i], c->salt);
        hashes[i] = block_hash(key, c->pass.multiplier);
        spread(key, hashes[i], c->s, &g->words[0][i], GROUP);
    }
    group_offsets(hashes, c->size, BLOCK_BYTES, g->offsets);
}

BB_INLINE void prepare(const context *c, const uint64_t *keys, group *g) {
    if (c->pass.mixed) {
        hash_group(c, true, keys, g);
    } else {
        hash_group(c, false, keys, g);
    }
}

BB_INLINE void prefetch(bb_op op, const context *c, const group *g) {
    BB_UNROLL
    for (unsigned i = 0; i < GROUP; i++) {
        if (op == BB_OP_TEST) {
            __builtin_prefetch(c->bits + g->offsets[i], 0);
        } else {
            __builtin_prefetch(c->bits + g->offsets[i], 1);
        }
    }
}

BB_INLINE unsigned probe(bb_op op, bool shared, const context *c, const group *g) {
    if (op == BB_OP_IN_RANGE) {
        return group_in_range(g->offsets, c->pass.range_start, c->pass.range_size);
    }
    if (op == BB_OP_TEST && !shared) {
        return test_group(c->bits, g->offsets, g->words, c->s);
    }
#ifdef OWN_MARK_GROUP
    if (op == BB_OP_MARK && !shared) {
        mark_group(c->bits, g->offsets, g->words, c->s);
        return 0;
    }
#endif
    unsigned present = 0;
    BB_UNROLL
    for (unsigned i = 0; i < GROUP; i++) {
        uint64_t words[MAX_WORDS];
        for (unsigned word = 0; word < word_count(c->s); word++) {
            words[word] = g->words[word][i];
        }
        present |= (unsigned)apply(op, shared, c->bits + g->offsets[i], words, c->s) << i;
    }
    return op == BB_OP_TEST ? present : present ^ 0xff;
}

BB_INLINE size_t run_pass(bb_op op, bool shared, unsigned max_k, const bb_filter *filter,
                          const bb_pass *pass) {
    const context c = {filter->bits, filter->size, filter->salt, {filter->k, max_k}, *pass};
    const size_t whole = c.pass.count / GROUP, spare = c.pass.count % GROUP;
    const size_t groups = whole + (spare != 0);
    const bool far = op != BB_OP_IN_RANGE && c.size >= PREFETCH_FROM_BYTES;

    /* A short last group repeats its last key, which changes no bit and no answer. */
    uint64_t padded[GROUP];
    for (size_t i = 0; spare && i < GROUP; i++) {
        padded[i] = c.pass.keys[whole * GROUP + bb_min(i, spare - 1)];
    }

    group ring[RING];
    size_t ones = 0;
    const size_t ahead = bb_min(AHEAD, groups);
    for (size_t step = 0; step < groups + ahead; step++) {
        if (step < groups) {
            prepare(&c, step < whole ? c.pass.keys + step * GROUP : padded, &ring[step % RING]);
        }
        /* One step late, when the offsets can be read back without waiting for the hash. */
        if (far && step - 1 < groups) {
            prefetch(op, &c, &ring[(step - 1) % RING]);
        }
        if (step >= ahead) {
            unsigned answers = probe(op, shared, &c, &ring[(step - ahead) % RING]);
            if (op != BB_OP_MARK) {
                c.pass.bitmap[step - ahead] = (uint8_t)answers;
                ones += (size_t)__builtin_popcount(answers);
            }
        }
    }
    if (op != BB_OP_MARK && spare) {
        ones -= (size_t)__builtin_popcount((unsigned)c.pass.bitmap[whole] >> spare);
        c.pass.bitmap[whole] &= (uint8_t)((1U << spare) - 1);
    }
    return ones;
}

static void mix_keys(const bb_filter *filter, const uint64_t *keys, size_t count, uint64_t *mixed) {
    uint64_t salt = filter->salt;
    for (size_t i = 0; i < count; i++) {
        mixed[i] = mix_key(keys[i], salt);
    }
}

/* The words do not matter here, so the smallest variant serves every k. */
static size_t pass_in_range(const bb_filter *filter, const bb_pass *pass) {
    return run_pass(BB_OP_IN_RANGE, false, 0, filter, pass);
}

/* ---- The tables ---- */

#define KEY_KERNELS(name, shared, max_k, mixed)                             \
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

#if OWN_HASH
#define HASH_KERNELS(name, shared, max_k) KEY_KERNELS(hash_##name, shared, max_k, true)
#define HASH_ROW(name) KEY_ROW(hash_##name)
#else
#define HASH_KERNELS(name, shared, max_k)
#define HASH_ROW(name) KEY_ROW(name)
#endif

#define PASS_KERNEL(op, name, shared, max_k)                                  \
    static size_t op##_##name(const bb_filter *filter, const bb_pass *pass) { \
        return run_pass(op, shared, max_k, filter, pass);                     \
    }

#define KERNELS(name, shared, max_k)                                                  \
    KEY_KERNELS(name, shared, max_k, false)                                           \
    HASH_KERNELS(name, shared, max_k)                                                 \
    PASS_KERNEL(BB_OP_TEST, name, shared, max_k)                                      \
    PASS_KERNEL(BB_OP_MARK, name, shared, max_k)                                      \
    PASS_KERNEL(BB_OP_MARK_NEW, name, shared, max_k)                                  \
    static const bb_kernels kernels_##name = {                                        \
        KEY_ROW(name),                                                                \
        HASH_ROW(name),                                                               \
        {BB_OP_TEST_##name, BB_OP_MARK_##name, BB_OP_MARK_NEW_##name, pass_in_range}, \
        mix_keys};

#define DEFINE_VARIANT(max_k) \
    KERNELS(plain_##max_k, false, max_k) KERNELS(shared_##max_k, true, max_k)
#define VARIANT_ROW(max_k) {max_k, &kernels_plain_##max_k, &kernels_shared_##max_k},
#define CHOOSE_KERNELS BB_JOIN(BB_JOIN(bb_kernels, LAYOUT), BB_BACKEND)

VARIANTS(DEFINE_VARIANT)

const bb_kernels *CHOOSE_KERNELS(unsigned k, bool concurrent);
const bb_kernels *CHOOSE_KERNELS(unsigned k, bool concurrent) {
    static const struct {
        unsigned max_k;
        const bb_kernels *plain, *shared;
    } variants[] = {VARIANTS(VARIANT_ROW)};
    size_t i = 0;
    while (i + 1 < BB_COUNT(variants) && variants[i].max_k < k) {
        i++;
    }
    return concurrent ? variants[i].shared : variants[i].plain;
}

#endif
