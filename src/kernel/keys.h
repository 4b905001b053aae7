#ifndef BB_KEYS_H
#define BB_KEYS_H

#include "filter.h"

/* Hashes `count` byte strings from position `first`. */
void bb_hash_strings(const bb_filter *filter, const bb_keys *keys, size_t first, size_t count,
                     uint64_t *hashes);

#endif
