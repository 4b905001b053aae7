/* The times of one workload on one machine, and from them, the time at a size that was not
 * measured.
 *
 * A kernel is one build of a subject with one k. Few kernels are timed at every size, but what size
 * costs is much the same for a layout's other k's, and for layouts that touch as many cache lines.
 * So a kernel follows whichever of those was timed closest around the size in question. */
#ifndef TOOLS_TIMINGS_H
#define TOOLS_TIMINGS_H

#include "measured.h"

enum { DATA_CACHES = 3 };

/* A filter this many times the last cache runs at the speed of memory. */
enum { BEYOND_CACHES = 4 };

/* One thread's time for one key. */
typedef struct {
    interval ns;          /* with the noise of the measurements */
    double least, most;   /* where it may lie, given that this size or k was not measured */
    double below, above;  /* the measured sizes that it was read from; equal if there was one */
    bool extrapolated;    /* well beyond the measured sizes, where size may still matter */
    const char *unstable; /* why a measurement is in doubt, or "" */
} timing;

static inline timing measured_timing(interval ns, const char *unstable) {
    return (timing){ns, ns.value, ns.value, .unstable = unstable};
}

/* Whether it should be given as a range. */
static inline bool is_rough(timing t) {
    return t.most > 1.25 * t.least;
}

typedef struct timings timings;

/* `caches` are the three levels' sizes, or 0. */
timings *timings_new(const uint64_t *caches);
void timings_free(timings *t);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(timings, timings_free)

void timings_add(timings *t, const point *kernel, double bytes, double bits_per_key, timing time);

/* False if nothing was measured near enough. A k between two measured ones gets the slower's time.
 */
bool estimate_time(const timings *t, const point *kernel, double bytes, double bits_per_key,
                   timing *time);

#endif
