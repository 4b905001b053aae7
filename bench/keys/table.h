/* One column of a CSV or TSV file. */
#ifndef BENCH_TABLE_H
#define BENCH_TABLE_H

#include "lines.h"

/* Keys as text, each beside the line or row that it stands in. */
typedef struct {
    bb_bytes *keys, *rows; /* a row has its ending, if the file has one */
    uint64_t *line_numbers;
    size_t count;
} text_batch;

typedef struct table table;

/* `column` is a name in the header row, a number from 1 in a table that has no header, or NULL for
 * the only one. A delimiter that the user did not `choose` is checked against the first row. */
table *table_new(const char *file_name, const char *column, char delimiter, bool chosen);
void table_free(table *t);

/* Fills `batch` from the rows that end in these lines; it is valid until the next call. An empty
 * batch of lines ends the table. Failures name the line and the cause. */
bool table_take(table *t, const line_reader *lines, text_batch *batch);

/* The header row as it was written; empty if there is none, or none so far. */
bb_bytes table_header(const table *t);

/* Which of the usual delimiters a line has outside quotes, or 0; `count` is how often. */
char find_delimiter(bb_bytes line, const char *among, size_t *count);

#endif
