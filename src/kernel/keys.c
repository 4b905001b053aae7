/* Turns each form of key into the 64-bit word that the kernels take, and the one-key calls. */
#include "keys.h"
#include "xxh.h"

enum { STRINGS_AHEAD = 48, SORTED_AT_ONCE = 512, SAMPLED = 16, PATHS = 64 };

/* Flattened, or the call costs as much as hashing a short key. */
__attribute__((flatten)) static uint64_t hash_parquet(const void *data, size_t len) {
    return XXH64(data ? data : "", len, 0);
}

BB_INLINE uint64_t hash_bytes(bool parquet, uint64_t seed, const void *data, size_t len) {
    return parquet ? hash_parquet(data, len) : XXH3_64bits_withSeed(data, len, seed);
}

BB_INLINE bb_bytes arrow_string(const bb_keys *keys, size_t i) {
    const int32_t *narrow = keys->items;
    const int64_t *wide = keys->items;
    int64_t start = keys->type == BB_KEYS_ARROW ? narrow[i] : wide[i];
    int64_t end = keys->type == BB_KEYS_ARROW ? narrow[i + 1] : wide[i + 1];
    return (bb_bytes){(const char *)keys->arrow_data + start, (size_t)(end - start)};
}

/* Strings of one path take the same branches through the hash. */
BB_INLINE size_t path_of(bool parquet, size_t len) {
    return parquet ? len % 32 + (size_t)(len >= 32) * 32
                   : (size_t)(len > 3) + (len > 8) + (len > 16) + bb_min(len - 1, 256) / 32;
}

BB_INLINE bb_bytes string_at(bool arrow, const bb_keys *keys, size_t i) {
    return arrow ? arrow_string(keys, i) : ((const bb_bytes *)keys->items)[i];
}

/* Mixed lengths would cost a mispredicted branch a string, which is more than its hash. So the
 * strings are chained by path, and each chain is hashed in turn. */
BB_INLINE void hash_by_path(bool parquet, bool arrow, uint64_t seed, const bb_keys *keys,
                            size_t first, size_t count, uint64_t *restrict hashes) {
    uint16_t last[PATHS] = {0}, before[SORTED_AT_ONCE]; /* positions plus one */
    for (size_t i = 0; i < count; i++) {
        bb_bytes string = string_at(arrow, keys, first + i);
        __builtin_prefetch(string.data);
        size_t path = path_of(parquet, string.len);
        before[i] = last[path];
        last[path] = (uint16_t)(i + 1);
    }
    for (size_t path = 0; path < PATHS; path++) {
        for (size_t i = last[path]; i-- > 0; i = before[i]) {
            bb_bytes string = string_at(arrow, keys, first + i);
            hashes[i] = hash_bytes(parquet, seed, string.data, string.len);
        }
    }
}

BB_INLINE void hash_part(bool parquet, bool arrow, uint64_t seed, const bb_keys *keys, size_t first,
                         size_t count, uint64_t *restrict hashes) {
    uint64_t paths = 0;
    for (size_t i = 0; count >= PATHS && i < SAMPLED; i++) {
        paths |= UINT64_C(1) << path_of(parquet, string_at(arrow, keys, first + i).len);
    }
    if (paths & (paths - 1)) {
        hash_by_path(parquet, arrow, seed, keys, first, count, hashes);
        return;
    }
    for (size_t i = 0; i < count; i++) {
        /* They may lie anywhere, and being read once, need not push the filter out of cache. */
        if (!arrow && first + i + STRINGS_AHEAD < keys->count) {
            __builtin_prefetch(string_at(false, keys, first + i + STRINGS_AHEAD).data, 0, 0);
        }
        bb_bytes string = string_at(arrow, keys, first + i);
        hashes[i] = hash_bytes(parquet, seed, string.data, string.len);
    }
}

BB_INLINE void hash_each(bool parquet, uint64_t seed, const bb_keys *keys, size_t first,
                         size_t count, uint64_t *restrict hashes) {
    for (size_t done = 0; done < count; done += SORTED_AT_ONCE) {
        size_t part = bb_min(SORTED_AT_ONCE, count - done);
        if (keys->type == BB_KEYS_BYTES) {
            hash_part(parquet, false, seed, keys, first + done, part, hashes + done);
        } else {
            hash_part(parquet, true, seed, keys, first + done, part, hashes + done);
        }
    }
}

__attribute__((flatten)) void bb_hash_strings(const bb_filter *filter, const bb_keys *keys,
                                              size_t first, size_t count, uint64_t *hashes) {
    /* Arrow leaves the data out when every string is empty. */
    bb_keys strings = *keys;
    strings.arrow_data = keys->arrow_data ? keys->arrow_data : "";
    if (filter->spec->parquet_hash) {
        hash_each(true, 0, &strings, first, count, hashes);
    } else if (filter->seed == 0) { /* XXH3's constants fold */
        hash_each(false, 0, &strings, first, count, hashes);
    } else {
        hash_each(false, filter->seed, &strings, first, count, hashes);
    }
}

__attribute__((flatten, noinline)) static uint64_t hash_any(const bb_filter *filter,
                                                            const void *data, size_t len) {
    return hash_bytes(filter->spec->parquet_hash, filter->seed, data, len);
}

/* Beyond the caches, every instruction saved lets the core start a later key's miss sooner. Apart
 * from the long cases, the usual one needs no call and saves no registers. */
__attribute__((flatten)) uint64_t bb_hash(const bb_filter *filter, const void *data, size_t len) {
    bool usual = len <= 16 && !filter->spec->parquet_hash;
    return usual ? hash_bytes(false, filter->seed, data, len) : hash_any(filter, data, len);
}

bb_status bb_insert_u64(bb_filter *filter, uint64_t key) {
    return filter->one_key.integer.mark(filter, key);
}

bb_status bb_insert_hash(bb_filter *filter, uint64_t hash) {
    return filter->one_key.hash.mark(filter, hash);
}

__attribute__((flatten)) bb_status bb_insert(bb_filter *filter, const void *data, size_t len) {
    return bb_insert_hash(filter, bb_hash(filter, data, len));
}

bool bb_may_contain_u64(const bb_filter *filter, uint64_t key) {
    return filter->one_key.integer.test(filter, key);
}

bool bb_may_contain_hash(const bb_filter *filter, uint64_t hash) {
    return filter->one_key.hash.test(filter, hash);
}

__attribute__((flatten)) bool bb_may_contain(const bb_filter *filter, const void *data,
                                             size_t len) {
    return bb_may_contain_hash(filter, bb_hash(filter, data, len));
}

static bb_status insert_new(bb_filter *filter, const bb_key_functions *kernels, uint64_t key,
                            bool *was_new) {
    if (filter->read_only) {
        return BB_ERROR_READ_ONLY;
    }
    *was_new = kernels->mark_new(filter, key);
    return BB_OK;
}

bb_status bb_insert_new_u64(bb_filter *filter, uint64_t key, bool *was_new) {
    return insert_new(filter, &filter->one_key.integer, key, was_new);
}

bb_status bb_insert_new_hash(bb_filter *filter, uint64_t hash, bool *was_new) {
    return insert_new(filter, &filter->one_key.hash, hash, was_new);
}

__attribute__((flatten)) bb_status bb_insert_new(bb_filter *filter, const void *data, size_t len,
                                                 bool *was_new) {
    return bb_insert_new_hash(filter, bb_hash(filter, data, len), was_new);
}
