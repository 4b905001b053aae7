/* Keys as text, each beside the line or row that it stands in. */
#ifndef BENCH_TEXT_BATCH_H
#define BENCH_TEXT_BATCH_H

#include "lines.h"

typedef struct {
    bb_bytes *keys; /* empty for a row that has none; 16 bytes may be read past the others */
    bb_bytes *rows; /* with the ending, if the file has one */
    uint64_t *line_numbers;
    size_t count, keyless;
    size_t header; /* which row it is, or SIZE_MAX */
} text_batch;

static inline void add_row(text_batch *batch, bb_bytes row, bb_bytes key, uint64_t line_number) {
    if (is_blank(key)) {
        key.len = 0;
        batch->keyless++;
    }
    batch->keys[batch->count] = key;
    batch->rows[batch->count] = row;
    batch->line_numbers[batch->count++] = line_number;
}

/* The first row that has a key, or the count. */
static inline size_t first_key(const text_batch *batch) {
    size_t i = 0;
    while (i < batch->count && !batch->keys[i].len) {
        i++;
    }
    return i;
}

#endif
