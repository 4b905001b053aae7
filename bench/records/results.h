/* Result files: JSON in Google Benchmark's shape (docs/formats.md). */
#ifndef BENCH_RESULTS_H
#define BENCH_RESULTS_H

#include "record.h"

#include <jansson.h>
#include <stdio.h>

enum { RESULTS_FORMAT = 1 };

typedef struct {
    const char *path;
    json_t *context;
    record *records;
    size_t count, room;
} results;

void results_add(results *run, const record *measured);
void results_free(results *run);

/* Reads any valid file, even one without records; "-" is standard input. Failures name the file
 * and the cause. */
bool results_read(const char *path, results *run);

/* The same for reporting: refuses an empty run, and warns of an unfinished one. */
bool results_read_measured(const char *path, results *run);

/* Whether it has fewer points than were planned. */
bool is_cut_short(const results *run);

/* A sentence, without its full stop, on the subjects that failed, or NULL. The caller frees it. */
char *describe_failures(const results *run);

/* The file's contents. The caller frees them. */
char *results_to_json(const results *run);

/* Items of the context: "" or 0 when absent. */
const char *context_text(const results *run, const char *key);
double context_number(const results *run, const char *key);

/* The size of the data cache at level 1, 2 or 3, or 0. */
uint64_t context_cache(const results *run, int level);

/* A JSON string. Bytes that are not UTF-8 become the replacement character. */
json_t *json_text(const char *value);

#endif
