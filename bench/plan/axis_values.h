/* Reads the typed list of one axis, expanding the words that stand for this machine's values. */
#ifndef BENCH_AXIS_VALUES_H
#define BENCH_AXIS_VALUES_H

#include "session.h"

enum { MAX_AXIS_VALUES = 256 };

typedef struct {
    double number;    /* for a subject: its k, or 0 */
    const char *name; /* of a subject or a backend; "" is the default backend */
    const char *word; /* what was typed for it, such as "all"; interned. NULL if nothing was */
    double rate;      /* of a density that was given as a rate; otherwise 0 */
} axis_value;

typedef struct {
    axis_value items[MAX_AXIS_VALUES];
    size_t count;
} axis_values;

/* `typed` may be NULL, for the axis's usual value. `largest_size` bounds the size called DRAM.
 * Plug-ins join every list of subjects that names none of them. A wrong value fails with one line
 * that names it. */
bool parse_axis(const session *s, axis a, const char *typed, uint64_t largest_size,
                axis_values *out);

/* Adds to the densities one for each typed rate: what an ideal classic filter needs for it. */
bool parse_rates(const char *typed, axis_values *densities);

#endif
