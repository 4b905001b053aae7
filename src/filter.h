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
    bool read_only;
    bb_key_functions of_hash, of_integer; /* by value: a call is then a single jump */

    const bb_key_kernels *one_key;
    const bb_batch_kernels *batch;
    uint64_t size;
    bb_layout layout;
    const bb_layout_spec *spec;
    const bb_backend *backend;
    bb_key_form key_form;
    float stated_fpr;
    bool lowercased;
    bool owns_bits, on_heap; /* what bb_destroy frees */
};

/* Sets span, salt, direct and the kernels from the other fields. */
void bb_choose_kernels(bb_filter *filter);

/* Sets up a filter, as yet without bits, from options that pass bb_check_options. Fails only for a
 * NULL backend. */
bb_status bb_describe(const bb_options *options, const bb_backend *backend, bool read_only,
                      bb_filter *filter);

/* On failure, frees the bits that the filter owns. */
bb_status bb_move_to_heap(const bb_filter *filter, bb_filter **out);

/* Both of those, with an empty bit array between them. */
bb_status bb_assemble(const bb_options *options, bb_filter **out);

/* The stated_fpr of a new filter with these options, whose layout must be settled. */
float bb_rate_to_state(const bb_options *options);

/* How a function that makes a filter begins. False if it has nowhere to put one. */
static inline bool bb_clear_out(bb_filter **out) {
    if (out) {
        *out = NULL;
    }
    return out;
}

static inline bool bb_suits_atomics(const void *bits) {
    return (uintptr_t)bits % sizeof(uint64_t) == 0;
}

/* Whole blocks, and small enough to stay in cache between two uses. */
enum { BB_PIECE_BYTES = 16384 };

typedef struct {
    const bb_filter *filter;
    size_t fold; /* so many blocks are read as one; above 1, nobody may be inserting */
    size_t offset, size;
    const uint8_t *bits;
    uint64_t snapshot[BB_PIECE_BYTES / 8];
} bb_reader;

/* Steps through the bit array. A piece does not change under the caller, even while other
 * threads insert. */
void bb_reader_start(bb_reader *reader, const bb_filter *filter);
bool bb_reader_next(bb_reader *reader);

#endif
