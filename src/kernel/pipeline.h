/* The batch pipeline. Groups are placed into a ring of slots, and probed when the ring comes round,
 * by which time their blocks have arrived. See kernel.h. */
#ifndef BB_PIPELINE_H
#define BB_PIPELINE_H

#include "stages.h"

enum {
    DEPTH = 16, /* groups between placing and probing: enough to hide a trip to memory */
    MOST_WORDS_AT_DEPTH = 4,
    LAG = 4, /* groups between mixing and placing, where scalar units mix */
    KEY_BYTES_AHEAD = 2048
};

/* The arguments of a bb_pass. */
typedef struct {
    const bb_filter *filter;
    const uint64_t *keys;
    size_t count;
    uint8_t *bitmap;
    bb_job job;
} request;

/* The flow is a function of its own, so that it has every register to itself. */
typedef size_t flow_function(const request *r, uint64_t *ring);

typedef struct {
    context c;
    bool far, scalar_offsets;
    const uint64_t *keys;
    size_t count, ones;
    uint8_t *bitmap;
    uint64_t *next, *ring;
} pass;

/* A key with many words takes long enough that fewer groups hide its miss. */
BB_INLINE size_t slots_of(shape s) {
    return word_count(s.max_k) <= MOST_WORDS_AT_DEPTH ? DEPTH : DEPTH / 4;
}

/* With no miss to hide, a shallow ring is faster for inserts, and for rounds, which fill it often.
 */
BB_INLINE size_t depth_of(const pass *p) {
    const bool shallow = !p->far && (p->c.op != BB_OP_TEST || takes_rounds(p->c.s));
    return slots_of(p->c.s) == DEPTH && shallow ? DEPTH / 2 : slots_of(p->c.s);
}

BB_INLINE uint64_t *slot_of(const pass *p, size_t group) {
    uint64_t *slot = p->ring + group % slots_of(p->c.s) * GROUP * (1 + word_count(p->c.s.max_k));
    __asm__("" : "+r"(slot)); /* or gcc gives each word of the slot a register of its own */
    return slot;
}

/* When the count is no multiple of GROUP, the last group is the last GROUP keys, and so repeats a
 * few. Running a key twice changes no bit. */
BB_INLINE size_t first_of(const pass *p, size_t group) {
    return bb_min(group * GROUP, p->count - GROUP);
}

BB_INLINE void place(const pass *p, size_t group, size_t first, const uint64_t *mixed) {
    place_group(&p->c, p->scalar_offsets, mixed, slot_of(p, group));
    if (takes_rounds(p->c.s) && (keeps_its_key() ? !p->c.mixed : p->next != nullptr)) {
        put_next_keys(mixed, p->next + first);
    }
}

BB_INLINE void prefetch(const pass *p, size_t group, unsigned first_key, unsigned end) {
    if (p->far) {
        prefetch_keys(&p->c, slot_of(p, group), first_key, end);
    }
}

BB_INLINE void start(const pass *p, size_t group, size_t first) {
    uint64_t mixed[GROUP];
    mix_group(&p->c, p->keys + first, mixed, SCALAR_KEYS, true);
    place(p, group, first, mixed);
}

BB_INLINE void answer(pass *p, size_t group) {
    unsigned answers = probe_group(&p->c, slot_of(p, group));
    if (p->c.op != BB_OP_MARK) {
        p->bitmap[group] = (uint8_t)answers;
        p->ones += (size_t)__builtin_popcount(answers);
    }
}

/* The hardware's own prefetch of the keys falls behind while the filter's lines miss. */
BB_INLINE void prefetch_later_keys(const pass *p, size_t group) {
    __builtin_prefetch((const void *)((uintptr_t)(p->keys + group * GROUP) + KEY_BYTES_AHEAD));
}

/* The group at which the flow ends, since it reads whole groups, and some way ahead. */
BB_INLINE size_t end_of_flow(const pass *p) {
    return p->count / GROUP - (SCALAR_KEYS && !p->c.mixed ? LAG : 0);
}

/* The middle of a long batch, from a full ring on: probes the oldest group, and gives its slot to
 * the next. Scalar units mix LAG groups ahead, so that their stores have left the core when vectors
 * load them. Prefetches are spread between those long stages, since a burst stalls the core. */
