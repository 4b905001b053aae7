#include "supply.h"
#include "base/random.h"
#include "mix.h"

#include <string.h>

// NOLINTBEGIN(readability-redundant-casting): gcc warns when two enums are compared
static_assert((int)ACCESS_BATCH == BB_SUBJECT_BATCH && (int)ACCESS_SINGLE == BB_SUBJECT_SINGLE &&
                  (int)ACCESS_DEPENDENT == BB_SUBJECT_DEPENDENT,
              "a point's access goes into a request as it is");
// NOLINTEND(readability-redundant-casting)

enum { MOST_HASHED_AHEAD = 2048 };

LOOP uint64_t hash_string(bb_bytes key) {
    return XXH3_64bits(key.data, key.len);
}

static bool needs_hashing(const bb_subject *calls, bb_key_type type) {
    return type == BB_KEYS_BYTES ? !(calls->flags & BB_SUBJECT_STRINGS)
                                 : type == BB_KEYS_U64 && !(calls->flags & BB_SUBJECT_MIXES);
}

static bb_key_type key_type_of(const point *p) {
    return has_string_keys(p)       ? BB_KEYS_BYTES
           : p->keys == KEYS_HASHES ? BB_KEYS_HASHES
                                    : BB_KEYS_U64;
}

bool builds_from_strings(const bb_subject *calls, bb_key_type type) {
    return calls->build && calls->insert_loop && type == BB_KEYS_BYTES &&
           !needs_hashing(calls, type);
}

bool is_given_hashes(const bb_subject *calls, const point *p) {
    return p->keys == KEYS_HASHES || needs_hashing(calls, key_type_of(p));
}

[[gnu::flatten]] void words_for(const bb_subject *calls, bb_keys keys, uint64_t *words) {
    if (keys.type == BB_KEYS_BYTES) {
        for (size_t i = 0; i < keys.count; i++) {
            words[i] = hash_string(((const bb_bytes *)keys.items)[i]);
        }
    } else if (needs_hashing(calls, keys.type)) {
        for (size_t i = 0; i < keys.count; i++) {
            words[i] = mix_integer(((const uint64_t *)keys.items)[i]);
        }
    } else {
        memcpy(words, keys.items, keys.count * sizeof *words);
    }
}

/* ---- Loops around one-key calls ---- */

#define HASHED_WORD_AT(i, wait) mix_integer(WORD_AT(i, wait))
#define HASHED_STRING_AT(i, wait) hash_string(STRING_AT(i, wait))

/* `counted` is what the loop counts of `call`, which is the subject's member of that name. */
#define CALLING_LOOP(call, counted)                                                                \
    [[gnu::flatten]] static size_t loop_over_##call(const bb_subject *calls, void *const *filters, \
                                                    const request *r) {                            \
        typeof(calls->call) call = calls->call;                                                    \
        const uint64_t *words = r->keys.items;                                                     \
        const bb_bytes *strings = r->keys.items;                                                   \
        if (r->keys.type == BB_KEYS_BYTES) {                                                       \
            EACH_KEY(uint64_t, HASHED_STRING_AT, counted);                                         \
        }                                                                                          \
        if (needs_hashing(calls, r->keys.type)) {                                                  \
            EACH_KEY(uint64_t, HASHED_WORD_AT, counted);                                           \
        }                                                                                          \
        EACH_KEY(uint64_t, WORD_AT, counted);                                                      \
    }

CALLING_LOOP(may_contain, may_contain)
CALLING_LOOP(insert, !insert)

/* ---- Choosing a way ---- */

static bb_subject_loop own_loop(const bb_subject *calls, action what, bool each, bool sharded) {
    return what == ACTION_LOOKUP       ? (each ? calls->each_loop : calls->lookup_loop)
           : what == ACTION_INSERT_NEW ? calls->insert_new_loop
           : sharded                   ? calls->shard_loop
                                       : calls->insert_loop;
}

static bool has_batch_call(const bb_subject *calls, action what) {
    return what == ACTION_LOOKUP ? calls->may_contain_batch != nullptr
                                 : what == ACTION_INSERT && calls->insert_batch;
}

static bool has_one_key_call(const bb_subject *calls, action what) {
    return what == ACTION_LOOKUP ? calls->may_contain != nullptr
                                 : what == ACTION_INSERT && calls->insert;
}

