/* The batch pipeline: hash, address, prefetch, probe, pack. See build_kernels.h. */
#ifndef BB_PIPELINE_H
#define BB_PIPELINE_H

/* The rounds of a scattered layout do not hash, which leaves the vector units free. */
#if defined(SLOW_LANES) && !SCATTERED
#define ADDRESS_LATE
#endif

typedef struct {
    _Alignas(64) uint64_t offsets[GROUP];
    uint64_t words[MAX_WORDS * GROUP];
} group;

enum {
    RING = 16, /* groups between hashing and probing: enough to hide a trip to memory */
    KEY_BYTES_AHEAD = 2048,
    PREFETCH_FROM_BYTES = 512 * 1024 /* below this, the core hides the misses by itself */
};

/* What a pass needs of the filter, copied so that stores to the bits cannot alias it. */
typedef struct {
    uint8_t *bits;
    uint64_t size, salt;
    shape s;
    bb_pass pass;
} context;

BB_INLINE bb_lanes load_lanes(const uint64_t *from) {
    bb_lanes lanes;
    memcpy(&lanes, from, sizeof lanes);
    return lanes;
}

BB_INLINE void hash_group(const context *c, bool mixed, const uint64_t *keys, group *g) {
    BB_UNROLL
    for (size_t i = 0; i < GROUP; i += LANES) {
        bb_lanes key = mixed ? load_lanes(keys + i) : mix_key(load_lanes(keys + i), c->salt);
        bb_lanes hash = block_hash(key, c->pass.multiplier);
        spread(key, hash, c->s, g->words + i);
#ifdef ADDRESS_LATE
        put_word(g->offsets + i, 0, HASH_IS_A_PRODUCT ? key : hash);
#else
        put_word(g->offsets + i, 0, block_offsets(hash, c->size, BLOCK_BYTES));
#endif
    }
}

BB_INLINE void prepare(const context *c, const uint64_t *keys, group *g) {
    if (c->pass.mixed) {
        hash_group(c, true, keys, g);
    } else {
        hash_group(c, false, keys, g);
    }
}

/* Runs one step after prepare, when the group can be read back without waiting for the hash. */
BB_INLINE void aim(bb_op op, const context *c, group *g) {
#ifdef ADDRESS_LATE
    BB_UNROLL
    for (unsigned i = 0; i < GROUP; i++) {
        uint64_t hash = g->offsets[i] * (HASH_IS_A_PRODUCT ? c->pass.multiplier : 1);
        g->offsets[i] = bb_block_offset(hash, c->size, BLOCK_BYTES);
    }
#endif
    if (op == BB_OP_IN_RANGE || c->size < PREFETCH_FROM_BYTES) {
        return;
    }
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
        present |= (unsigned)apply(op, shared, c->bits + g->offsets[i], g->words + i, c->s) << i;
    }
    return op == BB_OP_TEST ? present : present ^ 0xff;
}

BB_INLINE size_t answer(bb_op op, bool shared, const context *c, const group *g, size_t index) {
    unsigned answers = probe(op, shared, c, g);
    if (op == BB_OP_MARK) {
        return 0;
    }
    c->pass.bitmap[index] = (uint8_t)answers;
    return (size_t)__builtin_popcount(answers);
}

/* Takes each slot of the ring in turn: probes the group in it, and refills it with the group
 * RING places later. */
BB_INLINE size_t run_groups(bb_op op, bool shared, const context *c, const uint64_t *last) {
    const size_t whole = c->pass.count / GROUP, groups = (c->pass.count + GROUP - 1) / GROUP;
    const uint64_t *keys = c->pass.keys;
    group ring[RING], *newest = NULL;
    size_t done = 0, ones = 0;
    for (size_t i = 0; i < bb_min(RING, groups); i++) {
        prepare(c, i < whole ? keys + i * GROUP : last, &ring[i]);
        if (newest) {
            aim(op, c, newest);
        }
        newest = &ring[i];
    }
    for (; done + RING < whole; done++) {
        group *slot = &ring[done % RING];
        ones += answer(op, shared, c, slot, done);
        const uint64_t *next = keys + (done + RING) * GROUP;
        /* The hardware's own prefetch of the keys falls behind while the filter's lines miss. */
        __builtin_prefetch((const void *)((uintptr_t)next + KEY_BYTES_AHEAD));
        prepare(c, next, slot);
        aim(op, c, newest);
        newest = slot;
    }
    if (newest) {
        aim(op, c, newest);
    }
    for (; done < groups; done++) {
        group *slot = &ring[done % RING];
        ones += answer(op, shared, c, slot, done);
        if (done + RING < groups) {
            prepare(c, last, slot);
            aim(op, c, slot);
        }
    }
    return ones;
}

BB_INLINE size_t run_pass(bb_op op, bool shared, unsigned max_k, const bb_filter *filter,
                          const bb_pass *pass) {
    const context c = {filter->bits, filter->size, filter->salt, {filter->k, max_k}, *pass};
    const size_t whole = c.pass.count / GROUP, spare = c.pass.count % GROUP;

    /* The last group overlaps the one before, or is padded in front. Repeats change no bit, and
     * their answers are dropped. Padding would take a key's newness, so see bb_pass.count. */
    uint64_t padded[GROUP];
    for (size_t i = 0; !whole && spare && i < GROUP; i++) {
        padded[GROUP - 1 - i] = c.pass.keys[spare - 1 - bb_min(i, spare - 1)];
    }
    size_t ones = run_groups(op, shared, &c, whole ? c.pass.keys + c.pass.count - GROUP : padded);
    if (op != BB_OP_MARK && spare) {
        unsigned answers = c.pass.bitmap[whole], own = answers >> (GROUP - spare);
        ones -= (size_t)__builtin_popcount(answers & 0xffU >> spare);
        c.pass.bitmap[whole] = (uint8_t)own;
    }
    return ones;
}

static void mix_keys(const bb_filter *filter, const uint64_t *keys, size_t count, uint64_t *mixed) {
    uint64_t salt = filter->salt;
    size_t i = 0;
    for (; i + LANES <= count; i += LANES) {
        put_word(mixed + i, 0, mix_key(load_lanes(keys + i), salt));
    }
    for (; i < count; i++) {
        bb_lanes one = mix_key(in_each_lane(keys[i]), salt);
        memcpy(mixed + i, &one, sizeof *mixed);
    }
}

/* The words do not matter here, so one variant serves every k. */
static size_t find_in_range(const bb_filter *filter, const bb_pass *pass) {
    return run_pass(BB_OP_IN_RANGE, false, 8, filter, pass);
}

#define PASS_FUNCTION(function, op, shared, max_k)                         \
    static size_t function(const bb_filter *filter, const bb_pass *pass) { \
        return run_pass(op, shared, max_k, filter, pass);                  \
    }

#define TABLE bb_batch_kernels
#define KERNELS(name, shared, max_k)                                                       \
    PASS_FUNCTION(test_##name, BB_OP_TEST, shared, max_k)                                  \
    PASS_FUNCTION(mark_##name, BB_OP_MARK, shared, max_k)                                  \
    PASS_FUNCTION(mark_new_##name, BB_OP_MARK_NEW, shared, max_k)                          \
    static const TABLE name = {{test_##name, mark_##name, mark_new_##name, find_in_range}, \
                               mix_keys};

#endif
