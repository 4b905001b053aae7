/* blockbloom: Bloom filters that answer from one cache line.
 *
 * The library never prints, exits or aborts. A function that returns a bb_status leaves its
 * filter untouched on failure, except as bb_shrink describes. Pointers must be valid unless a
 * contract allows NULL; a buffer of length zero may always be NULL.
 *
 * Threads: functions that take a `const bb_filter *` may run together. A function that writes
 * needs the filter to itself, except as bb_options.concurrent and bb_insert_shard describe.
 *
 * The binary interface is stable. Structs keep their size, and new fields take their `reserved`
 * room, which must be zero. No exported function passes a struct by value: where a function here
 * is static inline, other languages call the one whose name ends in _ptr. */
#ifndef BLOCKBLOOM_H
#define BLOCKBLOOM_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

#define BB_VERSION "0.3.0"
#define BB_API __attribute__((visibility("default")))

#define BB_MAX_K 64
#define BB_MAX_SIZE_BYTES (UINT64_C(1) << 40)
/* Sizing refuses a rate that would cost more: storing the hashes would be far smaller. */
#define BB_MAX_BITS_PER_KEY 512

typedef enum bb_status {
    BB_OK = 0,
    BB_ERROR_ARGUMENT,
    BB_ERROR_NO_SIZE,
    BB_ERROR_RATE,
    BB_ERROR_LAYOUT,
    BB_ERROR_K,
    BB_ERROR_SEED,
    BB_ERROR_TOO_LARGE,
    BB_ERROR_UNREACHABLE,
    BB_ERROR_ARROW_SIZE,
    BB_ERROR_BACKEND,
    BB_ERROR_MEMORY,
    BB_ERROR_MISMATCH,
    BB_ERROR_READ_ONLY,
    BB_ERROR_NOT_INLINE,
    BB_ERROR_BUFFER,
    BB_ERROR_IO, /* errno holds the cause */
    BB_ERROR_NOT_A_FILTER,
    BB_ERROR_TRUNCATED,
    BB_ERROR_CORRUPT,
    BB_ERROR_VERSION,
    BB_ERROR_HASH,
    BB_ERROR_UNSUPPORTED,
    BB_ERROR_ALIGNMENT,
    BB_ERROR_KEY_TYPE,
    BB_ERROR_NO_DIVISOR
} bb_status;

/* A static sentence that names the cause. Never NULL. */
BB_API const char *bb_status_message(bb_status status);

/* Files store these numbers. They run from 1 without gaps. */
typedef enum bb_layout {
    BB_LAYOUT_AUTO = 0,       /* a fast one that needs at most 1.25x the memory of classic */
    BB_LAYOUT_CLASSIC = 1,    /* k bits anywhere in the array */
    BB_LAYOUT_BLOCKED = 2,    /* k bits anywhere in one 512-bit line */
    BB_LAYOUT_SECTORIZED = 3, /* one bit in each sector of a 512-bit line; k is 4, 8 or 16 */
    BB_LAYOUT_PARQUET = 4,    /* Parquet's split-block filter; k is 8 */
    BB_LAYOUT_REGISTER = 5,   /* k bits anywhere in one 64-bit word */
    /* One bit in each 32-bit word of 32 bytes that start at any byte, in k / 8 such windows; k is
     * 8, 16, ... 64. Half the windows touch two lines, so it is for filters in cache. Windows
     * overlap, so concurrent use, shards and folding are BB_ERROR_UNSUPPORTED. */
    BB_LAYOUT_WINDOW = 6,
    BB_LAYOUT_MULTILINE = 7, /* 8 bits in each of k / 8 lines; k is 16, 24, ... 64 */
    /* No Bloom filter, but a quarter smaller: about 1.1 k bits a key for a rate of 2^-k. Only a
     * builder makes one, and it is read-only. */
    BB_LAYOUT_RIBBON = 8
} bb_layout;

/* How a key becomes bit positions. Files store these numbers. */
typedef enum bb_hash_id {
    BB_HASH_DEFAULT = 0, /* the layout's fastest, which a later release may change */
    BB_HASH_STIRRED = 1, /* the hash of release 0.1, for every layout but parquet and ribbon */
    BB_HASH_PARQUET = 2, /* the only one for parquet */
    BB_HASH_FOLDED = 3   /* today's default for the other layouts */
} bb_hash_id;