/* For keys that the subject takes as they are, by its loop or else its batch call. */
static size_t hand_over(const bb_subject *calls, action what, bb_subject_loop loop,
                        void *const *filters, const request *r) {
    if (loop) {
        return loop(filters, r);
    }
    size_t total = 0;
    for (size_t first = 0; first < r->keys.count; first += r->batch) {
        bb_keys keys = keys_slice(r->keys, first, r->batch);
        total += what == ACTION_LOOKUP
                     ? calls->may_contain_batch(filters[0], keys.items, keys.count, r->bitmap)
                     : calls->insert_batch(filters[0], keys.items, keys.count);
    }
    return total;
}

static size_t hash_and_hand_over(const bb_subject *calls, action what, bb_subject_loop loop,
                                 void *const *filters, const request *r) {
    uint64_t hashes[MOST_HASHED_AHEAD];
    size_t step =
        r->batch < MOST_HASHED_AHEAD ? MOST_HASHED_AHEAD / r->batch * r->batch : MOST_HASHED_AHEAD;
    size_t total = 0;
    for (size_t first = 0; first < r->keys.count; first += step) {
        bb_keys keys = keys_slice(r->keys, first, step);
        words_for(calls, keys, hashes);
        request hashed = *r;
        hashed.keys = bb_keys_hashes(hashes, keys.count);
        hashed.filter_of = r->filter_of ? r->filter_of + first : nullptr;
        total += hand_over(calls, what, loop, filters, &hashed);
    }
    return total;
}

static size_t build(const bb_subject *calls, void *filter, bb_keys keys) {
    g_autofree uint64_t *hashes = nullptr;
    if (needs_hashing(calls, keys.type)) {
        hashes = g_try_new(uint64_t, keys.count);
        if (!hashes) {
            return keys.count;
        }
        words_for(calls, keys, hashes);
    }
    return calls->build(filter, hashes ? hashes : keys.items, keys.count) ? 0 : keys.count;
}

size_t run_subject(const subject *s, action what, void *const *filters, const request *asked) {
    const bb_subject *calls = &s->calls;
    if (what == ACTION_INSERT && calls->build && !builds_from_strings(calls, asked->keys.type)) {
        return build(calls, filters[0], asked->keys);
    }
    request r = *asked;
    r.fan_out = larger(1, r.fan_out);
    r.access = asked->access == ACCESS_EACH ? ACCESS_DEPENDENT : asked->access;
    bb_subject_loop loop = own_loop(calls, what, asked->access == ACCESS_EACH, r.shards > 0);
    bool batched = r.access == ACCESS_BATCH, hashing = needs_hashing(calls, r.keys.type);
    if (loop && !hashing) {
        return loop(filters, &r);
    }
    /* Hashing ahead would flatter single calls, so they take that way only when not timed. */
    if ((batched && (loop || has_batch_call(calls, what))) || !has_one_key_call(calls, what)) {
        return (hashing ? hash_and_hand_over : hand_over)(calls, what, loop, filters, &r);
    }
    return (what == ACTION_LOOKUP ? loop_over_may_contain : loop_over_insert)(calls, filters, &r);
}

static action timed_action(const point *p) {
    return looks_up(p) ? ACTION_LOOKUP : p->op == OP_INSERT_NEW ? ACTION_INSERT_NEW : ACTION_INSERT;
}

const char *obstacle_to_supplying(const bb_subject *calls, const point *p) {
    bool hashing = needs_hashing(calls, key_type_of(p));
    if (p->access == ACCESS_EACH && (!calls->each_loop || hashing)) {
        return "it has no call for many filters; 'dependent' access makes one call for each";
    }
    if (hashing && p->access != ACCESS_BATCH && !has_one_key_call(calls, timed_action(p))) {
        return has_string_keys(p) ? "it takes strings only in batches"
                                  : "it takes integers only in batches";
    }
    return nullptr;
}

const char *what_is_supplied(const bb_subject *calls, const point *p) {
    action what = timed_action(p);
    bool own_loops = own_loop(calls, what, false, false) || (what == ACTION_INSERT && calls->build);
    const struct {
        bool applies;
        const char *words;
    } parts[] = {
        {needs_hashing(calls, key_type_of(p)), has_string_keys(p) ? "strings" : "hashes"},
        {!own_loops && p->access == ACCESS_BATCH && !has_batch_call(calls, what), "batches"},
        {!own_loops && p->threads > 1, "threads"},
        {!own_loops && p->filters > 1, "many filters"},
    };
    g_autoptr(GString) list = g_string_new("");
    for (size_t i = 0; i < COUNT_OF(parts); i++) {
        if (parts[i].applies) {
            g_string_append_printf(list, "%s%s", list->len ? ", " : "", parts[i].words);
        }
    }
    return g_intern_string(list->str);
}
