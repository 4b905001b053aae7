/* A run varies many axes, and a table or a plot shows two or three. A slice is the records that
 * agree on all of the others. */
#ifndef TOOLS_SLICE_H
#define TOOLS_SLICE_H

#include "results.h"

#define VARY(a) (1U << (a))
#define VARY_SUBJECT (VARY(AXIS_SUBJECT) | VARY(AXIS_BACKEND))

typedef struct {
    const record **records; /* in the order of the run */
    size_t count;
} slice;

typedef bool (*record_test)(const record *);

/* Of the slices that hold two or more values of `spread` (any slice, for AXES), the one nearest
 * to the usual settings. Records that fail `accept` are ignored. Empty if there is none. */
slice choose_slice(const results *run, unsigned varying, axis spread, record_test accept);

/* The accepted records that agree with `like` on every axis that is not varying. */
slice slice_like(const results *run, const point *like, unsigned varying, record_test accept);

void slice_free(slice *s);

/* One record for each value of the axis: ascending, or for subjects, in order of appearance. */
slice distinct(slice from, axis a);

bool same_on_axis(const point *a, const point *b, axis which);

/* The first record that is `subject`'s and agrees with `like` on the `matching` axes, or NULL. */
const record *find_in(slice s, const char *subject, const point *like, unsigned matching);

/* The settings that the slice holds fixed, in words: "batch lookup, 12 bits a key, 1 thread". */
const char *describe_fixed(const point *p, unsigned varying);

/* "256 KiB (L2)" */
const char *describe_size(const results *run, uint64_t size_bytes);

/* A measured rate; "<" marks an upper bound. */
const char *describe_rate(const record *r);

bool is_layout_record(const record *r);

#endif
