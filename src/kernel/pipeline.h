/* The batch pipeline: groups go through the stages in a ring of slots, each stage some groups
 * behind the one before. See kernel.h. */
#ifndef BB_PIPELINE_H
#define BB_PIPELINE_H

#include "stages.h"

enum {
    DEPTH = 16, /* groups between mixing and probing: enough to hide a trip to memory */
    MOST_WORDS_AT_DEPTH = 4,
    KEY_BYTES_AHEAD = 2048
};

typedef struct {
    context c;
    const uint64_t *keys;
    size_t count, ones;
    uint8_t *bitmap;
    uint64_t *ring;
} pass;

/* A key with many words takes long enough that fewer groups hide its miss. */
BB_INLINE size_t depth_of(unsigned max_k) {
    return word_count(max_k) <= MOST_WORDS_AT_DEPTH ? DEPTH : DEPTH / 4;
}

BB_INLINE uint64_t *slot_of(const pass *p, size_t group) {
    const unsigned max_k = p->c.s.max_k;
    uint64_t *slot = p->ring + group % depth_of(max_k) * GROUP * (1 + word_count(max_k));
    __asm__("" : "+r"(slot)); /* or gcc gives each word of the slot a register of its own */
    return slot;
}

/* Mixes a group, and without a lag, places it too. When the count is no multiple of GROUP, the
 * last group is the last GROUP keys, and so repeats a few. Running a key twice changes no bit. */
BB_INLINE void start(const pass *p, size_t group, bool is_whole) {
    const uint64_t *keys =
        p->keys + (is_whole ? group * GROUP : bb_min(group * GROUP, p->count - GROUP));
    if (p->c.lag) {
        mix_group(&p->c, keys, slot_of(p, group));
    } else {
        uint64_t mixed[GROUP];
        mix_group(&p->c, keys, mixed);
        place_group(&p->c, mixed, slot_of(p, group));
    }
}

BB_INLINE void place_late(const pass *p, size_t group) {
    if (p->c.lag) {
        uint64_t *slot = slot_of(p, group);
        place_group(&p->c, slot, slot);
    }
}

BB_INLINE void prefetch(const pass *p, size_t group, unsigned first_key, unsigned end) {
    if (p->c.far && first_key < end) {
        prefetch_keys(&p->c, slot_of(p, group), first_key, end);
    }
}

BB_INLINE void place_and_prefetch(const pass *p, size_t group) {
    place_late(p, group);
    prefetch(p, group, 0, GROUP);
}

BB_INLINE void answer(pass *p, size_t group) {
    unsigned answers = probe_group(&p->c, slot_of(p, group));
    if (p->c.op != BB_OP_MARK) {
        p->bitmap[group] = (uint8_t)answers;
        p->ones += (size_t)__builtin_popcount(answers);
    }
}

/* Shifts the answers of the last group's repeated keys out of its byte, and out of the total. */
BB_INLINE void drop_repeats(pass *p) {
    const size_t own = p->count % GROUP;
    if (p->c.op != BB_OP_MARK && own) {
        unsigned answers = p->bitmap[p->count / GROUP];
        p->bitmap[p->count / GROUP] = (uint8_t)(answers >> (GROUP - own));
        p->ones -= (size_t)__builtin_popcount(answers & 0xffU >> own);
    }
}

/* Probes the oldest group, and gives its slot to the next. Where there is a lag the stages are
 * long, and prefetches are spread between them, since a burst stalls the core. */
BB_INLINE void flow(pass *p, size_t oldest, size_t next) {
    const unsigned share = p->c.lag ? 3 : 0;
    const size_t placed = next - p->c.lag - 1;
    answer(p, oldest);
    prefetch(p, placed, 0, share);
    /* The hardware's own prefetch of the keys falls behind while the filter's lines miss. */
    __builtin_prefetch((const void *)((uintptr_t)(p->keys + next * GROUP) + KEY_BYTES_AHEAD));
    start(p, next, true);
    prefetch(p, placed, share, 2 * share);
    place_late(p, next - p->c.lag);
    prefetch(p, placed, 2 * share, GROUP);
}

/* A batch that fits the ring goes through it stage by stage. A longer one then flows. */
BB_INLINE void run_pass(pass *p, uint64_t *ring, bool may_flow) {
    p->ring = ring;
    const size_t depth = depth_of(p->c.s.max_k), groups = (p->count + GROUP - 1) / GROUP;
    size_t started = 0, placed = 0, probed = 0;
    do {
        start(p, started, false);
        if (started >= p->c.lag) {
            place_and_prefetch(p, placed++);
        }
    } while (++started < (may_flow ? bb_min(depth, groups) : groups));
    if (may_flow && groups > depth) {
        for (; probed + depth < p->count / GROUP; probed++) {
            flow(p, probed, probed + depth);
        }
        placed = probed + depth - p->c.lag;
        prefetch(p, placed - 1, 0, GROUP);
        if (p->count % GROUP) {
            answer(p, probed++);
            start(p, groups - 1, false);
        }
    }
    for (; may_flow && placed < groups; placed++) {
        place_and_prefetch(p, placed);
    }
    do {
        answer(p, probed);
    } while (++probed < groups);
    drop_repeats(p);
    p->ring = NULL;
}

