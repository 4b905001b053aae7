/* The loops of a rival. Its filter has a bare_array `array`, and a flag `hashed` for keys that need
 * no mixing. With one filter, the loops work on a local copy in which that flag is a constant. */
#ifndef BENCH_RIVAL_H
#define BENCH_RIVAL_H

#include "base/support.h"
#include "subjects/bare_array.h"
#include "subjects/build.h"
#include "subjects/mix.h"
#include "subjects/prefetch.h"

enum { KEYS_IN_FLIGHT = 32 };

/* What a key's hash comes to: the slots or buckets where it may be, and what to find there. */
typedef struct {
    uint32_t at[3], fingerprint;
} places;

/* Volatile, since gcc would gather the members on the stack and stall on copying them whole. */
LOOP void keep(volatile places *to, places from) {
    to->at[0] = from.at[0];
    to->at[1] = from.at[1];
    to->at[2] = from.at[2];
    to->fingerprint = from.fingerprint;
}

/* `start` locates a key and prefetches its lines. Some keys later, `finish` gives what is counted.
 */
LOOP size_t each_prefetched(void *filter, bb_keys keys, places (*start)(void *, uint64_t),
                            bool (*finish)(void *, places)) {
    const uint64_t *words = keys.items;
    places ring[KEYS_IN_FLIGHT];
    size_t total = 0, in_flight = smaller(keys.count, KEYS_IN_FLIGHT);
    for (size_t i = 0; i < in_flight; i++) {
        keep(&ring[i], start(filter, words[i]));
    }
    for (size_t i = in_flight; i < keys.count; i++) {
        prefetch_keys_after(words + i);
        total += finish(filter, ring[i % KEYS_IN_FLIGHT]);
        keep(&ring[i % KEYS_IN_FLIGHT], start(filter, words[i]));
    }
    for (size_t i = keys.count - in_flight; i < keys.count; i++) {
        total += finish(filter, ring[i % KEYS_IN_FLIGHT]);
    }
    return total;
}

/* Defines `name`, a loop for filters of that `type` and `width`, from the file's `locate` and
 * `prefetch`. It counts the keys for which `act` is true. */
#define RIVAL_LOOP(name, type, width, act)                                             \
    LOOP bool name##_finish(void *filter, places key) {                                \
        return act(filter, key, width);                                                \
    }                                                                                  \
    LOOP places name##_start(void *filter, uint64_t word) {                            \
        places key = locate(filter, word, width);                                      \
        prefetch(filter, key, width);                                                  \
        return key;                                                                    \
    }                                                                                  \
    LOOP bool name##_one(void *filter, uint64_t word) {                                \
        return act(filter, locate(filter, word, width), width);                        \
    }                                                                                  \
    LOOP size_t name##_batch(void *filter, bb_keys keys, const request *r) {           \
        (void)r;                                                                       \
        return each_prefetched(filter, keys, name##_start, name##_finish);             \
    }                                                                                  \
    LOOP size_t name##_alone(type copy, bool hashed, const request *r) {               \
        copy.hashed = hashed;                                                          \
        return r->access == BB_SUBJECT_BATCH && copy.array.size >= PREFETCH_FROM_BYTES \
                   ? each_batch((void *const[]){&copy}, r, name##_batch)               \
                   : each_local(&copy, r, name##_one);                                 \
    }                                                                                  \
    static size_t name(void *const *filters, const request *r) {                       \
        const type *first = filters[0];                                                \
        return r->filter_of    ? each_integer(filters, r, name##_one)                  \
               : first->hashed ? name##_alone(*first, true, r)                         \
                               : name##_alone(*first, false, r);                       \
    }

#endif