/* "classic", "blocked", ...; NULL for BB_LAYOUT_AUTO and past the last layout. */
BB_API const char *bb_layout_name(bb_layout layout);

/* "stirred", "parquet", ...; NULL for BB_HASH_DEFAULT and past the last hash. */
BB_API const char *bb_hash_name(bb_hash_id hash);

/* The backends that this CPU can run, fastest first; NULL past the last. */
BB_API const char *bb_backend_name(unsigned index);

/* ---- Sizing ---- */

/* A label that files keep, to tell their reader in which form to look keys up. No insert or
 * lookup checks it. Files store these numbers. */
typedef enum bb_key_form {
    BB_KEY_FORM_UNSTATED = 0,
    BB_KEY_FORM_BYTES = 1,
    BB_KEY_FORM_INTEGERS = 2
} bb_key_form;

/* Give capacity and fpr, or size_bytes. A rate alone, for no keys, gives the smallest filter.
 * Any other field left zero takes its default. */
// NOLINTNEXTLINE(*.Padding): new fields go last, so that older initialisers keep their meaning
typedef struct bb_options {
    uint64_t capacity;   /* distinct keys; with size_bytes, selects the best k for that density */
    double fpr;          /* the highest expected false-positive rate at capacity, in (0, 1) */
    uint64_t size_bytes; /* rounded up to whole blocks */
    bb_layout layout;
    unsigned k;    /* bits a key sets, or a ribbon's bits a row; up to BB_MAX_K */
    uint64_t seed; /* must be 0 for parquet, whose specification fixes it */
    /* Inserts, lookups and merges are lock-free and may run from any thread, also beside
     * functions that only read. A lookup finds every key whose insert happened before it. */
    bool concurrent;
    bool arrow_sizes;    /* a power of two up to 128 MiB, as Arrow C++ reads; by default parquet */
    bool small_pages;    /* refuse the huge pages that filters of 2 MiB and more ask for */
    const char *backend; /* default: $BLOCKBLOOM_BACKEND, or else the fastest */
    bb_hash_id hash;
    bb_key_form key_form;
    bool foldable; /* up to a quarter larger, for a size that bb_shrink can fold in many ways */
    /* Two more labels that files keep, as they keep key_form. No insert or lookup checks them. */
    bool lowercased; /* the keys had A to Z turned into a to z, and a reader must do the same */
    /* The rate that the filter was made for, or 0. bb_create takes fpr by default, unless that
     * label alone would keep release 0.1 from reading the file. */
    float stated_fpr;
    uint64_t reserved[6];
} bb_options;

typedef struct bb_plan {
    bb_layout layout;
    unsigned k;
    uint64_t size_bytes;
    /* Expected at capacity. With no capacity it is 0, except for a ribbon that is given no size. */
    double fpr;
    bb_hash_id hash;
    bb_options options; /* for exactly this filter: give them to bb_create or bb_wrap */
    uint64_t reserved[4];
} bb_plan;

/* What bb_create would build, without allocating. */
BB_API bb_status bb_plan_filter(const bb_options *options, bb_plan *plan);

/* The expected rate of such a filter holding `keys` distinct keys under the default hash; NaN if
 * none can exist. */
BB_API double bb_predict_fpr(bb_layout layout, unsigned k, uint64_t size_bytes, uint64_t keys);

/* ---- Lifetime ---- */

typedef struct bb_filter bb_filter;

/* This and every other function that makes a filter sets *out to NULL on failure. */
BB_API bb_status bb_create(const bb_options *options, bb_filter **out);

/* Copies a raw bit array, such as a Parquet bitset. Raw bits do not say what wrote them, and a
 * guess would lose keys, so the options must give the layout, k, hash and seed, as bb_options_of
 * does. Parquet needs only the layout. The sizing fields are ignored. */
BB_API bb_status bb_create_from_bits(const bb_options *options, const void *bits, size_t size,
                                     bb_filter **out);

/* A copy with the same options. It is writable, unless it is a ribbon. */
BB_API bb_status bb_copy(const bb_filter *filter, bb_filter **out);

/* Accepts NULL, views and wrapped filters, and never frees the caller's memory. */
BB_API void bb_destroy(const bb_filter *filter);

/* Switches bb_options.concurrent, for example after bb_load. Needs the filter to itself. */
BB_API bb_status bb_set_concurrent(bb_filter *filter, bool concurrent);

