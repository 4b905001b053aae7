/* A filter's speed, read off the records of other sizes. */
#ifndef TOOLS_CURVE_H
#define TOOLS_CURVE_H

#include "candidates.h"
#include "records/slice.h"

#define CURVE_AXES (VARY_SUBJECT | VARY(AXIS_SIZE) | VARY(AXIS_BITS))

/* The records of the library's layouts that have the workload's op, access and threads, and come
 * nearest to it otherwise. Empty if there are none. */
slice nearest_curves(const results *run, const point *workload);

/* One thread's time a key, interpolated in the logarithm of the size between the records with
 * the nearest k. Beyond the measured sizes it is the nearest one's. NaN without the layout. */
interval speed_on_curve(slice curves, const bb_plan *plan);

/* Sets each candidate's probe time, and drops those whose layout the curves lack. */
void time_from_curves(slice curves, candidates *list);

#endif
