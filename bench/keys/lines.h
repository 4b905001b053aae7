/* Text files as editors and exports save them. */
#ifndef BENCH_LINES_H
#define BENCH_LINES_H

#include "base/support.h"

#include <blockbloom.h>

typedef struct {
    const char *name;
    char *contents; /* the caller frees it */
    const char *next, *end;
    size_t line_number;
} line_reader;

/* Reads a whole file, or standard input for "-". Refuses what is not 8-bit text. */
bool lines_open(const char *path, line_reader *reader);

/* Gives the next line that is not blank, without its ending. */
bool lines_next(line_reader *reader, bb_bytes *line);

/* How many lines lines_next has left to give. */
size_t lines_left(line_reader reader);

#endif
