/* A part of a batch, as the words that the kernels take. It lives on the stack. */
#ifndef BB_CHUNK_H
#define BB_CHUNK_H

#include "column.h"

/* As many keys as leave a batch within 16 KiB of stack. The other frames are a little larger
 * with clang, and much larger in a debug build. */
#ifdef BB_DEBUG_BUILD
enum { BB_CHUNK = 512 };
#elif defined(__clang__)
enum { BB_CHUNK = 960 };
#else
enum { BB_CHUNK = 1024 };
#endif
enum { BB_CHUNK_BITMAP_WORDS = BB_CHUNK / 64 + 2, BB_SHARD_CHUNK = BB_CHUNK / 3 / 64 * 64 };

typedef struct {
    const uint64_t *keys; /* the caller's own, or `scratch` */
    size_t count;         /* without the nulls */
    bool mixed;
    uint64_t valid[BB_CHUNK_BITMAP_WORDS]; /* where nulls are dropped: the rows that are kept */
    alignas(BB_LINE_BYTES) uint64_t scratch[BB_CHUNK];
} bb_chunk;

/* Reads `count` keys from position `first`, at most BB_CHUNK. Only integers may keep their nulls.
 */
void bb_read_chunk(const bb_filter *filter, const bb_keys *keys, size_t first, size_t count,
                   bool drops_nulls, bb_chunk *chunk);

/* Clears the bits of those keys that are null, and returns how many it cleared. */
size_t bb_clear_nulls(const bb_keys *keys, size_t first, size_t count, uint64_t *bits);

#endif
