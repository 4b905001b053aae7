/* Users' keys in batches as they arrive: the one reader behind every command. */
#ifndef BENCH_KEY_READER_H
#define BENCH_KEY_READER_H

#include "key_input.h"

#include <blockbloom.h>

/* Valid until the next batch is read. */
typedef struct {
    bb_keys keys;
    const bb_bytes *rows; /* for each key, its whole line or row with any ending */
    const uint64_t *line_numbers;
    size_t header;     /* which row is a table's header, or SIZE_MAX */
    char ending;       /* the last byte of the file's line ending */
    double share_read; /* of the file; NaN for a pipe */
} key_batch;

static inline bool has_key(const key_batch *batch, size_t row) {
    return !batch->keys.validity || batch->keys.validity[row / 8] >> row % 8 & 1;
}

typedef struct key_reader key_reader;

/* Whether the name ends in .csv or .tsv. */
bool is_named_as_table(const char *path);

/* Failures name the file, the line and the cause. A batch is empty only at the end. */
key_reader *key_reader_open(const key_input *source);
bool key_reader_next(key_reader *reader, key_batch *batch);
void key_reader_close(key_reader *reader);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(key_reader, key_reader_close)

/* Decimal or 0x, signed or not, in 64 bits. Returns NULL, or what is wrong with the text. */
const char *parse_integer_key(bb_bytes text, uint64_t *value);

#endif
