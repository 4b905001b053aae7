/* The filter object, and the tables of functions that a backend supplies for it. */
#ifndef BB_FILTER_H
#define BB_FILTER_H

#include "layout.h"

typedef enum { BB_OP_TEST, BB_OP_MARK, BB_OP_MARK_NEW, BB_OP_IN_RANGE, BB_OPS } bb_op;

/* One trip of a batch through the pipeline. */
typedef struct {
    const uint64_t *keys;
    size_t count;        /* at least 8 for BB_OP_MARK_NEW */
    bool mixed;          /* the keys have been through bb_batch_kernels.mix */
    uint64_t multiplier; /* BB_BLOCK_MULTIPLIER, or a power of it for a scattered layout */
    uint64_t range_start, range_size; /* bytes, for BB_OP_IN_RANGE */
    uint8_t *bitmap;                  /* the answers; unused by BB_OP_MARK */
} bb_pass;

typedef struct {
    bool (*test)(const bb_filter *, uint64_t key);
    bb_status (*mark)(bb_filter *, uint64_t key);
    bool (*mark_new)(bb_filter *, uint64_t key);
} bb_key_functions;

typedef struct {
    bb_key_functions integer, hash;
} bb_key_kernels;

typedef struct {
    size_t (*pass[BB_OPS])(const bb_filter *, const bb_pass *); /* returns the ones it wrote */
    void (*mix)(const bb_filter *, const uint64_t *keys, size_t count, uint64_t *mixed);
} bb_batch_kernels;

typedef struct {
    const bb_key_kernels *(*one_key)(unsigned k, bool concurrent);
    const bb_batch_kernels *(*batch)(unsigned k, bool concurrent);
} bb_kernel_choosers;

/* Work on whole arrays, the same for every layout. */
typedef struct {
    /* Packs the values whose bit is set, or with NULL, `first` plus their positions.
     * `kept` has room for `count` and may be `values`. */
    size_t (*keep)(const uint64_t *values, uint64_t first, const uint8_t *bitmap, size_t count,
                   uint64_t *kept);
    void (*merge)(uint8_t *to, const uint8_t *from, size_t size);
    /* The number of set bits in each 32-bit word. */
    void (*count_ones)(const uint8_t *bits, size_t words, uint8_t *ones);
    void (*checksum)(void *xxh3_state, const uint8_t *bits, size_t size);
} bb_bulk;

typedef struct {
    const char *name;
    bool (*runs_here)(void);
    const bb_bulk *bulk;
    const bb_kernel_choosers *by_layout;
} bb_backend;

struct bb_filter {
    bb_key_kernels one_key; /* by value: a call is then a single jump */
    const bb_batch_kernels *batch;
    uint8_t *bits;
    uint64_t size;
    uint64_t salt;
    unsigned k;
    bb_layout layout;
    uint64_t seed;
    const bb_layout_spec *spec;
    const bb_backend *backend;
    bool concurrent, small_pages;
    bool read_only; /* a view, whose bits belong to the caller */
};

/* The backend of that name, or with NULL the default. NULL if this CPU has no such backend. */
const bb_backend *bb_find_backend(const char *name);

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
