#include "curve.h"

#include <math.h>

/* The time is level while the filter fits a cache, of which the keys take about half. Past that
 * it follows the share of probes that miss, which is 1 - room / size. */
double share_of_rise(const uint64_t *caches, double below, double bytes, double above) {
    double room = below;
    for (size_t level = 0; level < CURVE_CACHES; level++) {
        room = (double)caches[level] < above ? fmax(room, (double)caches[level] / 2) : room;
    }
    return bytes <= room || above <= room ? 0 : fmin(1, (1 - room / bytes) / (1 - room / above));
}
