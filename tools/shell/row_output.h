/* Users' lines and rows on standard output. Not stdio, which cannot say how much of its buffer was
 * written when a write fails or is interrupted. */
#ifndef TOOLS_ROW_OUTPUT_H
#define TOOLS_ROW_OUTPUT_H

#include "base/input.h"

#include <blockbloom.h>

enum { OUTPUT_BYTES = 128 * 1024 };

/* Starts zeroed, but for `limit`. */
typedef struct {
    size_t limit; /* up to OUTPUT_BYTES; only a longer text is split between writes */
    watcher watch;
    uint64_t written;
    bool closed; /* the reader has gone; that failure alone is not reported */
    size_t used;
    char buffer[OUTPUT_BYTES];
} row_output;

/* Like grep, ends a last line that has no ending. */
bool print_rows(row_output *out, bb_bytes rows, char ending);

/* Call it after each batch, so that lines from a slow pipe come out as they go in. */
bool flush_rows(row_output *out);

#endif
