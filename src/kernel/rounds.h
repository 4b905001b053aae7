/* Batches that take several passes: a layout with several blocks a key, and shards. */
#ifndef BB_ROUNDS_H
#define BB_ROUNDS_H

#include "keys/chunk.h"

/* Each of these may use up the chunk's keys. This one needs BB_GROUP of them at least. */
size_t bb_run_rounds(const bb_filter *filter, bb_op op, bb_chunk *chunk, uint8_t *bitmap);

/* Marks only the blocks in the `size` bytes from `start`. The chunk is at most a third full. */
void bb_mark_range(const bb_filter *filter, bb_chunk *chunk, uint64_t start, uint64_t size);

#endif
