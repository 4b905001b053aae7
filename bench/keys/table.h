/* One column of a CSV or TSV file. */
#ifndef BENCH_TABLE_H
#define BENCH_TABLE_H

#include "key_input.h"
#include "text_batch.h"

typedef struct table table;

/* A delimiter that the source does not name is checked against the first row. */
table *table_new(const key_input *source, char delimiter);
void table_free(table *t);

/* Adds the rows that end in these lines, and has the reader carry over one that does not. An empty
 * batch of lines ends the table. Failures name the line and the cause. */
bool table_take(table *t, line_reader *lines, text_batch *batch);

#endif
