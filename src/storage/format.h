/* The stored form of a filter (docs/formats.md): this header, then the bit array. */
#ifndef BB_FORMAT_H
#define BB_FORMAT_H

#include "filter.h"
#include "xxh.h"

typedef struct {
    char magic[8];
    uint32_t version, layout, k, hash;
    uint64_t seed, size, bits_checksum;
    uint16_t key_form, flags;
    float stated_fpr;
    uint64_t header_checksum;
} bb_header;

static_assert(sizeof(bb_header) == BB_LINE_BYTES, "mapped bits must start on a cache line");

/* The oldest version that can say all this, so that release 0.1 opens what it can use. */
static inline uint32_t bb_format_version(const bb_options *options) {
    bool old_bits = options->layout == BB_LAYOUT_PARQUET ||
                    (options->layout <= BB_LAYOUT_REGISTER && options->hash == BB_HASH_STIRRED);
    bool labelled = options->key_form || options->lowercased || options->stated_fpr > 0;
    return old_bits && !labelled ? 1 : 2;
}

typedef XXH3_state_t bb_checksum;

void bb_checksum_start(bb_checksum *checksum);

/* For bits that no other thread writes. */
uint64_t bb_checksum_of(const bb_filter *filter);

bb_header bb_make_header(const bb_filter *filter, uint64_t bits_checksum);

/* Checks the header at `data`, the start of `available` bytes, and gives the options of the
 * filter that it describes and the checksum that its bits must have. */
bb_status bb_read_header(const void *data, uint64_t available, bb_options *options,
                         uint64_t *bits_checksum);

#endif
