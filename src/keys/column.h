/* What a bb_keys may hold. */
#ifndef BB_COLUMN_H
#define BB_COLUMN_H

#include "filter.h"

/* The width of a column's integers or hashes; 0 for strings. */
BB_INLINE size_t bb_integer_bytes(bb_key_type type) {
    static const uint8_t bytes[BB_KEYS_SECONDS + 1] = {
        [BB_KEYS_U64] = 8, [BB_KEYS_HASHES] = 8, [BB_KEYS_DATE64] = 8, [BB_KEYS_SECONDS] = 8,
        [BB_KEYS_U32] = 4, [BB_KEYS_I32] = 4,    [BB_KEYS_U16] = 2,    [BB_KEYS_I16] = 2,
        [BB_KEYS_U8] = 1,  [BB_KEYS_I8] = 1};
    return bytes[type];
}

/* The values of a column that has a dictionary. */
bb_keys bb_dictionary_of(const bb_keys *keys);

bb_status bb_check_any_keys(const bb_filter *filter, const bb_keys *keys);

/* Whether the filter can read these keys. Either may be NULL. Short batches skip the call. */
BB_INLINE bb_status bb_check_keys(const bb_filter *filter, const bb_keys *keys) {
    if (!filter || !keys) {
        return BB_ERROR_ARGUMENT;
    }
    bool plain = (unsigned)keys->type <= BB_KEYS_BYTES && keys->items && !keys->dictionary &&
                 bb_all_zero(keys->reserved, BB_COUNT(keys->reserved));
    return plain ? BB_OK : bb_check_any_keys(filter, keys);
}

#endif
