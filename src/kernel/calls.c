/* The public one-key calls. */
#include "filter.h"
#include "keys/byte_hash.h"

[[gnu::noinline]] BB_FLATTEN static uint64_t hash_any(bb_byte_hash kind, uint64_t seed,
                                                      const void *data, size_t len) {
    return bb_hash_bytes(kind, seed, data, len);
}

/* Beyond the caches, every instruction saved lets the core start a later key's miss sooner. Apart
 * from the long cases, the usual one needs no call and saves no registers. */
BB_INLINE uint64_t hash_string(bb_byte_hash kind, uint64_t seed, const void *data, size_t len) {
    return len <= 16 && kind == BB_BYTES_XXH3 ? bb_hash_bytes(BB_BYTES_XXH3, seed, data, len)
                                              : hash_any(kind, seed, data, len);
}

BB_FLATTEN uint64_t bb_hash(const bb_filter *filter, const void *data, size_t len) {
    return hash_string(filter->hash->bytes, filter->seed, data, len);
}

BB_FLATTEN uint64_t bb_hash_for(const bb_options *options, const void *data, size_t len) {
    bool parquet = options->layout == BB_LAYOUT_PARQUET ||
                   (!options->layout && (options->arrow_sizes || options->hash == BB_HASH_PARQUET));
    return hash_string(parquet ? BB_BYTES_XXH64 : BB_BYTES_XXH3, options->seed, data, len);
}

bb_status bb_insert_u64(bb_filter *filter, uint64_t key) {
    return filter->of_integer.mark(filter, key);
}

bb_status bb_insert_hash(bb_filter *filter, uint64_t hash) {
    return filter->of_hash.mark(filter, hash);
}

BB_FLATTEN bb_status bb_insert(bb_filter *filter, const void *data, size_t len) {
    return bb_insert_hash(filter, bb_hash(filter, data, len));
}

bool bb_may_contain_u64(const bb_filter *filter, uint64_t key) {
    return filter->of_integer.test(filter, key);
}

bool bb_may_contain_hash(const bb_filter *filter, uint64_t hash) {
    return filter->of_hash.test(filter, hash);
}

BB_FLATTEN bool bb_may_contain(const bb_filter *filter, const void *data, size_t len) {
    return bb_may_contain_hash(filter, bb_hash(filter, data, len));
}

void bb_prefetch_u64(const bb_filter *filter, uint64_t key) {
    filter->of_integer.prefetch(filter, key);
}

void bb_prefetch_hash(const bb_filter *filter, uint64_t hash) {
    filter->of_hash.prefetch(filter, hash);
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
    return insert_new(filter, &filter->of_integer, key, was_new);
}

bb_status bb_insert_new_hash(bb_filter *filter, uint64_t hash, bool *was_new) {
    return insert_new(filter, &filter->of_hash, hash, was_new);
}

BB_FLATTEN bb_status bb_insert_new(bb_filter *filter, const void *data, size_t len, bool *was_new) {
    return bb_insert_new_hash(filter, bb_hash(filter, data, len), was_new);
}
