/* libbloom: a classic filter that derives its size and k from a key count and a rate. */
#include "subjects/loops.h"

#include <bloom.h>
#include <math.h>
#include <stdlib.h>

typedef struct {
    struct bloom filter;
    unsigned char *own_bits;
} handle;

/* Asks for the rate at which it takes the point's size. */
static bool start(struct bloom *filter, const point *one) {
    double bits_per_key = 8 * (double)one->size_bytes / (double)one->capacity;
    return one->size_bytes < INT32_MAX / 8 && one->capacity < INT32_MAX &&
           bloom_init(filter, (int)one->capacity, exp(-bits_per_key * M_LN2 * M_LN2)) == 0;
}

static const char *plan(point *one, double *fpr_model) {
    struct bloom filter;
    if (!start(&filter, one)) {
        return "it takes from 1,000 keys up to 256 MiB";
    }
    one->k = (uint64_t)filter.hashes;
    *fpr_model = bb_predict_fpr(BB_LAYOUT_CLASSIC, (unsigned)one->k, one->size_bytes / 8 * 8,
                                point_members(one));
    bloom_free(&filter);
    return NULL;
}

/* It has no allocator hook, so its array is swapped for one with everyone else's pages. */
static void *attach(bb_filter *storage, const point *one) {
    handle *h = allocate(1, sizeof *h);
    if (!start(&h->filter, one)) {
        free(h);
        return NULL;
    }
    h->own_bits = h->filter.bf;
    h->filter.bf = bits_of(storage);
    return h;
}

static void detach(void *attached) {
    handle *h = attached;
    h->filter.bf = h->own_bits;
    bloom_free(&h->filter);
    free(h);
}

LOOP bool check(void *filter, bb_bytes key) {
    return bloom_check(filter, key.data, (int)key.len) == 1;
}

LOOP bool add(void *filter, bb_bytes key) {
    return bloom_add(filter, key.data, (int)key.len) == 0;
}

BYTES_ACTION(lookup, check)
BYTES_ACTION(insert, add)

const subject libbloom_subjects[] = {
    {"libbloom", "system", plan, attach, detach, {lookup, insert}, .rough_ns = 25}, {0}};