/* ---- Filters in the caller's memory ----
 * A wrap allocates nothing, clears nothing and takes constant time, so it can be done for every
 * read. The filter lives in the handle and needs no bb_destroy. It is valid while the handle and
 * the bits stay where they are. Any alignment works; 64 bytes is the fastest. Wraps read
 * $BLOCKBLOOM_BACKEND only once. */

/* Private contents. */
typedef struct bb_handle {
    uint64_t words[64];
} bb_handle;

/* Takes options as bb_create_from_bits does. To build a new filter, wrap zeroed memory with a
 * plan's options and size. A concurrent filter needs its bits at a multiple of 8 bytes, and may
 * then be shared between processes too, each with a wrap of its own. */
BB_API bb_status bb_wrap(const bb_options *options, void *bits, size_t size, bb_handle *handle,
                         bb_filter **out);

/* Never writes to the bits. */
BB_API bb_status bb_wrap_read_only(const bb_options *options, const void *bits, size_t size,
                                   bb_handle *handle, const bb_filter **out);

/* Read-only, over what bb_serialize wrote. The header is always checked. `check_bits` also reads
 * every bit for their checksum; without it, damaged bits can lose keys, but are safe to probe. */
BB_API bb_status bb_wrap_serialized(const void *buffer, size_t size, bool check_bits,
                                    bb_handle *handle, const bb_filter **out);

/* ---- One key a call ----
 * Look a key up in the form that inserted it. In parquet the integer 7 and its eight bytes are the
 * same key, as its specification says; in every other layout they are different keys.
 * A _hash function takes the caller's own 64-bit hash and remixes it, so weak hashes are safe,
 * except in parquet, which uses it as it is. Inserts fail only on a read-only filter. */

BB_API bb_status bb_insert(bb_filter *filter, const void *data, size_t len);
BB_API bb_status bb_insert_u64(bb_filter *filter, uint64_t key);
BB_API bb_status bb_insert_hash(bb_filter *filter, uint64_t hash);

BB_API bool bb_may_contain(const bb_filter *filter, const void *data, size_t len);
BB_API bool bb_may_contain_u64(const bb_filter *filter, uint64_t key);
BB_API bool bb_may_contain_hash(const bb_filter *filter, uint64_t hash);

/* Inserts, and sets *was_new if the key had a bit that was not yet set. A false positive makes a
 * new key look old. When threads race to insert one key, at least one is told that it was new
 * (false positives apart) and several may be; a call that starts after another returned is not. */
BB_API bb_status bb_insert_new(bb_filter *filter, const void *data, size_t len, bool *was_new);
BB_API bb_status bb_insert_new_u64(bb_filter *filter, uint64_t key, bool *was_new);
BB_API bb_status bb_insert_new_hash(bb_filter *filter, uint64_t hash, bool *was_new);

/* The hash under which this filter knows a byte string: hash once, then give it to the _hash
 * functions of any filter with the same seed. Parquet filters have a byte hash of their own. */
BB_API uint64_t bb_hash(const bb_filter *filter, const void *data, size_t len);

/* The same before there is a filter: what bb_hash gives for one created from these options. */
BB_API uint64_t bb_hash_for(const bb_options *options, const void *data, size_t len);

/* Start fetching the memory that a lookup or an insert of this key will need. */
BB_API void bb_prefetch_u64(const bb_filter *filter, uint64_t key);
BB_API void bb_prefetch_hash(const bb_filter *filter, uint64_t hash);

/* Looks one hash up in many filters, with their cache misses overlapped. The hash is as bb_hash
 * gives it for filters[0]. Filter i answers in bit i % 8 of byte i / 8; returns how many say yes.
 * They may differ in layout, size, k and hash id. One that knows strings by another hash than
 * filters[0] (another seed, or parquet beside other layouts) cannot be asked, and says yes. */
BB_API size_t bb_may_contain_each(const bb_filter *const *filters, size_t count, uint64_t hash,
                                  uint8_t *bitmap);

/* The same for an integer, which every filter can be asked, whatever its seed or layout. */
BB_API size_t bb_may_contain_each_u64(const bb_filter *const *filters, size_t count, uint64_t key,
                                      uint8_t *bitmap);

/* ---- Batches ----
 * A batch gives the bits and answers of one call a key, in order, never allocates, and takes
 * at most 16 KiB of stack.
 * A bitmap has (count + 7) / 8 bytes, with key i in bit i % 8 of byte i / 8, as in Arrow; spare
 * bits are cleared. Outputs must not overlap the keys. */

