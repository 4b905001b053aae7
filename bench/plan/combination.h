/* Which combinations of axis values are measurements, whatever the subject. */
#ifndef BENCH_COMBINATION_H
#define BENCH_COMBINATION_H

#include "records/record.h"

/* NULL, or why the axis means nothing to the point. */
const char *why_axis_is_idle(axis a, const point *p);

/* Resets the idle axes, so that the point is measured once, and works out its capacity. Returns
 * NULL, or why there is no such measurement. */
const char *settle_combination(point *p);

#endif
