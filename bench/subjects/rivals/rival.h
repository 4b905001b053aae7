/* The loops of a rival. Its filter has a bare_array `array`, and a flag `hashed` for keys that need
 * no mixing. With one filter, the loops work on a local copy in which that flag is a constant. */
#ifndef BENCH_RIVAL_H
#define BENCH_RIVAL_H

#include "base/support.h"
#include "subjects/bare_array.h"
#include "subjects/build.h"
#include "subjects/mix.h"
#include "subjects/prefetch.h"

enum { CHUNK_KEYS = 64 };

/* What a key's hash comes to: the slots or buckets where it may be, and what to find there. */
typedef struct {
    uint32_t at[3], fingerprint;
} places;

/* The places of a chunk of keys, member by member, so that the compiler can work them out in
 * vectors. */
typedef struct {
    alignas(64) uint32_t at[3][CHUNK_KEYS], fingerprint[CHUNK_KEYS];
} chunk_places;

typedef struct {
    places (*locate)(void *, uint64_t);
    void (*prefetch)(void *, places);
    bool (*act)(void *, places); /* gives what is counted */
} steps;

LOOP void locate_chunk(void *filter, const uint64_t *words, size_t count, steps step,
                       chunk_places *to) {
    for (size_t i = 0; i < count; i += 8) {
        prefetch_keys_after(words + i);
    }
    for (size_t i = 0; i < count; i++) {
        places key = step.locate(filter, words[i]);
        to->at[0][i] = key.at[0];
        to->at[1][i] = key.at[1];
        to->at[2][i] = key.at[2];
        to->fingerprint[i] = key.fingerprint;
    }
}

/* Volatile, or the compiler would gather, which is slower than plain loads. */
LOOP places place_in(const volatile chunk_places *chunk, size_t i) {
    return (places){{chunk->at[0][i], chunk->at[1][i], chunk->at[2][i]}, chunk->fingerprint[i]};
}

/* Locates a chunk of keys, then acts on the chunk before it. In a far filter, each of those steps
 * also prefetches for a key of the new chunk. */
LOOP size_t each_chunk(void *filter, bb_keys keys, steps step, bool far) {
    const uint64_t *words = keys.items;
    chunk_places chunks[2], *next = chunks, *last = chunks + 1;
    size_t total = 0, waiting = 0;
    for (size_t first = 0; first < keys.count || waiting; first += CHUNK_KEYS) {
        size_t count = first < keys.count ? smaller(CHUNK_KEYS, keys.count - first) : 0;
        if (count) {
            locate_chunk(filter, words + first, count, step, next);
        }
        size_t overlapped = far ? smaller(count, waiting) : 0;
        for (size_t i = 0; i < overlapped; i++) {
            step.prefetch(filter, place_in(next, i));
            total += step.act(filter, place_in(last, i));
        }
        for (size_t i = overlapped; far && i < count; i++) {
            step.prefetch(filter, place_in(next, i));
        }
        for (size_t i = overlapped; i < waiting; i++) {
            total += step.act(filter, place_in(last, i));
        }
        chunk_places *done = last;
        last = next;
        next = done;
        waiting = count;
    }
    return total;
}

/* Defines `name`, a loop for filters of that `type` and `width`, from the file's `locate` and
 * `prefetch`. It counts the keys for which `act` is true. Batches go by chunks in a filter of
 * over `plain_bytes`. */
#define RIVAL_LOOP(name, type, width, act, plain_bytes)                                      \
    LOOP places name##_locate(void *filter, uint64_t word) {                                 \
        return locate(filter, word, width);                                                  \
    }                                                                                        \
    LOOP void name##_prefetch(void *filter, places key) {                                    \
        prefetch(filter, key, width);                                                        \
    }                                                                                        \
    LOOP bool name##_act(void *filter, places key) {                                         \
        return act(filter, key, width);                                                      \
    }                                                                                        \
    LOOP bool name##_one(void *filter, uint64_t word) {                                      \
        return act(filter, locate(filter, word, width), width);                              \
    }                                                                                        \
    LOOP size_t name##_batch(void *filter, bb_keys keys, const request *) {                  \
        return each_chunk(filter, keys, (steps){name##_locate, name##_prefetch, name##_act}, \
                          ((const type *)filter)->array.size >= PREFETCH_FROM_BYTES);        \
    }                                                                                        \
    LOOP size_t name##_alone(type copy, bool hashed, const request *r) {                     \
        copy.hashed = hashed;                                                                \
        return r->access == BB_SUBJECT_BATCH && copy.array.size > (plain_bytes)              \
                   ? each_batch((void *const[]){&copy}, r, name##_batch)                     \
                   : each_local(&copy, r, name##_one);                                       \
    }                                                                                        \
    static size_t name(void *const *filters, const request *r) {                             \
        const type *first = filters[0];                                                      \
        return r->filter_of    ? each_integer(filters, r, name##_one)                        \
               : first->hashed ? name##_alone(*first, true, r)                               \
                               : name##_alone(*first, false, r);                             \
    }

#endif
