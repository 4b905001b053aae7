/* libbloom: a classic filter that derives its size and k from a key count and a rate. It has no
 * allocator hook, so its pages are whatever calloc gives. */
#include "subjects/build.h"
#include "subjects/loops.h"

#include <bloom.h>
#include <glib.h>
#include <math.h>

/* Asks for the rate at which it takes the spec's size. */
static bool start(struct bloom *filter, const bb_subject_spec *spec) {
    double bits_per_key = 8 * (double)spec->size_bytes / (double)spec->capacity;
    return spec->size_bytes < INT32_MAX / 8 && spec->capacity < INT32_MAX &&
           bloom_init(filter, (int)spec->capacity, exp(-bits_per_key * M_LN2 * M_LN2)) == 0;
}

static const char *plan(bb_subject_spec *spec) {
    struct bloom filter;
    if (!start(&filter, spec)) {
        return "it takes from 1,000 keys up to 256 MiB";
    }
    unsigned asked = spec->k;
    spec->k = (unsigned)filter.hashes;
    spec->fpr = bb_predict_fpr(BB_LAYOUT_CLASSIC, spec->k, spec->size_bytes / 8 * 8, spec->keys);
    bloom_free(&filter);
    return asked && asked != spec->k ? "it fixes its own k" : nullptr;
}

static void reset(void *filter) {
    bloom_reset(filter);
}

static void *create(const bb_subject_spec *spec) {
    struct bloom filter;
    if (!start(&filter, spec)) {
        return nullptr;
    }
    reset(&filter); /* touches every page */
    return g_memdup2(&filter, sizeof filter);
}

static void destroy(void *filter) {
    bloom_free(filter);
    g_free(filter);
}

static uint64_t bytes_used(const void *filter) {
    return (uint64_t)((const struct bloom *)filter)->bytes;
}

LOOP bool check(void *filter, bb_bytes key) {
    return bloom_check(filter, key.data, (int)key.len) == 1;
}

LOOP bool add(void *filter, bb_bytes key) {
    return bloom_add(filter, key.data, (int)key.len) < 0;
}

BYTES_LOOP(lookup, check)
BYTES_LOOP(insert, add)

static const bb_subject subjects[] = {{"libbloom", BB_SUBJECT_MIXES | BB_SUBJECT_STRINGS, plan,
                                       create, destroy, reset, .bytes_used = bytes_used,
                                       .lookup_loop = lookup, .insert_loop = insert}};
EXPORT_SUBJECTS(subjects);
