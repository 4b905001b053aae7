/* The stored form of a filter (docs/formats.md): this header, then the bit array. */
#ifndef BB_FORMAT_H
#define BB_FORMAT_H

#include "filter.h"
#include "xxh.h"

typedef struct {
    char magic[8];
    uint32_t version, layout, k, hash;
    uint64_t seed, size, bits_checksum, reserved, header_checksum;
} bb_header;

_Static_assert(sizeof(bb_header) == BB_LINE_BYTES, "mapped bits must start on a cache line");

typedef XXH3_state_t bb_checksum;

void bb_checksum_start(bb_checksum *checksum);

bb_header bb_make_header(const bb_filter *filter, const bb_checksum *bits);

/* Checks the header at `data`, the start of `available` bytes, and makes the filter that it
 * describes: a view of `borrowed_bits`, or with NULL, an empty one. */
bb_status bb_open_header(const void *data, uint64_t available, const void *borrowed_bits,
                         bb_header *header, bb_filter **out);

/* Ends a load: keeps the filter if `status` and the checksum are good, or else destroys it. */
bb_status bb_finish_load(bb_status status, const bb_header *header, const bb_checksum *bits,
                         bb_filter **out);

#endif
