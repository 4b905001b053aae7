/* Where the cells of a table's row start and end. libcsv, which copies every byte of every cell,
 * is several times slower, and cannot stop at the key's cell. */
#ifndef BENCH_CELLS_H
#define BENCH_CELLS_H

#include "lines.h"

typedef enum {
    CELL_PLAIN,
    CELL_QUOTED,
    CELL_ESCAPED, /* quoted, with doubled quotes inside */
    CELL_OPEN,    /* its closing quote has not come yet */
    CELL_OVERRUN  /* more text follows its closing quote */
} cell_kind;

/* The first such byte, or `end`. May read 15 bytes past that. For cells, which are short, this is
 * faster than a call to memchr. */
static inline const char *find_byte(const char *text, const char *end, char byte) {
    for (; text < end; text += 16) {
        unsigned found = find_in_16(text, byte);
        if (found) {
            text += __builtin_ctz(found);
            break;
        }
    }
    return text < end ? text : end;
}

/* Goes on through a cell whose quote is open, and leaves *at after the closing quote or at `end`.
 * *escaped is set if a doubled quote is passed. */
static inline cell_kind close_quote(const char **at, const char *end, char delimiter,
                                    bool *escaped) {
    const char *quote = find_byte(*at, end, '"');
    while (quote + 1 < end && quote[1] == '"') {
        *escaped = true;
        quote = find_byte(quote + 2, end, '"');
    }
    *at = quote < end ? quote + 1 : end;
    return quote == end                     ? CELL_OPEN
           : *at < end && **at != delimiter ? CELL_OVERRUN
           : *escaped                       ? CELL_ESCAPED
                                            : CELL_QUOTED;
}

/* What a whole cell says. An escaped one is written to *spare, which is moved past it. */
static inline bb_bytes cell_value(bb_bytes cell, cell_kind kind, char **spare) {
    if (kind == CELL_PLAIN) {
        return cell;
    }
    const char *text = (const char *)cell.data + 1, *end = text + cell.len - 2;
    if (kind == CELL_QUOTED) {
        return (bb_bytes){text, cell.len - 2};
    }
    const char *value = *spare;
    for (; text < end; text += *text == '"' ? 2 : 1) {
        *(*spare)++ = *text;
    }
    return (bb_bytes){value, (size_t)(*spare - value)};
}

#endif
