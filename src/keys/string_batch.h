/* Hashes many byte strings. */
#ifndef BB_STRING_BATCH_H
#define BB_STRING_BATCH_H

#include "filter.h"

/* Hashes `count` rows of a column of strings, from row `first`. */
void bb_hash_strings(const bb_filter *filter, const bb_keys *keys, size_t first, size_t count,
                     uint64_t *hashes);

/* Replaces each row number with the hash of that row. */
void bb_hash_rows(const bb_filter *filter, const bb_keys *keys, uint64_t *rows, size_t count);

/* Replaces each word with Parquet's hash of its low four bytes. */
void bb_hash_low_halves(uint64_t *words, size_t count);

#endif
