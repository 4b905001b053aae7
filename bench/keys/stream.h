/* Keys laid out in memory, ready to be timed.
 *
 * A source numbers its distinct keys from 0. The first `members` are in the filters, and all
 * later ones are absent. */
#ifndef BENCH_STREAM_H
#define BENCH_STREAM_H

#include "key_file.h"
#include "records/record.h"

typedef struct {
    const point *at;      /* the kind and length of keys, and the number of filters */
    const key_file *file; /* or NULL */
    uint64_t seed, members;
} key_source;

typedef struct {
    bb_keys keys;
    uint32_t *filter_of; /* which filter each key goes to; NULL if there is one */
    uint64_t *words;
    bb_bytes *strings;
    char *text;
} stream;

/* How many absent keys there are. */
uint64_t absent_keys(const key_source *source);

/* Each refills a stream, which starts zeroed. */
void stream_range(stream *s, const key_source *source, uint64_t first, size_t count);
void stream_probes(stream *s, const key_source *source, double hit_rate, int probes, size_t count);
void stream_free(stream *s);

/* The memory that a key of the source takes in a stream. */
uint64_t stream_bytes_per_key(const point *at, const key_file *file);

#endif
