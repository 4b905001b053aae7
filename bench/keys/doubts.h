/* Notes on string keys that may not be what their owner thinks. No key is changed or refused. */
#ifndef BENCH_DOUBTS_H
#define BENCH_DOUBTS_H

#include "base/units.h"
#include "text_batch.h"

/* Each note is given once a file. */
typedef struct {
    bool may_be_table; /* nothing has said so, or denied it */
    bool noted_space, noted_encoding, noted_accent;
} doubts;

void note_doubts(doubts *d, const line_reader *lines, const text_batch *texts, bool has_first_key);

/* The first of tab, semicolon, bar and comma, but for `except`, that the line has outside quotes;
 * else the colon of a line such as "name:12"; else 0. `count` is how often the line has it. */
char likely_delimiter(bb_bytes line, char except, size_t *count);

/* As the user would give it to --delimiter. */
phrase as_delimiter(char delimiter);

#endif
