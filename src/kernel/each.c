/* One key in many filters. */
#include "filter.h"

/* More misses than a core keeps in flight, and whole bytes of the bitmap. */
enum { FILTERS_AT_ONCE = 32 };

static bool hashes_strings_alike(const bb_filter *a, const bb_filter *b) {
    return a->seed == b->seed && a->hash->bytes == b->hash->bytes;
}

BB_INLINE size_t ask_each(const bb_filter *const *filters, size_t count, uint64_t key, bool is_hash,
                          uint8_t *bitmap) {
#define KERNELS(i) (is_hash ? &filters[i]->of_hash : &filters[i]->of_integer)
    size_t ones = 0;
    unsigned byte = 0;
    for (size_t first = 0; first < count; first += FILTERS_AT_ONCE) {
        const size_t end = bb_min(count, first + FILTERS_AT_ONCE);
        /* The filters' own fields are as cold as their bits. */
        for (size_t i = first; i < end; i++) {
            __builtin_prefetch(filters[i]);
            __builtin_prefetch(&KERNELS(i)->prefetch);
        }
        for (size_t i = first; i < end; i++) {
            KERNELS(i)->prefetch(filters[i], key);
        }
        for (size_t i = first; i < end; i++) {
            unsigned answer = (is_hash && !hashes_strings_alike(filters[i], filters[0])) ||
                              KERNELS(i)->test(filters[i], key);
            byte = (i % 8 ? byte : 0) | answer << i % 8;
            bitmap[i / 8] = (uint8_t)byte;
            ones += answer;
        }
    }
    return ones;
}

size_t bb_may_contain_each(const bb_filter *const *filters, size_t count, uint64_t hash,
                           uint8_t *bitmap) {
    return ask_each(filters, count, hash, true, bitmap);
}

size_t bb_may_contain_each_u64(const bb_filter *const *filters, size_t count, uint64_t key,
                               uint8_t *bitmap) {
    return ask_each(filters, count, key, false, bitmap);
}
