/* The one shape of everything that is measured: the library's layouts, peers and baselines.
 *
 * Every subject's bits live in the array of a bb_filter, so that all get the same pages and
 * alignment, and are cleared and merged the same way. */
#ifndef BENCH_SUBJECT_H
#define BENCH_SUBJECT_H

#include "records/record.h"

typedef struct {
    bb_keys keys;              /* integers, hashes or bb_bytes */
    const uint32_t *filter_of; /* for one key a call: each key's filter, or NULL for the first */
    int access;
    size_t batch;    /* keys a call */
    uint8_t *bitmap; /* scratch for one call's answers */
    unsigned shard, shards;
} request;

typedef enum { ACTION_LOOKUP, ACTION_INSERT, ACTION_INSERT_NEW, ACTIONS } action;

/* Returns how many keys were present, or for ACTION_INSERT_NEW, new. */
typedef size_t (*subject_action)(void *const *filters, const request *);

/* What a subject's bits may overrun the size by, through its own rounding. */
enum { SUBJECT_SLACK_BYTES = 128 };

typedef struct subject {
    const char *name;
    const char *build; /* the "backend" of a peer */
    /* Settles one filter's k, where it is 0, and expected rate. Returns NULL, or why the subject
     * cannot be measured there. */
    const char *(*plan)(point *one, double *fpr_model);
    /* Makes the handle over an empty filter. NULL if the handle is the bb_filter itself. */
    void *(*attach)(bb_filter *storage, const point *one);
    void (*detach)(void *handle);
    subject_action run[ACTIONS];
    bool integers_only;       /* strings are hashed for it with XXH3, in batches */
    bool is_no_filter;        /* its answers mean nothing */
    double rough_ns;          /* a key, in cache; only for estimates of a run's length */
    bb_layout storage_layout; /* for a subject that is a layout under another name */
} subject;

/* The subjects of that name, one for each build; NULL past the last. */
const subject *find_subject(const char *name, size_t index);

/* Every name, present in this build or not; NULL past the last. */
const char *subject_name(size_t index);

/* For a peer that this build lacks, how to get it; otherwise NULL. */
const char *how_to_get(const char *name);

/* Fills in p's backend, k and capacity. Returns NULL, or why the subject cannot be measured. */
const char *plan_subject(const subject *s, point *p, double *fpr_model);

/* The subject that a planned point names. */
const subject *subject_of(const point *p);

/* The point as each one of its many filters sees it. */
point one_filter_of(const point *p);

size_t run_subject(const subject *s, action what, void *const *filters, const request *r);

static inline uint8_t *bits_of(bb_filter *storage) {
    return (uint8_t *)bb_data(storage);
}

static inline bb_keys keys_slice(bb_keys keys, size_t first, size_t count) {
    size_t item = keys.type == BB_KEYS_BYTES ? sizeof(bb_bytes) : sizeof(uint64_t);
    keys.items = (const char *)keys.items + first * item;
    keys.count = count;
    return keys;
}

#endif
