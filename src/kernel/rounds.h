/* Batches that take several passes: a layout with several rounds, and shards. */
#ifndef BB_ROUNDS_H
#define BB_ROUNDS_H

#include "chunk.h"

/* Also true of such a layout at k = 1, since its kernels take only mixed keys. */
BB_INLINE bool bb_takes_rounds(const bb_layout_spec *layout) {
    return layout->geometry(BB_MAX_K).rounds > 1;
}

/* Each of these may use up the chunk's keys. */
size_t bb_run_rounds(const bb_filter *filter, bb_op op, bb_chunk *chunk, uint8_t *bitmap);

/* Marks only the blocks in the `size` bytes from `start`. The chunk is at most half full. */
void bb_mark_range(const bb_filter *filter, bb_chunk *chunk, uint64_t start, uint64_t size);

#endif
