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
    uint8_t rounds; /* the blocks that a key takes */
    bool far;       /* batches prefetch */
    bool concurrent, read_only;
    bb_key_functions of_hash, of_integer; /* by value: a call is then a single jump */

    uint8_t most_few[BB_OPS]; /* a longer batch goes through the pipeline */
    bool one_pass;            /* and needs no room for the keys of a next round */
    bool small_pages;
    bb_pass passes[BB_OPS];
    const bb_batch_kernels *batch;
    uint64_t widths; /* of a ribbon's bands, a byte each */
    uint64_t size;
    bb_layout layout;
    const bb_layout_spec *spec;
    const bb_backend *backend;
    bb_key_form key_form;
    float stated_fpr;
    bool lowercased;
    bool owns_bits, on_heap; /* what bb_destroy frees */
};

/* Sets span, salt, the kernels and how batches use them, from the other fields. */
void bb_choose_kernels(bb_filter *filter);

/* Sets up a filter, as yet without bits, from options that pass bb_check_options. Fails only for a
 * NULL backend. */
bb_status bb_describe(const bb_options *options, const bb_backend *backend, bool read_only,
                      bb_filter *filter);

/* On failure, frees the bits that the filter owns. */
bb_status bb_move_to_heap(const bb_filter *filter, bb_filter **out);

/* Both of those, with an empty bit array between them. */
bb_status bb_assemble(const bb_options *options, bb_filter **out);

/* How a function that makes a filter begins. False if it has nowhere to put one. */
static inline bool bb_clear_out(bb_filter **out) {
    if (out) {
        *out = nullptr;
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
