/* The timed loops, the same for every subject. They inline into an adapter together with the
 * function that they are given, as a user's own loop would. C and C++. */
#ifndef BENCH_LOOPS_H
#define BENCH_LOOPS_H

#include <blockbloom_subject.h>

#ifdef NO_FORCED_INLINING
#define LOOP static inline __attribute__((unused))
#else
#define LOOP static inline __attribute__((always_inline, unused))
#endif

typedef bb_subject_request request;

/* At most `most` keys, from the one at `first`. */
LOOP bb_keys keys_slice(bb_keys keys, size_t first, size_t most) {
    size_t item = keys.type == BB_KEYS_BYTES ? sizeof(bb_bytes) : sizeof(uint64_t);
    keys.items = (const char *)keys.items + first * item;
    keys.count = keys.count - first < most ? keys.count - first : most;
    return keys;
}

/* Zero, though the compiler cannot know: `answer & zero` makes the next key wait for an answer. */
LOOP size_t hidden_zero(void) {
    size_t zero = 0;
    __asm__("" : "+r"(zero));
    return zero;
}

/* The body of a loop of one key a call. `key_at(i, wait)` gives key i, once `wait` is known to be
 * 0, and `call(filter, key)` gives what is counted. */
#define EACH_KEY(key_type, key_at, call)                                  \
    const size_t count = r->keys.count, zero = hidden_zero();             \
    const uint32_t *filter_of = r->filter_of;                             \
    void *filter = filters[0];                                            \
    size_t total = 0;                                                     \
    if (r->access == BB_SUBJECT_DEPENDENT && filter_of) {                 \
        for (size_t i = 0; i < count; i++) {                              \
            void *const *first = filters + filter_of[i + (total & zero)]; \
            const key_type key = key_at(i, total & zero);                 \
            size_t any = 0;                                               \
            for (size_t j = 0; j < r->fan_out; j++) {                     \
                any |= call(first[j], key);                               \
            }                                                             \
            total += any;                                                 \
        }                                                                 \
    } else if (r->access == BB_SUBJECT_DEPENDENT) {                       \
        for (size_t i = 0; i < count; i++) {                              \
            total += call(filter, key_at(i, total & zero));               \
        }                                                                 \
    } else if (filter_of) {                                               \
        for (size_t i = 0; i < count; i++) {                              \
            total += call(filters[filter_of[i]], key_at(i, 0));           \
        }                                                                 \
    } else {                                                              \
        for (size_t i = 0; i < count; i++) {                              \
            total += call(filter, key_at(i, 0));                          \
        }                                                                 \
    }                                                                     \
    return total

#define WORD_AT(i, wait) (words[i] ^ (wait))
#define STRING_AT(i, wait) strings[(i) + (wait)]

LOOP size_t each_integer(void *const *filters, const request *r, bool (*call)(void *, uint64_t)) {
    const uint64_t *words = (const uint64_t *)r->keys.items;
    EACH_KEY(uint64_t, WORD_AT, call);
}

/* For a filter in a local variable, whose address the compiler then sees go nowhere. */
LOOP size_t each_local(void *filter, const request *r, bool (*call)(void *, uint64_t)) {
    const uint64_t *words = (const uint64_t *)r->keys.items;
    const size_t count = r->keys.count, zero = hidden_zero();
    size_t total = 0;
    if (r->access == BB_SUBJECT_DEPENDENT) {
        for (size_t i = 0; i < count; i++) {
            total += call(filter, WORD_AT(i, total & zero));
        }
    } else {
        for (size_t i = 0; i < count; i++) {
            total += call(filter, WORD_AT(i, 0));
        }
    }
    return total;
}

/* Plain inserts give no answer to wait for, which spares two copies of the call. */
LOOP size_t each_insert(void *const *filters, const request *r, bool (*call)(void *, uint64_t)) {
    request independent = *r;
    independent.access = BB_SUBJECT_SINGLE;
    return each_integer(filters, &independent, call);
}

LOOP size_t each_string(void *const *filters, const request *r, bool (*call)(void *, bb_bytes)) {
    const bb_bytes *strings = (const bb_bytes *)r->keys.items;
    EACH_KEY(bb_bytes, STRING_AT, call);
}

LOOP size_t each_batch_of(bb_keys keys, void *filter, const request *r,
                          size_t (*call)(void *, bb_keys, const request *)) {
    const size_t batch = r->batch;
    size_t total = 0;
    for (size_t first = 0; first < keys.count; first += batch) {
        total += call(filter, keys_slice(keys, first, batch), r);
    }
    return total;
}

LOOP size_t each_batch(void *const *filters, const request *r,
                       size_t (*call)(void *, bb_keys, const request *)) {
    return each_batch_of(r->keys, filters[0], r, call);
}

/* Defines a loop for a subject that takes byte strings alone, one a call. An integer is its eight
 * bytes. */
#define BYTES_LOOP(name, call)                                                           \
    LOOP bool name##_integer(void *filter, uint64_t key) {                               \
        return call(filter, (bb_bytes){&key, sizeof key});                               \
    }                                                                                    \
    static size_t name(void *const *filters, const request *r) {                         \
        return r->keys.type == BB_KEYS_BYTES ? each_string(filters, r, call)             \
                                             : each_integer(filters, r, name##_integer); \
    }

#endif
