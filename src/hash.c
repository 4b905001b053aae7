#include "hash.h"

static void stir_keys(const uint64_t *keys, size_t count, uint64_t salt, uint64_t *mixed) {
    for (size_t i = 0; i < count; i++) {
        mixed[i] = bb_stirred(keys[i], salt);
    }
}

/* In the order of their ids. */
static const bb_hash_spec hashes[] = {
    {.id = BB_HASH_STIRRED,
     .serves = BB_HASH_FOLDED,
     .bytes = BB_BYTES_XXH3,
     .takes_seed = true,
     .address_bits = 52,
     .inner_bits = 64,
     .most_blocks = UINT64_MAX,
     .mix = stir_keys},
    {.id = BB_HASH_PARQUET,
     .serves = BB_HASH_PARQUET,
     .bytes = BB_BYTES_XXH64,
     .trusts_hashes = true,
     .address_bits = 32,
     .inner_bits = 32,
     .most_blocks = INT32_MAX},
    {.id = BB_HASH_FOLDED,
     .serves = BB_HASH_FOLDED,
     .bytes = BB_BYTES_XXH3,
     .takes_seed = true,
     .address_bits = 64,
     .inner_bits = 64,
     .most_blocks = UINT64_MAX},
};

const bb_hash_spec *bb_hash_spec_of(bb_hash_id id) {
    return (unsigned)id - 1 < BB_COUNT(hashes) ? &hashes[id - 1] : NULL;
}
