/* How to hand a filter to `blockbloom bench` and `blockbloom pick`. A plug-in is a shared object,
 * in C or C++, that describes its filters with bb_subject and ends with BB_PLUGIN. It needs no
 * library. The built-in subjects are described the same way. See subjects.md in the docs.
 *
 * The least that a subject gives is a name, `create`, `may_contain`, and `insert` or `build`. */
#ifndef BLOCKBLOOM_SUBJECT_H
#define BLOCKBLOOM_SUBJECT_H

#include "blockbloom.h"

#ifdef __cplusplus
extern "C" {
#endif

/* Changes with any struct below. A plug-in of another version is refused. */
#define BB_SUBJECT_VERSION 2

/* Zeroed memory, aligned to 64 bytes, on the pages that every other subject gets. It is counted
 * for you, and what you do not release is freed after `destroy`. NULL when there is none left. */
typedef struct bb_subject_memory {
    void *(*allocate)(struct bb_subject_memory *self, size_t size);
    void (*release)(struct bb_subject_memory *self, void *block);
} bb_subject_memory;

/* One filter that is wanted. `plan` may change the second group. */
typedef struct bb_subject_spec {
    const char *name;    /* the subject's */
    const char *backend; /* the library's backend to use, such as "avx2"; NULL for a plug-in */
    uint64_t capacity;   /* the keys to size for */
    uint64_t keys;       /* the keys that will be inserted; differs under --loads */
    uint64_t seed;
    bool hashed; /* the words that it is given will be good hashes already */
    bool small_pages, concurrent, sharded;
    bb_subject_memory *memory; /* lasts as long as the filter; NULL while planning */

    uint64_t size_bytes;    /* the memory to use */
    uint64_t scratch_bytes; /* about how much more `build` needs while it runs */
    unsigned k;             /* the bits or slots that a key has; 0 unless asked for as NAME:K */
    double fpr;             /* the rate that it promises with `keys` in it; NaN for no promise */
} bb_subject_spec;

enum bb_subject_flags {
    BB_SUBJECT_MIXES = 1,        /* hashes words itself, so it is given integer keys as they are */
    BB_SUBJECT_SIZES_ITSELF = 2, /* its size follows from the capacity, whatever is asked */
    BB_SUBJECT_DELETES = 4,      /* keys can be removed, which `pick --deletes` asks for */
    BB_SUBJECT_CONCURRENT = 8,   /* under spec.concurrent, threads may insert and look up at once */
    BB_SUBJECT_STRINGS = 16      /* its loops take byte strings, which then are not hashed for it */
};

enum bb_subject_access { BB_SUBJECT_BATCH, BB_SUBJECT_SINGLE, BB_SUBJECT_DEPENDENT };

/* The work of one timed loop. */
typedef struct bb_subject_request {
    bb_keys keys;              /* integers, hashes or bb_bytes */
    int access;                /* with BB_SUBJECT_DEPENDENT, each key waits for the last answer */
    size_t batch;              /* keys a call, with BB_SUBJECT_BATCH */
    uint8_t *bitmap;           /* room for one batch's answers */
    const uint32_t *filter_of; /* never with batches: each key's filter; NULL for the first */
    size_t fan_out;            /* with dependent access: it is also looked up in the filters after
                                  its own, this many in all, and is present if any says so */
    unsigned shard, shards;
} bb_subject_request;

typedef size_t (*bb_subject_loop)(void *const *filters, const bb_subject_request *request);

/* Leave what you do not have NULL or 0. Lookups may run from several threads at once. */
typedef struct bb_subject {
    const char *name; /* up to 40 letters, digits and "-_.", starting with a letter */
    unsigned flags;

    /* ---- Its life ---- */
    /* Returns NULL, or why it cannot serve, as in "it needs a power of two". */
    const char *(*plan)(bb_subject_spec *spec);
    /* An empty filter, or NULL for lack of memory. The spec is as `plan` left it, and short-lived.
     */
    void *(*create)(const bb_subject_spec *spec);
    void (*destroy)(void *filter);
    /* Empties the filter. Without it, filters are destroyed and created anew. */
    void (*reset)(void *filter);
    /* Adds the keys of a filter that has the same spec. */
    void (*merge)(void *filter, const void *source);
    /* For a filter that does not use spec.memory: its size, and where that many bytes lie, if they
     * are in one piece. The size is then required. */
    uint64_t (*bytes_used)(const void *filter);
    const void *(*data)(const void *filter);

    /* ---- Keys, as 64-bit words ---- */
    /* False if there was no room. */
    bool (*insert)(void *filter, uint64_t word);
    /* Instead of `insert`, for a filter that needs all its keys at once. They may repeat. It is
     * called once on an empty filter. False if it failed. */
    bool (*build)(void *filter, const uint64_t *words, size_t count);
    bool (*may_contain)(const void *filter, uint64_t word);
    /* These return how many keys found no room, and how many may be present. The bitmap has a bit
     * for each key, and is there for a filter that wants one. */
    size_t (*insert_batch)(void *filter, const uint64_t *words, size_t count);
    size_t (*may_contain_batch)(const void *filter, const uint64_t *words, size_t count,
                                uint8_t *bitmap);

    /* ---- Whole loops, which replace the calls above and let them be inlined ---- */
    bb_subject_loop lookup_loop;     /* returns how many keys may be present */
    bb_subject_loop insert_loop;     /* returns how many found no room */
    bb_subject_loop insert_new_loop; /* returns how many were new */
    bb_subject_loop shard_loop;      /* as bb_insert_shard; returns 0 */
    bb_subject_loop each_loop;       /* a dependent lookup_loop that makes one call a key */
} bb_subject;

typedef struct bb_plugin {
    unsigned version;
    size_t count;
    const bb_subject *subjects;
} bb_plugin;

/* The one symbol that a plug-in exports. BB_PLUGIN defines it from an array of bb_subject. */
BB_API extern const bb_plugin blockbloom_plugin;
#define BB_PLUGIN(subjects)                                  \
    const bb_plugin blockbloom_plugin = {BB_SUBJECT_VERSION, \
                                         sizeof(subjects) / sizeof(bb_subject), subjects}

#ifdef __cplusplus
}
#endif

#endif
