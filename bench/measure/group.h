/* What the points of a group share. */
#ifndef BENCH_GROUP_H
#define BENCH_GROUP_H

#include "plan/session.h"

bool same_filters(const point *a, const point *b);
bool same_probes(const point *a, const point *b);

/* Whether the points differ only in their subject, so that they are rivals for one job. */
bool same_contest(const point *a, const point *b);

/* The first record that matches record i, which may be i itself. */
size_t first_alike(const record *records, size_t i, bool (*alike)(const point *, const point *));

/* The keys in each stream of probes, and in the stream of keys to insert. */
typedef struct {
    uint64_t probes, fresh;
} stream_lengths;

stream_lengths lengths_for(const session *s, const record *records, size_t count);

#endif
