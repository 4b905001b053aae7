/* Users' keys in batches as they arrive: the one reader behind bench, pick, build and query. */
#ifndef BENCH_KEY_READER_H
#define BENCH_KEY_READER_H

#include "base/support.h"

#include <blockbloom.h>

enum { WHOLE_LINES = -1 };

/* A file has a key a line, unless it is named as a table or has a column or a delimiter. */
typedef struct {
    const char *path;   /* or "-" */
    const char *column; /* as for table_new */
    int delimiter;      /* 0 for what the file's name implies, or WHOLE_LINES */
    bool integers;
} key_input;

/* Valid until the next batch is read. */
typedef struct {
    bb_keys keys;
    const bb_bytes *rows; /* for each key, its whole line or row with any ending */
    bb_bytes header;      /* a table's */
    double share_read;    /* of the file; NaN for a pipe */
} key_batch;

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
