/* The library's own layouts, through the public header like any user. */
#include "library.h"
#include "loops.h"
#include "records/record.h"

bb_options layout_options(bb_layout layout, const bb_subject_spec *spec) {
    return (bb_options){.capacity = spec->capacity,
                        .size_bytes = spec->size_bytes,
                        .layout = layout,
                        .k = spec->k,
                        .seed = layout == BB_LAYOUT_PARQUET ? 0 : spec->seed,
                        .concurrent = spec->concurrent,
                        .small_pages = spec->small_pages,
                        .backend = spec->backend};
}

/* Only a call tells, so it is made on a filter of one line. */
static bb_status try_shards(bb_options options) {
    options.size_bytes = 64;
    bb_filter *small;
    bb_status status = bb_create(&options, &small);
    status = status == BB_OK ? bb_insert_shard(small, bb_keys_u64(nullptr, 0), 0, 2) : status;
    bb_destroy(small);
    return status;
}

const char *plan_layout(bb_layout layout, bb_subject_spec *spec) {
    bb_options options = layout_options(layout, spec);
    bb_plan chosen;
    bb_status status = bb_plan_filter(&options, &chosen);
    status = status == BB_OK && spec->sharded ? try_shards(options) : status;
    if (status != BB_OK) {
        return bb_status_message(status);
    }
    spec->k = chosen.k;
    spec->size_bytes = chosen.size_bytes;
    spec->fpr = bb_predict_fpr(layout, chosen.k, chosen.size_bytes, spec->keys);
    return nullptr;
}

bb_filter *create_layout(bb_layout layout, const bb_subject_spec *spec) {
    bb_options options = layout_options(layout, spec);
    bb_filter *filter;
    if (bb_create(&options, &filter) == BB_OK) {
        bb_clear(filter); /* touches every page */
    }
    return filter;
}

static const char *plan(bb_subject_spec *spec) {
    return plan_layout(find_layout(spec->name), spec);
}

static void *create(const bb_subject_spec *spec) {
    return create_layout(find_layout(spec->name), spec);
}

static void destroy(void *filter) {
    bb_destroy(filter);
}

static void reset(void *filter) {
    bb_clear(filter);
}

/* No other thread uses the filter meanwhile, and an atomic merge would take far longer. */
static void merge(void *filter, const void *source) {
    bool concurrent = bb_options_of(filter).concurrent;
    bb_set_concurrent(filter, false);
    bb_merge(filter, source);
    bb_set_concurrent(filter, concurrent);
}

static uint64_t bytes_used(const void *filter) {
    return bb_size_bytes(filter);
}

static const void *data(const void *filter) {
    return bb_data(filter);
}

LOOP bool lookup_integer(void *filter, uint64_t key) {
    return bb_may_contain_u64(filter, key);
}

LOOP bool lookup_hash(void *filter, uint64_t hash) {
    return bb_may_contain_hash(filter, hash);
}

LOOP bool lookup_string(void *filter, bb_bytes key) {
    return bb_may_contain(filter, key.data, key.len);
}

LOOP size_t lookup_batch(void *filter, bb_keys keys, const request *r) {
    return bb_may_contain_batch(filter, keys, r->bitmap);
}

LOOP bool insert_integer(void *filter, uint64_t key) {
    bb_insert_u64(filter, key);
    return false;
}

LOOP bool insert_hash(void *filter, uint64_t hash) {
    bb_insert_hash(filter, hash);
    return false;
}

LOOP bool insert_string(void *filter, bb_bytes key) {
    bb_insert(filter, key.data, key.len);
    return false;
}

LOOP size_t insert_batch(void *filter, bb_keys keys, const request *) {
    bb_insert_batch(filter, keys);
    return 0;
}

LOOP size_t shard_batch(void *filter, bb_keys keys, const request *r) {
    bb_insert_shard(filter, keys, r->shard, r->shards);
    return 0;
}

LOOP bool insert_new_integer(void *filter, uint64_t key) {
    bool was_new = false;
    bb_insert_new_u64(filter, key, &was_new);
    return was_new;
}

LOOP bool insert_new_hash(void *filter, uint64_t hash) {
    bool was_new = false;
    bb_insert_new_hash(filter, hash, &was_new);
    return was_new;
}

LOOP bool insert_new_string(void *filter, bb_bytes key) {
    bool was_new = false;
    bb_insert_new(filter, key.data, key.len, &was_new);
    return was_new;
}

LOOP size_t insert_new_batch(void *filter, bb_keys keys, const request *r) {
    size_t count = 0;
    bb_insert_new_batch(filter, keys, r->bitmap, &count);
    return count;
}

/* Integers get a batch loop whose type of key is a constant, as it is in a user's own loop. */
#define ALL_FORMS(name)                                                                     \
    static size_t name(void *const *filters, const request *r) {                            \
        if (r->access == BB_SUBJECT_BATCH) {                                                \
            const bb_keys integers = bb_keys_u64(r->keys.items, r->keys.count);             \
            return r->keys.type == BB_KEYS_U64                                              \
                       ? each_batch_of(integers, filters[0], r, name##_batch)               \
                       : each_batch(filters, r, name##_batch);                              \
        }                                                                                   \
        return r->keys.type == BB_KEYS_BYTES    ? each_string(filters, r, name##_string)    \
               : r->keys.type == BB_KEYS_HASHES ? each_integer(filters, r, name##_hash)     \
                                                : each_integer(filters, r, name##_integer); \
    }

ALL_FORMS(lookup)
ALL_FORMS(insert)
ALL_FORMS(insert_new)

/* ---- One key in many filters, which hashes a string only once ---- */

#define HASH_OF_STRING_AT(i, wait) bb_hash(filter, STRING_AT(i, wait).data, STRING_AT(i, wait).len)

static size_t lookup_fanned_out(void *const *filters, const request *r) {
    if (r->fan_out == 1 || r->keys.type != BB_KEYS_BYTES) {
        return lookup(filters, r);
    }
    const bb_bytes *strings = r->keys.items;
    EACH_KEY(uint64_t, HASH_OF_STRING_AT, lookup_hash);
}

static size_t lookup_each(void *const *filters, const request *r) {
    const uint64_t *words = r->keys.items;
    const bb_bytes *strings = r->keys.items;
    const bb_filter *filter = filters[0];
    const size_t zero = hidden_zero();
    uint8_t answers[MAX_FAN_OUT / 8];
    size_t total = 0;
    for (size_t i = 0; i < r->keys.count; i++) {
        size_t next = i + (total & zero);
        const bb_filter *const *first = (const bb_filter *const *)filters + r->filter_of[next];
        uint64_t word = r->keys.type == BB_KEYS_BYTES ? HASH_OF_STRING_AT(next, 0) : words[next];
        total += (r->keys.type == BB_KEYS_U64 ? bb_may_contain_each_u64 : bb_may_contain_each)(
                     first, r->fan_out, word, answers) > 0;
    }
    return total;
}

static size_t insert_shard(void *const *filters, const request *r) {
    return each_batch(filters, r, shard_batch);
}

const bb_subject library_subject = {
    .flags = BB_SUBJECT_MIXES | BB_SUBJECT_STRINGS | BB_SUBJECT_CONCURRENT,
    .plan = plan,
    .create = create,
    .destroy = destroy,
    .reset = reset,
    .merge = merge,
    .bytes_used = bytes_used,
    .data = data,
    .lookup_loop = lookup_fanned_out,
    .insert_loop = insert,
    .insert_new_loop = insert_new,
    .shard_loop = insert_shard,
    .each_loop = lookup_each,
};
