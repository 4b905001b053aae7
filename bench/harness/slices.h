/* Times work in slices that are short enough to fall between disturbances, and takes the spoiled
 * ones again. */
#ifndef BENCH_SLICES_H
#define BENCH_SLICES_H

#include "barrier.h"
#include "disturbance.h"

/* Well within the shortest turn that a scheduler gives, and far above the cost of the clocks. */
constexpr double SLICE_SECONDS = 250e-6;

/* One wall-clock span, and the keys that all threads handled in it. */
typedef struct {
    double seconds, keys;
} span;

typedef struct {
    double ns_per_key, slice_seconds;
    uint64_t kept, spoiled; /* slices */
    disturbance flaw;       /* set if too few slices were clean */
} sample;

/* The slices of one sample. Start it zeroed, but for the first two members. */
typedef struct {
    uint64_t wanted;
    /* How many slices make one pass over work that changes as it goes, such as filling a filter.
     * With 1, all slices are alike. */
    uint64_t parts;
    uint64_t taken;
    GArray *spans[DISTURBANCES];
} slice_tally;

void tally_slice(slice_tally *tally, span slice, disturbance verdict);
bool tally_is_complete(const slice_tally *tally);

/* Also frees the tally. */
sample tally_finish(slice_tally *tally);

/* What the threads of one sample share. */
typedef struct {
    unsigned threads;
    /* Each is called on every thread, with its `worker` and the slice's number. `prepare` may be
     * NULL, and is not watched. Thread 0's span counts. */
    void (*prepare)(void *worker, uint64_t slice);
    span (*work)(void *worker, uint64_t slice);
    slice_tally tally;
    barrier gate;
    atomic_uint verdicts; /* a bit for each disturbance that some thread saw */
    bool complete;
} slicer;

/* Every thread calls this, and returns once the tally is complete. */
void take_slices(slicer *s, unsigned thread, void *worker, core_gauge *gauge);

#endif
