/* The filter object. */
#ifndef BB_FILTER_H
#define BB_FILTER_H

#include "kernel/backend.h"
#include "layout.h"

struct bb_filter {
    /* What a lookup of a hash reads comes first, within one cache line. */
    uint8_t *bits;
    uint64_t span; /* blocks start below this byte */
    uint64_t salt, seed;
    const bb_hash_spec *hash;
    unsigned k;
    bool direct; /* integers go to the batch kernels as they are */
    bool concurrent, small_pages;
    bool read_only;                       /* a view, whose bits belong to the caller */
    bb_key_functions of_hash, of_integer; /* by value: a call is then a single jump */

    const bb_key_kernels *one_key;
    const bb_batch_kernels *batch;
    uint64_t size;
    bb_layout layout;
    const bb_layout_spec *spec;
    const bb_backend *backend;
};

/* Sets span, salt, direct and the kernels from the other fields. */
void bb_choose_kernels(bb_filter *filter);

/* Makes a filter of exactly the options' layout, k and size: a view of `borrowed_bits`, or with
 * NULL, an empty filter. */
bb_status bb_assemble(const bb_options *options, const void *borrowed_bits, bb_filter **out);

/* Whole blocks, and small enough to stay in cache between two uses. */
enum { BB_PIECE_BYTES = 16384 };

typedef struct {
    const bb_filter *filter;
    size_t offset, size;
    const uint8_t *bits;
    uint64_t snapshot[BB_PIECE_BYTES / 8];
} bb_reader;

/* Steps through the bit array. A piece does not change under the caller, even while other
 * threads insert. */
void bb_reader_start(bb_reader *reader, const bb_filter *filter);
bool bb_reader_next(bb_reader *reader);

#endif
