/* Progress through a long input. */
#ifndef BENCH_READING_H
#define BENCH_READING_H

#include "key_reader.h"

typedef struct {
    const char *path;
    uint64_t keys;
    double started, due;
} reading;

reading reading_start(const char *path);

/* For a command that prints lines. On a terminal they are progress enough, and would run into a
 * status line. */
reading reading_start_beside_output(const char *path);

/* Counts the batch. After the first second it shows a line on a terminal, which the last, empty
 * batch removes. */
void reading_advance(reading *r, const key_batch *batch);

#endif