BB_INLINE void flow(pass *p, bool far, bool mixed_keys) {
    const size_t lag = SCALAR_KEYS && !mixed_keys ? LAG : 0;
    const unsigned share = lag ? 3 : 0;
    /* Testing a whole line keeps the vector units busy by itself. */
    const bool all_scalar = p->c.op == BB_OP_TEST && !far && spec.block_bytes == BB_LINE_BYTES;
    const size_t scalar_keys = all_scalar ? GROUP : SCALAR_KEYS;
    alignas(BB_LINE_BYTES) uint64_t mixed[LAG][GROUP];
    p->far = far;
    p->c.mixed = mixed_keys;
    const size_t depth = depth_of(p), end = end_of_flow(p);
    BB_NO_UNROLL
    for (size_t group = depth; group < depth + lag; group++) {
        mix_group(&p->c, p->keys + group * GROUP, mixed[group % LAG], scalar_keys, false);
    }
    for (size_t group = depth; group < end; group++) {
        answer(p, group - depth);
        prefetch(p, group - 1, 0, share);
        prefetch_later_keys(p, group);
        if (lag) {
            /* The scalar work goes between the probe and the placing, which both queue for the
             * vector units. */
            uint64_t ready[GROUP];
            copy_group(mixed[group % LAG], ready);
            mix_group(&p->c, p->keys + (group + lag) * GROUP, mixed[group % LAG], scalar_keys,
                      false);
            prefetch(p, group - 1, share, 2 * share);
            place(p, group, group * GROUP, ready);
        } else {
            start(p, group, group * GROUP);
        }
        prefetch(p, group - 1, 2 * share, GROUP);
    }
    prefetch(p, end - 1, 0, GROUP);
}

