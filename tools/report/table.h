/* Findings as data: sentences and tables, which the terminal and the page each show their way. */
#ifndef TOOLS_TABLE_H
#define TOOLS_TABLE_H

#include "base/stats.h"
#include "base/units.h"

#include <stdio.h>

/* The note of a table that shows records. */
#define KEY_TO_MARKS \
    "? is unstable; a rate with < is an upper bound, and one with ~ comes from the model."

typedef enum { TONE_PLAIN, TONE_GOOD, TONE_BAD } tone;

typedef struct {
    char *text;
    double number; /* what it is sorted by; NaN for words, which are also aligned left */
    tone tone;
} cell;

typedef struct {
    char *title;
    const char *note; /* how to read it, or NULL */
    GPtrArray *rows;  /* of arrays of cells; the first holds the headings */
} table;

/* Starts the row of headings. */
table *new_table(const char *title_format, ...) PRINTF_LIKE(1);
void free_table(table *t);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(table, free_table)

/* An array that owns its tables. */
GPtrArray *new_tables(void);

void table_row(table *t);

/* Each adds to the last row. The cell that is returned is good until the next is added. */
cell *table_words(table *t, const char *format, ...) PRINTF_LIKE(2);
cell *table_number(table *t, double number, const char *format, ...) PRINTF_LIKE(3);

/* Sets the cell where the row that starts with that name meets the column of that heading. It adds
 * either one if it is new, and cells that are never set show "-". */
cell *table_put(table *t, const char *row_name, const char *heading, double number,
                const char *text);

/* Adds to the headings, at any time. */
void table_headings(table *t, const char *first, ...) G_GNUC_NULL_TERMINATED;

/* Without the headings. */
static inline size_t table_length(const table *t) {
    return t->rows->len - 1;
}

/* Row 0 is the headings. NULL beyond the end of a row. */
const cell *table_cell(const table *t, size_t row, size_t column);

bool is_numeric_column(const table *t, size_t column);

/* After a blank line. Prints nothing for a table without rows. */
void print_table(const table *t);
void print_tables(const GPtrArray *tables);

/* An array that owns its texts. */
GPtrArray *new_sentences(void);
void say(GPtrArray *sentences, const char *format, ...) PRINTF_LIKE(2);
void print_sentences(const char *before_each, const GPtrArray *sentences);

/* "a", "a and b", "a, b and c". The caller frees it. */
char *join_words(const GPtrArray *words);

/* "1.25x (1.21-1.30)" */
phrase as_ratio(interval ratio);

#endif
