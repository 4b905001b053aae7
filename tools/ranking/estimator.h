/* The one way from records to answers. Given a number of keys and a rate, it gives each subject's
 * k, size and time. A layout's size comes from the library's model; another subject's is read
 * between the densities that it was measured at. A record of another workload never stands in. */
#ifndef TOOLS_ESTIMATOR_H
#define TOOLS_ESTIMATOR_H

#include "candidate.h"

/* One workload of one run. */
typedef struct {
    const results *run;
    const char *label, *backend;
    slice records; /* those with a rate */
    timings *probes, *inserts, *fills;
} estimator;

/* `label` names the run in sentences. A `backend` of NULL is the run's leading one. */
estimator *estimator_new(const results *run, const char *label, const point *workload,
                         const char *backend);
void estimator_free(estimator *e);

/* Whether the two differ on an axis that is part of a workload. */
bool workloads_differ_on(axis a, const point *p, const point *q);

/* Every candidate that keeps within the need's ceilings, and has a time. None, if the run is
 * too far from that number of keys. */
GArray *estimate_candidates(const estimator *e, const need *n);

#endif