BB_API bb_status bb_insert_u64_batch(bb_filter *filter, const uint64_t *keys, size_t count);

/* Returns the number of keys that may be present. */
BB_API size_t bb_may_contain_u64_batch(const bb_filter *filter, const uint64_t *keys, size_t count,
                                       uint8_t *bitmap);

#include "blockbloom/keys.h"

BB_API bb_status bb_insert_batch_ptr(bb_filter *filter, const bb_keys *keys);

/* Marks the new keys in `bitmap` and counts them in *new_count, which may be NULL. */
BB_API bb_status bb_insert_new_batch_ptr(bb_filter *filter, const bb_keys *keys, uint8_t *bitmap,
                                         size_t *new_count);

/* Counts the keys that may be present. Keys that an insert would refuse, as for an unknown type,
 * get its status here and in the next two, and all count as present. */
BB_API bb_status bb_may_contain_batch_ptr(const bb_filter *filter, const bb_keys *keys,
                                          uint8_t *bitmap, size_t *present);

/* Writes the rows that may be present, in the order of the keys, and counts them. `positions`
 * needs room for keys->count; entries past the selected ones are unspecified. */
BB_API bb_status bb_select_batch_ptr(const bb_filter *filter, const bb_keys *keys,
                                     uint64_t *positions, size_t *selected);

/* The same with 32-bit rows, which can be the next step's selection. `rows` may be the keys' own
 * selection. More than 2^32 keys are BB_ERROR_ARGUMENT. */
BB_API bb_status bb_select_batch_u32_ptr(const bb_filter *filter, const bb_keys *keys,
                                         uint32_t *rows, size_t *selected);

/* Sets only those bits of the keys that fall in part `shard` of `shards` equal parts of the
 * filter. Threads that each take one shard may run together without atomics. The keys are
 * inserted once every shard has been given all of them. */
BB_API bb_status bb_insert_shard_ptr(bb_filter *filter, const bb_keys *keys, unsigned shard,
                                     unsigned shards);

/* The same six, with the keys by value. For plain integers, the compiler then builds no bb_keys. */

static inline bool bb_keys_are_plain(const bb_keys *keys) {
    return keys->type == BB_KEYS_U64 && keys->items && !keys->selection && !keys->validity &&
           !keys->dictionary;
}

static inline bb_status bb_insert_batch(bb_filter *filter, bb_keys keys) {
    if (bb_keys_are_plain(&keys)) {
        return bb_insert_u64_batch(filter, (const uint64_t *)keys.items, keys.count);
    }
    const bb_keys column = keys;
    return bb_insert_batch_ptr(filter, &column);
}

static inline bb_status bb_insert_new_batch(bb_filter *filter, bb_keys keys, uint8_t *bitmap,
                                            size_t *new_count) {
    return bb_insert_new_batch_ptr(filter, &keys, bitmap, new_count);
}

static inline size_t bb_may_contain_batch(const bb_filter *filter, bb_keys keys, uint8_t *bitmap) {
    if (bb_keys_are_plain(&keys)) {
        return bb_may_contain_u64_batch(filter, (const uint64_t *)keys.items, keys.count, bitmap);
    }
    const bb_keys column = keys;
    size_t present = 0;
    bb_may_contain_batch_ptr(filter, &column, bitmap, &present);
    return present;
}

static inline size_t bb_select_batch(const bb_filter *filter, bb_keys keys, uint64_t *positions) {
    size_t selected = 0;
    bb_select_batch_ptr(filter, &keys, positions, &selected);
    return selected;
}

static inline bb_status bb_select_batch_u32(const bb_filter *filter, bb_keys keys, uint32_t *rows,
                                            size_t *selected) {
    return bb_select_batch_u32_ptr(filter, &keys, rows, selected);
}

static inline bb_status bb_insert_shard(bb_filter *filter, bb_keys keys, unsigned shard,
                                        unsigned shards) {
    return bb_insert_shard_ptr(filter, &keys, shard, shards);
}

#include "blockbloom/builder.h"

/* ---- Whole filters ---- */

/* Adds the keys of `source`, which must have the same layout, k, size, hash and seed, and be
 * lowercased or not alike. If both state a key form, it must be the same too. The destination
 * keeps its own labels. */
BB_API bb_status bb_merge(bb_filter *destination, const bb_filter *source);

