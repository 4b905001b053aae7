#include "hash.h"

/* In the order of their ids. */
static const bb_hash_spec hashes[] = {
    {.id = BB_HASH_STIRRED,
     .name = "stirred",
     .serves = BB_HASH_FOLDED,
     .bytes = BB_BYTES_XXH3,
     .takes_seed = true,
     .address_bits = 52,
     .inner_bits = 64,
     .most_blocks = UINT64_MAX,
     .most_new_bytes = BB_MAX_SIZE_BYTES},
    {.id = BB_HASH_PARQUET,
     .name = "parquet",
     .serves = BB_HASH_PARQUET,
     .bytes = BB_BYTES_XXH64,
     .trusts_hashes = true,
     .address_bits = 32,
     .inner_bits = 32,
     .most_blocks = INT32_MAX,
     /* A Parquet file gives its filter's size as a signed 32-bit number. */
     .most_new_bytes = INT32_MAX - 31},
    {.id = BB_HASH_FOLDED,
     .name = "folded",
     .serves = BB_HASH_FOLDED,
     .bytes = BB_BYTES_XXH3,
     .takes_seed = true,
     .address_bits = 64,
     .inner_bits = 64,
     .mix_collides = true,
     .most_blocks = UINT64_MAX,
     .most_new_bytes = BB_MAX_SIZE_BYTES},
};

const bb_hash_spec *bb_hash_spec_of(bb_hash_id id) {
    return (unsigned)id - 1 < BB_COUNT(hashes) ? &hashes[id - 1] : nullptr;
}

const char *bb_hash_name(bb_hash_id hash) {
    return bb_hash_spec_of(hash) ? bb_hash_spec_of(hash)->name : nullptr;
}

/* Mixed, so that neighbouring seeds do not merely swap neighbouring keys. */
uint64_t bb_salt_of(uint64_t seed) {
    return bb_stirred(seed + UINT64_C(0x9e3779b97f4a7c15), 0);
}
