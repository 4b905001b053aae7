/* The library's own layouts, through the public header like any user. */
#include "loops.h"

const char *plan_layout(bb_layout layout, point *one, double *fpr_model) {
    bb_options options = {.capacity = one->capacity,
                          .size_bytes = one->size_bytes,
                          .layout = layout,
                          .k = (unsigned)one->k};
    bb_plan chosen;
    bb_status status = bb_plan_filter(&options, &chosen);
    if (status != BB_OK) {
        return bb_status_message(status);
    }
    one->k = chosen.k;
    *fpr_model = bb_predict_fpr(chosen.layout, chosen.k, chosen.size_bytes, point_members(one));
    return NULL;
}

static const char *plan(point *one, double *fpr_model) {
    return plan_layout(find_layout(one->layout), one, fpr_model);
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

LOOP size_t insert_batch(void *filter, bb_keys keys, const request *r) {
    if (r->shards) {
        bb_insert_shard(filter, keys, r->shard, r->shards);
    } else {
        bb_insert_batch(filter, keys);
    }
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

#define ACTION(name)                                                                        \
    static size_t name(void *const *filters, const request *r) {                            \
        return r->access == ACCESS_BATCH        ? each_batch(filters, r, name##_batch)      \
               : r->keys.type == BB_KEYS_BYTES  ? each_string(filters, r, name##_string)    \
               : r->keys.type == BB_KEYS_HASHES ? each_integer(filters, r, name##_hash)     \
                                                : each_integer(filters, r, name##_integer); \
    }

ACTION(lookup)
ACTION(insert)
ACTION(insert_new)

const subject library_subject = {
    .name = "blockbloom", .plan = plan, .run = {lookup, insert, insert_new}, .rough_ns = 1.5};