/* Keeps the bits that are set in both, of filters that could merge. Every common key still passes.
 * The rate is at most that of either filter, but above that of one built from the common keys; and
 * a key of just one filter passes at the other's full rate. bb_estimate then gives the rate for
 * keys of neither, and overcounts the keys. Needs the destination to itself. */
BB_API bb_status bb_intersect(bb_filter *destination, const bb_filter *source);

/* Folds the filter to the smallest size that it can reach with a rate of at most `fpr`, as
 * bb_estimate would give it, and frees the rest. It can reach any divisor of its number of blocks
 * (see bb_options.foldable), and then has the very bits of a filter built at that size. If no
 * smaller size will do it stays as it is, at whatever rate it has. That is BB_ERROR_UNREACHABLE if
 * it holds more than about n + 3 sqrt(n) keys, where n would meet `fpr`. If for want of a divisor
 * it stays over twice as large as its keys need, and over 1 KiB, it still folds as far as it can,
 * but the status is BB_ERROR_NO_DIVISOR. A wrapped filter folds into the start of its memory. If a
 * filter that folds states a rate, it then states `fpr`. Needs the filter to itself. */
BB_API bb_status bb_shrink(bb_filter *filter, double fpr);

/* Needs the filter to itself, even a concurrent one. */
BB_API bb_status bb_clear(bb_filter *filter);

/* The bit array, valid until bb_destroy or bb_shrink: bit i is bit i % 8 of byte i / 8. */
BB_API const void *bb_data(const bb_filter *filter);
BB_API size_t bb_size_bytes(const bb_filter *filter);

/* Options that wrap this filter's bits and, unless it is a ribbon, create an empty filter which
 * merges with it. `backend` is the one in use. */
BB_API void bb_options_of_ptr(const bb_filter *filter, bb_options *options);

static inline bb_options bb_options_of(const bb_filter *filter) {
    bb_options options;
    bb_options_of_ptr(filter, &options);
    return options;
}

typedef struct bb_stats {
    double fill; /* the fraction of bits that are set */
    double keys; /* the estimated number of distinct keys; infinite when every bit is set */
    double fpr;  /* the chance that an absent key passes these very bits */
    uint64_t reserved[5];
} bb_stats;

/* Reads the whole bit array. */
BB_API void bb_estimate_ptr(const bb_filter *filter, bb_stats *stats);

static inline bb_stats bb_estimate(const bb_filter *filter) {
    bb_stats stats;
    bb_estimate_ptr(filter, &stats);
    return stats;
}

/* ---- Storage ----
 * Files and buffers hold the same checksummed format, which every backend and every later
 * release reads. A loaded filter is not concurrent until bb_set_concurrent. */

/* Replaces a regular file atomically: after any failure or crash, the old one is whole. Follows
 * links, keeps the mode, the ACL and (as root) the owner, and refuses a read-only file. */
BB_API bb_status bb_save(const bb_filter *filter, const char *path);

/* The path may be a pipe, whose writer this waits for. Nothing may follow the filter. */
BB_API bb_status bb_load(const char *path, bb_filter **out);

/* Writes at the position of a blocking descriptor, and neither syncs nor closes it. As with write,
 * a closed pipe raises SIGPIPE. A concurrent filter is copied first. */
BB_API bb_status bb_write_fd(const bb_filter *filter, int descriptor);

/* Reads one filter from a blocking descriptor, and no byte beyond it. Memory grows with the bytes
 * that arrive, whatever size the header states. The stream's end is BB_ERROR_TRUNCATED. */
BB_API bb_status bb_read_fd(int descriptor, bb_filter **out);

BB_API size_t bb_serialized_size(const bb_filter *filter);

/* A filter that is wrapped 64 bytes into the buffer is stored in place, by adding its header. Any
 * other overlap is BB_ERROR_ARGUMENT. */
BB_API bb_status bb_serialize(const bb_filter *filter, void *buffer, size_t size);

/* The buffer may be longer than the filter in it. */
BB_API bb_status bb_deserialize(const void *buffer, size_t size, bb_filter **out);

/* Verifies the checksum, then looks keys up in place. The buffer must stay unchanged until
 * bb_destroy. Any alignment works; 64 bytes, as a mapped file has, is the fastest. */
BB_API bb_status bb_view(const void *buffer, size_t size, const bb_filter **out);

#ifdef __cplusplus
}
#endif

#endif
