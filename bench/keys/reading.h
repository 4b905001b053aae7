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

/* Counts the batch. After the first second it shows a line on a terminal, which the last, empty
 * batch removes; anywhere else it prints one, ever more seldom. */
void reading_advance(reading *r, const key_batch *batch);

#endif
