/* The tables of functions that a backend supplies. */
#ifndef BB_BACKEND_H
#define BB_BACKEND_H

#include "base.h"

typedef enum { BB_OP_TEST, BB_OP_MARK, BB_OP_MARK_NEW, BB_OPS } bb_op;

/* The pipeline works on groups of this many keys, and needs one group at least. */
enum { BB_GROUP = 8 };

/* In a smaller filter, the core hides the cache misses by itself. */
enum { BB_PREFETCH_FROM_BYTES = 512 * 1024 };

typedef struct {
    bool (*test)(const bb_filter *, uint64_t key);
    void (*prefetch)(const bb_filter *, uint64_t key);
    bb_status (*mark)(bb_filter *, uint64_t key);
    bool (*mark_new)(bb_filter *, uint64_t key);
} bb_key_functions;

/* Runs one operation on `count` keys, writes a bit a key except for BB_OP_MARK, and returns the
 * ones that it wrote. With a multiplier of 0 the keys are integers for the layout's default hash.
 * Otherwise they are mixed keys, and it makes their addresses: BB_BLOCK_MULTIPLIER, or a power of
 * that for a later round. */
typedef size_t (*bb_pass)(const bb_filter *, const uint64_t *keys, size_t count, uint8_t *bitmap,
                          uint64_t multiplier);

/* Each kind of table comes as an array, ascending by max_k: plain, then concurrent, for each. */
typedef struct {
    unsigned max_k;
    bb_key_functions unmixed, mixed;
    bb_pass singly[BB_OPS]; /* one key after another, through all of its rounds */
    /* The same with less to set up, for 1 to 16 unmixed keys; mark_few takes more too. */
    size_t (*test_few)(const bb_filter *, const uint64_t *keys, size_t count, uint8_t *bitmap);
    bb_status (*mark_few)(const bb_filter *, const uint64_t *keys, size_t count);
} bb_key_kernels;

typedef struct {
    bb_pass pipelined[BB_OPS]; /* one round */
    void (*mix)(const uint64_t *keys, size_t count, uint64_t salt, uint64_t *mixed);
    /* Marks the mixed keys whose blocks start in the `size` bytes from `start`. */
    void (*find_in_range)(const bb_filter *, const uint64_t *keys, size_t count, uint8_t *bitmap,
                          uint64_t multiplier, uint64_t start, uint64_t size);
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
    void (*widen)(const uint32_t *values, size_t count, uint64_t *words);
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
    bool (*runs_here)(void);
    const bb_bulk *bulk;
    const bb_arrays *arrays;
    const bb_layout_kernels *by_layout;
} bb_backend;

/* The backend of that name, or with NULL the default. NULL if this CPU has no such backend. */
const bb_backend *bb_find_backend(const char *name);

#endif
