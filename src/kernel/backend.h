/* The tables of functions that a backend supplies. */
#ifndef BB_BACKEND_H
#define BB_BACKEND_H

#include "base.h"

typedef enum { BB_OP_TEST, BB_OP_MARK, BB_OP_MARK_NEW, BB_OP_PREFETCH } bb_op;

/* Batches have all but the last. */
enum { BB_OPS = BB_OP_PREFETCH };

/* The pipeline works on groups of this many keys, and needs one group at least. */
enum { BB_GROUP = 8 };

/* The most keys that a _few function takes. */
enum { BB_MOST_FEW = 64 };

/* One key a call, and short batches, which are plain loops over the same code. */
typedef struct {
    bool (*test)(const bb_filter *, uint64_t key);
    void (*prefetch)(const bb_filter *, uint64_t key);
    bb_status (*mark)(bb_filter *, uint64_t key);
    bool (*mark_new)(bb_filter *, uint64_t key);
    size_t (*test_few)(const bb_filter *, const uint64_t *keys, size_t count, uint8_t *bitmap);
    bb_status (*mark_few)(const bb_filter *, const uint64_t *keys, size_t count);
    size_t (*mark_new_few)(const bb_filter *, const uint64_t *keys, size_t count, uint8_t *bitmap);
} bb_key_functions;

/* What one pass of the pipeline is to do. A pass touches one block a key, so a layout with
 * several blocks a key takes a pass for each round. Small enough to travel in registers. */
typedef struct {
    uint64_t *next; /* with several rounds: gets the mixed keys of the next; may be `keys` */
    uint8_t op, round;
    bool mixed; /* the keys need no hashing */
} bb_job;

/* Writes a bit a key, except for BB_OP_MARK, and returns the ones that it wrote. */
typedef size_t (*bb_pass)(const bb_filter *, const uint64_t *keys, size_t count, uint8_t *bitmap,
                          bb_job job);

/* A layout has an array of each of these two: first its concurrent kernels, and then the plain
 * ones, ascending by the largest k that they serve. The first one-key kernels are also the only
 * ones that know the stirred hash. */
typedef struct {
    unsigned max_k;
    bb_key_functions of_integer, of_hash;
} bb_key_kernels;

typedef struct {
    bb_pass usual[BB_OPS]; /* for the default hash, and under 2^32 blocks */
    bb_pass general;       /* for the others */
    /* Marks the keys whose blocks start in the `size` bytes from `start`. */
    void (*find_in_range)(const bb_filter *, const uint64_t *keys, size_t count, uint8_t *bitmap,
                          bb_job job, uint64_t start, uint64_t size);
} bb_batch_kernels;

typedef struct {
    const bb_key_kernels *one_key;
    const bb_batch_kernels *batch;
} bb_layout_kernels;

/* Work on whole arrays, the same for every layout. */
typedef struct {
    /* Packs the values whose bit is set, or with NULL, `first` plus their positions.
     * `kept` has room for `count` and may be `values`. */
    size_t (*keep)(const uint64_t *values, uint64_t first, const uint8_t *bitmap, size_t count,
                   uint64_t *kept);
    size_t (*keep_u32)(const uint32_t *values, uint32_t first, const uint8_t *bitmap, size_t count,
                       uint32_t *kept);
    /* Undoes keep for answers: the set bits of `chosen` take the bits of `packed` in turn.
     * `packed` can be read for two words beyond those. */
    void (*deposit)(uint64_t *chosen, size_t words, const uint64_t *packed);
    void (*widen)(const uint32_t *values, bool is_signed, size_t count, uint64_t *words);
} bb_bulk;

typedef struct {
    uint64_t ones;
    double rates;
} bb_tally;

/* Work on bit arrays, of whole blocks. */
typedef struct {
    void (*merge)(uint8_t *to, const uint8_t *from, size_t size);
    void (*intersect)(uint8_t *to, const uint8_t *from, size_t size);
    /* Each block of `to`, which has `size` bytes and may be `from`, unites `factor` neighbours. */
    void (*fold)(uint8_t *to, const uint8_t *from, size_t size, size_t factor, size_t block_bytes);
    uint64_t (*count_ones)(const uint8_t *bits, size_t size);
    /* Also sums, over the blocks, the product of their sectors' sector_rate[set bits]. */
    bb_tally (*sum_rates)(const uint8_t *bits, size_t size, const double *sector_rate,
                          size_t sectors, size_t sector_bytes);
    void (*checksum)(void *xxh3_state, const uint8_t *bits, size_t size);
} bb_arrays;

typedef struct {
    const char *name;
    unsigned needs;          /* CPU features */
    uint64_t far_from_bytes; /* in a smaller filter, the core hides the cache misses by itself */
    const bb_bulk *bulk;
    const bb_arrays *arrays;
    const struct bb_solver *solver;
    const bb_layout_kernels *by_layout;
} bb_backend;

/* The backend of that name, or with NULL the default. NULL if this CPU has no such backend. */
const bb_backend *bb_find_backend(const char *name);

#endif
