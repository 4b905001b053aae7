/* A run varies many axes, and a table or a plot shows two or three. A slice is the records that
 * agree on all of the others. */
#ifndef BENCH_SLICE_H
#define BENCH_SLICE_H

#include "describe.h"
#include "results.h"

typedef struct {
    const record **records; /* in the order of the run */
    size_t count;
} slice;

void slice_free(slice *s);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(slice, slice_free)

/* Wherever a function takes one, NULL accepts every record. */
typedef bool (*record_test)(const record *);

slice slice_of_run(const results *run, record_test accept);

/* The accepted records that agree with `like` on every axis that is not varying. */
slice slice_like(const results *run, const point *like, unsigned varying, record_test accept);

/* Of the slices that hold two or more values of `spread` (any slice, for AXES), the one nearest
 * to the usual settings. Empty if there is none. */
slice choose_slice(const results *run, unsigned varying, axis spread, record_test accept);

/* An array of slices, one for each combination of values of the axes, in order of appearance.
 * It owns them. */
GArray *split_slice(slice from, unsigned axes);

/* The same, with another function in place of axes_key. */
GArray *split_by_key(slice from, uint64_t (*key_of)(const point *, unsigned axes), unsigned axes);

/* One record for each value of the axis: ascending, or for subjects, in order of appearance. */
slice distinct(slice from, axis a);

bool same_on_axis(const point *a, const point *b, axis which);
bool same_on_axes(const point *a, const point *b, unsigned axes);

/* A hash of the point's values on those axes. It holds only within one process. */
uint64_t axes_key(const point *p, unsigned axes);

/* How far the point is from the usual settings on those axes; about 1 for each that differs. */
double oddness(const point *p, unsigned axes);

/* The first record that is `subject`'s and agrees with `like` on the `matching` axes, or NULL. */
const record *find_in(slice s, const char *subject, const point *like, unsigned matching);

#endif