/* Each kind of long lookup or insert has its own loop. */
BB_INLINE size_t flow_as_needed(pass p, uint64_t *ring) {
    p.ring = ring;
    if (p.c.op == BB_OP_MARK_NEW) {
        flow(&p, p.far, p.c.mixed);
    } else if (p.c.mixed) {
        p.far ? flow(&p, true, true) : flow(&p, false, true);
    } else {
        p.far ? flow(&p, true, false) : flow(&p, false, false);
    }
    return p.ones;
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

/* Fills the ring, runs the middle of a long batch, and empties the ring. */
BB_INLINE size_t run_pass(pass whole, const request *r, flow_function *middle) {
    if (spec.is_ribbon && whole.c.op != BB_OP_TEST) {
        return 0; /* it is read-only, so this needs no code */
    }
    alignas(BB_LINE_BYTES) uint64_t ring[DEPTH * GROUP * (1 + MOST_WORDS_AT_DEPTH)];
    pass *p = &whole;
    p->ring = ring;
    const size_t depth = depth_of(p), groups = (p->count + GROUP - 1) / GROUP;
    size_t started = 0, probed = 0, end = groups <= slots_of(p->c.s) ? groups : depth;
    for (;;) {
        do {
            if (!middle) {
                prefetch_later_keys(p, started);
            }
            start(p, started, first_of(p, started));
            prefetch(p, started, 0, GROUP);
        } while (++started < end);
        if (__builtin_expect(started < groups, 0)) {
            if (middle && probed == 0 && groups > depth + LAG + 1) {
                const request copy = *r; /* so that a short batch keeps it in registers */
                p->ones = middle(&copy, ring);
                started = end_of_flow(p);
                probed = started - depth;
            }
            /* Makes room for the groups that are left: a few, or one if prefetches must not pause.
             */
            end = bb_min(started + (middle || !p->far ? LAG : 1), groups) - depth;
        }
        const bool last = started == groups;
        for (end = last ? groups : end; probed < end; probed++) {
            answer(p, probed);
        }
        if (__builtin_expect(last, 1)) {
            break;
        }
        end += depth;
    }
    drop_repeats(p);
    return p->ones;
}

BB_INLINE pass pass_of(const request *r, bb_op op, bool shared, unsigned max_k, bool general) {
    context c = context_of(r->filter, op, shared, max_k);
    c.mixed = (follows_parquet() || takes_rounds(c.s)) && r->job.mixed;
    c.stirred = general && is_stirred(r->filter);
    for (unsigned round = 0; takes_rounds(c.s) && round < r->job.round; round++) {
        c.s.multiplier *= keeps_its_key() ? BB_BLOCK_MULTIPLIER : 1;
        enter_next_band(&c);
    }
    /* Vectors serve only whole addresses, and under 2^32 blocks. */
    const bool scalar_offsets =
        LANES == 1 || c.stirred || (general && c.span / spec.stride > UINT32_MAX);
    uint64_t *next = keeps_its_key() || r->job.round + 1U < c.rounds ? r->job.next : nullptr;
    return (pass){c, r->filter->far, scalar_offsets, r->keys, r->count,
                  0, r->bitmap,      next,           nullptr};
}

#define PASS_PARAMETERS \
    const bb_filter *filter, const uint64_t *keys, size_t count, uint8_t *bitmap, bb_job job

/* Takes whole groups. Only their offsets count, so the least k will do. */
static void find_in_range(PASS_PARAMETERS, uint64_t start, uint64_t size) {
    pass p =
        pass_of(&(request){filter, keys, count, nullptr, job}, BB_OP_TEST, false, BB_MAX_K, true);
    p.c.s.k = 1;
    for (size_t first = 0; first < count && !bb_blocks_overlap(&spec); first += GROUP) {
        uint64_t mixed[GROUP], slot[GROUP * (1 + MOST_WORDS)];
        mix_group(&p.c, keys + first, mixed, SCALAR_KEYS, true);
        place_group(&p.c, p.scalar_offsets, mixed, slot);
        if (takes_rounds(p.c.s)) {
            put_next_keys(mixed, job.next + first);
        }
        bitmap[first / GROUP] = (uint8_t)group_in_range(slot, start, size);
    }
}

/* Serves every filter and operation. */
// NOLINTNEXTLINE(readability-non-const-parameter): the bitmap is written through the request
[[gnu::noinline]] static size_t any_pass(PASS_PARAMETERS) {
    const request r = {filter, keys, count, bitmap, job};
    return run_pass(pass_of(&r, (bb_op)job.op, filter->concurrent, BB_MAX_K, true), &r, nullptr);
}

/* The common batches get copies of the pipeline with fewer choices left to make. Keys with many
 * bits in a block take so long that the choices do not count. */
BB_INLINE bool has_copy(bb_op op, unsigned max_k) {
    const bool common =
        max_k <= (spec.block_bytes == 8 ? 8 : 16) || spec.geometry(max_k).rounds > 1;
    const bool simple = max_k <= 16 && word_count(max_k) <= 2 && spec.block_bytes > 8;
    return (op == BB_OP_MARK_NEW ? simple : common) && WORTH_COPIES;
}

/* The other batches go through any_pass, except that one general copy stands in for those
 * above where they are missing, if it is much faster: for a constant k, or for blocks of a word. */
BB_INLINE bool has_general_copy(unsigned max_k) {
    return !has_copy(BB_OP_TEST, max_k) && (max_k < BB_MAX_K || keeps_its_key());
}

#define USUAL_FUNCTION(name, op, max_k)                                                        \
    [[gnu::noinline]] static size_t flow_##name(const request *r, uint64_t *ring) {            \
        return has_copy(op, max_k) ? flow_as_needed(pass_of(r, op, false, max_k, false), ring) \
                                   : 0;                                                        \
    }                                                                                          \
    static size_t name(PASS_PARAMETERS) {                                                      \
        const request r = {filter, keys, count, bitmap, job};                                  \
        return has_copy(op, max_k)                                                             \
                   ? run_pass(pass_of(&r, op, false, max_k, false), &r, flow_##name)           \
                   : general_##max_k(filter, keys, count, bitmap, job);                        \
    }

#define KERNEL_TABLE bb_batch_kernels
#define RARE_FUNCTIONS
#define RARE_ROW {{any_pass, any_pass, any_pass}, any_pass, find_in_range},
#define VARIANT_FUNCTIONS(max_k)                                                           \
    [[gnu::noinline]] static size_t general_##max_k(PASS_PARAMETERS) {                     \
        const request r = {filter, keys, count, bitmap, job};                              \
        return has_general_copy(max_k)                                                     \
                   ? run_pass(pass_of(&r, (bb_op)job.op, false, max_k, true), &r, nullptr) \
                   : any_pass(filter, keys, count, bitmap, job);                           \
    }                                                                                      \
    USUAL_FUNCTION(test_##max_k, BB_OP_TEST, max_k)                                        \
    USUAL_FUNCTION(mark_##max_k, BB_OP_MARK, max_k)                                        \
    USUAL_FUNCTION(mark_new_##max_k, BB_OP_MARK_NEW, max_k)
#define VARIANT_ROW(max_k) \
    {{test_##max_k, mark_##max_k, mark_new_##max_k}, general_##max_k, find_in_range},

#endif