/* Under a page, so that its frame needs no stack probe. */
BB_INLINE void run_in_small_ring(pass *p, bool may_flow) {
    _Alignas(BB_LINE_BYTES) uint64_t ring[DEPTH * GROUP * (1 + 2)];
    run_pass(p, ring, may_flow);
}

BB_INLINE void run_in_large_ring(pass *p, bool may_flow) {
    _Alignas(BB_LINE_BYTES) uint64_t ring[DEPTH * GROUP * (1 + MOST_WORDS_AT_DEPTH)];
    run_pass(p, ring, may_flow);
}

/* The usual batches get copies of the pipeline that have fewer choices left to make. */
typedef enum { SHORT_COPY, NEAR_COPY, FAR_COPY, GENERAL_COPY } copy;

BB_INLINE bool is_usual(const context *c) {
    return LANES > 1 && !c->shared && c->op != BB_OP_MARK_NEW &&
           c->s.max_k * !takes_rounds() <= 16 && c->address_mask == UINT64_MAX &&
           c->mixed == takes_rounds() && c->span <= UINT32_MAX;
}

/* A few inserts of one pattern each cost less than the pipeline's trips through memory. */
BB_INLINE bool is_quicker_singly(const context *c, size_t count) {
    return c->op == BB_OP_MARK && !c->mixed && !c->far && count <= 4 * GROUP &&
           spec.block_bytes > 8 && word_count(c->s.max_k) == 1 && !follows_parquet();
}

BB_INLINE size_t run_copy(copy which, context c, const uint64_t *keys, size_t count,
                          uint8_t *bitmap) {
    pass p = {.c = c, .keys = keys, .count = count};
    p.bitmap = bitmap;
    if (which != GENERAL_COPY) {
        p.c.mixed = takes_rounds();
        p.c.address_mask = UINT64_MAX;
        p.c.scalar_offsets = false;
        p.c.far = which == SHORT_COPY ? c.far : which == FAR_COPY;
    }
    if (SCALAR_KEYS && !takes_rounds() && which != SHORT_COPY) {
        /* Far from the core, the ring's depth is better spent on prefetching. */
        p.c.lag = depth_of(c.s.max_k) / (which == NEAR_COPY ? 2 : 8);
        /* Testing a whole line keeps the vector units busy by itself. */
        if (which == NEAR_COPY && c.op == BB_OP_TEST && spec.block_bytes == BB_LINE_BYTES) {
            p.c.scalar_keys = GROUP;
        }
    }
    if (word_count(c.s.max_k) <= 2) {
        run_in_small_ring(&p, which != SHORT_COPY);
    } else {
        run_in_large_ring(&p, which != SHORT_COPY);
    }
    return p.ones;
}

#define PASS_ARGUMENTS filter, keys, count, bitmap, multiplier
#define PASS_PARAMETERS                                                           \
    const bb_filter *filter, const uint64_t *keys, size_t count, uint8_t *bitmap, \
        uint64_t multiplier
#define COPY_FUNCTION(name, which, op, shared, max_k)                                          \
    __attribute__((noinline)) static size_t name##_##which(PASS_PARAMETERS) {                  \
        return run_copy(which, context_of(op, shared, max_k, filter, multiplier), keys, count, \
                        bitmap);                                                               \
    }

#define PASS_FUNCTIONS(name, op, shared, max_k)                               \
    COPY_FUNCTION(name, SHORT_COPY, op, shared, max_k)                        \
    COPY_FUNCTION(name, NEAR_COPY, op, shared, max_k)                         \
    COPY_FUNCTION(name, FAR_COPY, op, shared, max_k)                          \
    COPY_FUNCTION(name, GENERAL_COPY, op, shared, max_k)                      \
    static size_t name(PASS_PARAMETERS) {                                     \
        const context c = context_of(op, shared, max_k, filter, multiplier);  \
        return is_quicker_singly(&c, count)                                   \
                   ? (size_t)filter->one_key->mark_few(filter, keys, count)   \
               : !is_usual(&c)          ? name##_GENERAL_COPY(PASS_ARGUMENTS) \
               : count <= DEPTH * GROUP ? name##_SHORT_COPY(PASS_ARGUMENTS)   \
               : c.far                  ? name##_FAR_COPY(PASS_ARGUMENTS)     \
                                        : name##_NEAR_COPY(PASS_ARGUMENTS);                    \
    }

#define KERNEL_TABLE bb_batch_kernels
#define KERNEL_FUNCTIONS(name, shared, max_k)              \
    PASS_FUNCTIONS(test_##name, BB_OP_TEST, shared, max_k) \
    PASS_FUNCTIONS(mark_##name, BB_OP_MARK, shared, max_k) \
    PASS_FUNCTIONS(mark_new_##name, BB_OP_MARK_NEW, shared, max_k)
#define KERNEL_ROW(name, max_k) \
    { {test_##name, mark_##name, mark_new_##name}, mix_keys, find_in_range }

#endif
