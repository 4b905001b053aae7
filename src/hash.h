/* What a hash tells the rest of the library about itself.
 *
 * A key is an integer, or a string that the byte hash turns into one. Mixing that word with the
 * filter's salt gives the mixed key, from which a layout takes its address and its bits. */
#ifndef BB_HASH_H
#define BB_HASH_H

#include "base.h"

typedef enum { BB_BYTES_XXH3, BB_BYTES_XXH64 } bb_byte_hash;

typedef struct bb_hash_spec {
    bb_hash_id id;
    const char *name;
    bb_hash_id serves; /* the layouts whose default is this one */
    bb_byte_hash bytes;
    bool takes_seed;
    /* Only integers are mixed: a string's hash, or a caller's, already counts as a mixed key. */
    bool trusts_hashes;
    unsigned address_bits; /* the top bits of an address that choose the block */
    unsigned inner_bits;   /* the bits of a mixed key that choose bits inside it */
    bool mix_collides;     /* two integers can have one mixed key */
    uint64_t most_blocks;
    uint64_t most_new_bytes; /* what sizing keeps to; older filters may be larger */
} bb_hash_spec;

/* NULL if there is no such hash. */
const bb_hash_spec *bb_hash_spec_of(bb_hash_id id);

uint64_t bb_salt_of(uint64_t seed);

#endif
