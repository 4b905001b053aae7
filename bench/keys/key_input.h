/* A file of keys, and how to read it. */
#ifndef BENCH_KEY_INPUT_H
#define BENCH_KEY_INPUT_H

#include "base/input.h"

enum { WHOLE_LINES = -1 };

/* What a quote at the start of a cell means. Anywhere else in a cell it is a character. */
typedef enum {
    QUOTING_USUAL, /* as QUOTING_CSV; but between tabs, the quote must close within the cell */
    QUOTING_CSV,   /* RFC 4180 */
    QUOTING_NONE
} quoting_rule;

/* A file has a key a line, unless it is named as a table or has a column, a delimiter or a quoting.
 */
typedef struct {
    const char *path;   /* or "-" */
    const char *column; /* a name in the header row, a number from 1, or NULL for the only one */
    int delimiter;      /* 0 for what the file's name implies, or WHOLE_LINES */
    bool integers;
    quoting_rule quoting;
    bool lowercase; /* turns A to Z in the keys into a to z */
    bool every_row; /* a header, a blank line and a row with an empty key come too, as nulls */
    watcher watch;
} key_input;

#endif
