/* Internal, the end of blockbloom.h. To pass bb_keys by value, compilers copy it with loads that
 * must wait for the stores that have just filled it. That costs a short batch more than its keys
 * do, so the two commonest calls pass its address instead. The functions remain, for pointers to
 * them and for other languages. */
#ifndef BLOCKBLOOM_BY_ADDRESS_H
#define BLOCKBLOOM_BY_ADDRESS_H

BB_API bb_status bb_insert_batch_at(bb_filter *filter, const bb_keys *keys);
BB_API size_t bb_may_contain_batch_at(const bb_filter *filter, const bb_keys *keys,
                                      uint8_t *bitmap);

/* Plain integers need no bb_keys at all. */
static inline bool bb_keys_are_plain(bb_keys keys) {
    return keys.type == BB_KEYS_U64 && !keys.selection && !keys.validity;
}

static inline bb_status bb_insert_batch_here(bb_filter *filter, bb_keys keys) {
    return bb_keys_are_plain(keys)
               ? bb_insert_u64_batch(filter, (const uint64_t *)keys.items, keys.count)
               : bb_insert_batch_at(filter, &keys);
}

static inline size_t bb_may_contain_batch_here(const bb_filter *filter, bb_keys keys,
                                               uint8_t *bitmap) {
    return bb_keys_are_plain(keys)
               ? bb_may_contain_u64_batch(filter, (const uint64_t *)keys.items, keys.count, bitmap)
               : bb_may_contain_batch_at(filter, &keys, bitmap);
}

#define bb_insert_batch(...) bb_insert_batch_here(__VA_ARGS__)
#define bb_may_contain_batch(...) bb_may_contain_batch_here(__VA_ARGS__)

#endif
