/* How a filter's time changes between two sizes at which it is known. */
#ifndef TOOLS_CURVE_H
#define TOOLS_CURVE_H

#include "base/support.h"

enum { CURVE_CACHES = 3 };

/* A filter this many times the last cache runs at the speed of memory. */
enum { BEYOND_CACHES = 4 };

/* The share of the rise from the smaller size's time to the larger's that `bytes` has reached.
 * `caches` are the three levels' sizes, or 0. */
double share_of_rise(const uint64_t *caches, double below, double bytes, double above);

#endif
