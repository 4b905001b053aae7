/* The machine's limit: one touch of a random cache line a key, and nothing else. */
#include "base/support.h"
#include "subjects/bare_array.h"
#include "subjects/build.h"
#include "subjects/loops.h"

enum { AHEAD = 128 };

static const char *plan(bb_subject_spec *spec) {
    spec->k = 1;
    return spec->size_bytes < 64 ? "it needs a whole cache line" : NULL;
}

/* One multiply scatters sequential keys too. */
LOOP uint64_t *line_of(bare_array array, uint64_t key) {
    uint64_t line = scale_to(key * 0x9e3779b97f4a7c15, array.size / 64);
    return (uint64_t *)(void *)array.bits + 8 * line;
}

LOOP bool touch(uint64_t *line, bool write) {
    if (write) {
        *line = 1;
        return false;
    }
    return *line & 1;
}

LOOP size_t touch_batch(const bare_array *filter, bb_keys batch, bool write) {
    const bare_array array = *filter;
    const uint64_t *keys = batch.items;
    uint64_t *waiting[AHEAD];
    size_t total = 0, in_flight = 0;
    for (size_t first = 0; in_flight || first < batch.count; first += AHEAD) {
        size_t fresh = first < batch.count ? smaller(batch.count - first, AHEAD) : 0;
        size_t both = smaller(in_flight, fresh);
#pragma GCC unroll 8
        for (size_t i = 0; i < both; i++) {
            total += touch(waiting[i], write);
            __builtin_prefetch(waiting[i] = line_of(array, keys[first + i]));
        }
        for (size_t i = both; i < in_flight; i++) {
            total += touch(waiting[i], write);
        }
        for (size_t i = both; i < fresh; i++) {
            __builtin_prefetch(waiting[i] = line_of(array, keys[first + i]));
        }
        in_flight = fresh;
    }
    return total;
}

#define ACTION(name, write)                                                          \
    LOOP bool name##_one(void *filter, uint64_t key) {                               \
        return touch(line_of(*(bare_array *)filter, key), write);                    \
    }                                                                                \
    LOOP size_t name##_batch(void *filter, bb_keys keys, const request *r) {         \
        (void)r;                                                                     \
        return touch_batch(filter, keys, write);                                     \
    }                                                                                \
    static size_t name(void *const *filters, const request *r) {                     \
        return r->access == BB_SUBJECT_BATCH ? each_batch(filters, r, name##_batch)  \
                                             : each_integer(filters, r, name##_one); \
    }

ACTION(read_lines, false)
ACTION(write_lines, true)

static const bb_subject subjects[] = {{"floor", BB_SUBJECT_MIXES, plan, BARE_ARRAY_LIFE,
                                       .lookup_loop = read_lines, .insert_loop = write_lines}};
EXPORT_SUBJECTS(subjects);
