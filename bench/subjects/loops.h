/* The timed loops, the same for every subject. They inline into an adapter together with the
 * function that they are given, as a user's own loop would. C and C++. */
#ifndef BENCH_LOOPS_H
#define BENCH_LOOPS_H

#include "peers.h"

#define LOOP static inline __attribute__((always_inline, unused))

/* Zero, though the compiler cannot know: `answer & zero` makes the next key wait for an answer. */
LOOP size_t hidden_zero(void) {
    size_t zero = 0;
    __asm__("" : "+r"(zero));
    return zero;
}

#define EACH_KEY(call, key_after)                                                      \
    const size_t count = r->keys.count, zero = hidden_zero();                          \
    const uint32_t *filter_of = r->filter_of;                                          \
    void *filter = filters[0];                                                         \
    size_t total = 0;                                                                  \
    if (r->access == ACCESS_DEPENDENT) {                                               \
        for (size_t i = 0; i < count; i++) {                                           \
            total += call(filter_of ? filters[filter_of[i + (total & zero)]] : filter, \
                          key_after(total & zero));                                    \
        }                                                                              \
    } else if (filter_of) {                                                            \
        for (size_t i = 0; i < count; i++) {                                           \
            total += call(filters[filter_of[i]], key_after(0));                        \
        }                                                                              \
    } else {                                                                           \
        for (size_t i = 0; i < count; i++) {                                           \
            total += call(filter, key_after(0));                                       \
        }                                                                              \
    }                                                                                  \
    return total

LOOP size_t each_integer(void *const *filters, const request *r, bool (*call)(void *, uint64_t)) {
    const uint64_t *keys = (const uint64_t *)r->keys.items;
#define INTEGER_AFTER(wait) (keys[i] ^ (wait))
    EACH_KEY(call, INTEGER_AFTER);
}

LOOP size_t each_string(void *const *filters, const request *r, bool (*call)(void *, bb_bytes)) {
    const bb_bytes *keys = (const bb_bytes *)r->keys.items;
#define STRING_AFTER(wait) keys[i + (wait)]
    EACH_KEY(call, STRING_AFTER);
}

LOOP size_t each_batch(void *const *filters, const request *r,
                       size_t (*call)(void *, bb_keys, const request *)) {
    size_t total = 0;
    for (size_t first = 0; first < r->keys.count; first += r->batch) {
        total += call(filters[0],
                      keys_slice(r->keys, first, smaller(r->batch, r->keys.count - first)), r);
    }
    return total;
}

/* Defines an action for a subject that takes byte strings alone, one a call. An integer is its
 * eight bytes. */
#define BYTES_ACTION(name, call)                                                         \
    LOOP bool name##_integer(void *filter, uint64_t key) {                               \
        return call(filter, (bb_bytes){&key, sizeof key});                               \
    }                                                                                    \
    static size_t name(void *const *filters, const request *r) {                         \
        return r->keys.type == BB_KEYS_BYTES ? each_string(filters, r, call)             \
                                             : each_integer(filters, r, name##_integer); \
    }

#endif
