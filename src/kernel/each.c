/* One key in many filters. */
#include "filter.h"

/* More misses than a core keeps in flight, and whole bytes of the bitmap. */
enum { FILTERS_AT_ONCE = 32 };

static bool hashes_strings_alike(const bb_filter *a, const bb_filter *b) {
    return a->seed == b->seed && a->hash->bytes == b->hash->bytes;
}

size_t bb_may_contain_each(const bb_filter *const *filters, size_t count, uint64_t hash,
                           uint8_t *bitmap) {
    size_t ones = 0;
    unsigned byte = 0;
    for (size_t first = 0; first < count; first += FILTERS_AT_ONCE) {
        const size_t end = bb_min(count, first + FILTERS_AT_ONCE);
        /* The filters' own fields are as cold as their bits. */
        for (size_t i = first; i < end; i++) {
            __builtin_prefetch(filters[i]);
            __builtin_prefetch(&filters[i]->of_hash.prefetch);
        }
        for (size_t i = first; i < end; i++) {
            filters[i]->of_hash.prefetch(filters[i], hash);
        }
        for (size_t i = first; i < end; i++) {
            unsigned answer = !hashes_strings_alike(filters[i], filters[0]) ||
                              filters[i]->of_hash.test(filters[i], hash);
            byte = (i % 8 ? byte : 0) | answer << i % 8;
            bitmap[i / 8] = (uint8_t)byte;
            ones += answer;
        }
    }
    return ones;
}
