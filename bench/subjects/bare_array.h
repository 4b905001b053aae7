/* The life of a subject that is nothing but an array of bits. */
#ifndef BENCH_BARE_ARRAY_H
#define BENCH_BARE_ARRAY_H

#include <blockbloom_subject.h>

typedef struct {
    uint8_t *bits;
    uint64_t size;
    uint64_t room; /* the size, and what a subject's own rounding may overrun it by */
} bare_array;

/* For a filter that has a bare_array as its first member. False for lack of memory. */
bool bare_array_open(bare_array *array, const bb_subject_spec *spec, uint64_t slack);

void *bare_array_create(const bb_subject_spec *spec);
void bare_array_destroy(void *array);
void bare_array_reset(void *array);
void bare_array_merge(void *array, const void *source);
uint64_t bare_array_bytes(const void *array);
const void *bare_array_data(const void *array);

/* Members of a bb_subject: for any filter that starts with a bare_array, and for one that is no
 * more than that and merges by OR. */
#define BARE_ARRAY_UPKEEP                                                                     \
    .destroy = bare_array_destroy, .reset = bare_array_reset, .bytes_used = bare_array_bytes, \
    .data = bare_array_data
#define BARE_ARRAY_LIFE .create = bare_array_create, .merge = bare_array_merge, BARE_ARRAY_UPKEEP

#endif
