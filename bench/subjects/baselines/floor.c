/* The machine's limit: one touch of a random cache line a key, found in as few instructions as can
 * be, and nothing else. It gives no answers, so its ways of finding a line need not agree. */
#include "base/support.h"
#include "subjects/bare_array.h"
#include "subjects/build.h"
#include "subjects/prefetch.h"

#ifdef __AVX2__
#include <immintrin.h>
#endif

enum { GROUP = 8, RING = 16 }; /* keys, and groups between finding their lines and touching them */

static const char *plan(bb_subject_spec *spec) {
    spec->k = 1;
    return spec->size_bytes < 64 || spec->size_bytes / 64 > UINT32_MAX
               ? "it takes 64 bytes to 256 GiB"
               : nullptr;
}

/* One multiply scatters sequential keys too. */
LOOP uint64_t offset_of(uint64_t key, uint64_t size) {
    return scale_to(key * 0x9e3779b97f4a7c15, size / 64) * 64;
}

#ifdef __AVX2__
#ifdef __AVX512F__
typedef uint64_t lanes __attribute__((vector_size(64), aligned(8), may_alias));
#define MULTIPLY_LOW_HALVES(a, b) (lanes) _mm512_mul_epu32((__m512i)(a), (__m512i)(b))
#else
typedef uint64_t lanes __attribute__((vector_size(32), aligned(8), may_alias));
#define MULTIPLY_LOW_HALVES(a, b) (lanes) _mm256_mul_epu32((__m256i)(a), (__m256i)(b))
#endif

LOOP void find_lines(const uint64_t *keys, uint64_t size, uint64_t *offsets) {
    const lanes none = {0};
    for (size_t i = 0; i < GROUP * sizeof *keys / sizeof(lanes); i++) {
        lanes key = ((const lanes *)keys)[i];
        lanes scattered = MULTIPLY_LOW_HALVES(key ^ key >> 32, none + 0x9e3779b9);
        ((lanes *)offsets)[i] = MULTIPLY_LOW_HALVES(scattered, none + size / 64) >> 32 << 6;
    }
}
#else
LOOP void find_lines(const uint64_t *keys, uint64_t size, uint64_t *offsets) {
#pragma GCC unroll 8
    for (size_t i = 0; i < GROUP; i++) {
        offsets[i] = offset_of(keys[i], size);
    }
}
#endif

/* Returns the word that it read, which is 0 in a filter that is only read. */
LOOP uint64_t touch(uint8_t *bits, uint64_t offset, bool write) {
    uint64_t *word = (uint64_t *)(void *)(bits + offset);
    if (write) {
        *word |= 1;
        return 0;
    }
    return *word;
}

/* Volatile, or the compiler would pick the offsets out of vectors, or gather, and both are slower.
 */
LOOP uint64_t touch_group(uint8_t *bits, const volatile uint64_t *offsets, bool write) {
    uint64_t sums[2] = {0, 0};
#pragma GCC unroll 8
    for (size_t i = 0; i < GROUP; i++) {
        sums[i % 2] += touch(bits, offsets[i], write);
    }
    return sums[0] | sums[1];
}

LOOP void start_group(bare_array array, const uint64_t *keys, uint64_t *offsets, bool far) {
    find_lines(keys, array.size, offsets);
    prefetch_keys_after(keys);
    if (far) {
#pragma GCC unroll 8
        for (size_t i = 0; i < GROUP; i++) {
            __builtin_prefetch(array.bits + ((const volatile uint64_t *)offsets)[i]);
        }
    }
}

LOOP size_t touch_batch(bare_array array, bb_keys batch, bool write, bool far) {
    alignas(64) uint64_t ring[RING][GROUP];
    const uint64_t *keys = batch.items;
    size_t groups = batch.count / GROUP, in_flight = smaller(groups, RING);
    uint64_t total = 0;
    for (size_t g = 0; g < in_flight; g++) {
        start_group(array, keys + g * GROUP, ring[g], far);
    }
    for (size_t i = groups * GROUP; i < batch.count; i++) {
        total += touch(array.bits, offset_of(keys[i], array.size), write);
    }
    for (size_t g = in_flight; g < groups; g++) {
        total += touch_group(array.bits, ring[g % RING], write);
        start_group(array, keys + g * GROUP, ring[g % RING], far);
    }
    for (size_t g = groups - in_flight; g < groups; g++) {
        total += touch_group(array.bits, ring[g % RING], write);
    }
    return total;
}

#define TOUCHING_LOOP(name, write, each)                                              \
    LOOP bool name##_one(void *filter, uint64_t key) {                                \
        const bare_array *array = filter;                                             \
        return touch(array->bits, offset_of(key, array->size), write) & 1;            \
    }                                                                                 \
    LOOP size_t name##_near(void *filter, bb_keys keys, const request *) {            \
        return touch_batch(*(bare_array *)filter, keys, write, false);                \
    }                                                                                 \
    LOOP size_t name##_far(void *filter, bb_keys keys, const request *) {             \
        return touch_batch(*(bare_array *)filter, keys, write, true);                 \
    }                                                                                 \
    static size_t name(void *const *filters, const request *r) {                      \
        bare_array array = *(bare_array *)filters[0];                                 \
        void *const local[] = {&array};                                               \
        return r->filter_of ? each(filters, r, name##_one)                            \
               : r->access != BB_SUBJECT_BATCH || r->batch < GROUP                    \
                   ? each_local(&array, r, name##_one)                                \
               : array.size < PREFETCH_FROM_BYTES ? each_batch(local, r, name##_near) \
                                                  : each_batch(local, r, name##_far); \
    }

TOUCHING_LOOP(read_lines, false, each_integer)
TOUCHING_LOOP(write_lines, true, each_insert)

static const bb_subject subjects[] = {{"floor", BB_SUBJECT_MIXES, plan, BARE_ARRAY_LIFE,
                                       .lookup_loop = read_lines, .insert_loop = write_lines}};
EXPORT_SUBJECTS(subjects);
