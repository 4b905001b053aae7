/* Makes sure that every value which the user gave ends up in some point. */
#ifndef BENCH_EFFECTS_H
#define BENCH_EFFECTS_H

#include "axis_values.h"

/* What became of each typed word, for each axis. Starts zeroed. */
typedef struct {
    GPtrArray *words[AXES];
} effects;

/* Tells that the value went into a point, or with `why`, that this time it did not. */
void effects_tell(effects *e, axis a, const axis_value *value, const char *why);

/* Fails, naming the first word that never took effect and the cause. */
bool effects_check(const effects *e);

void effects_free(effects *e);

#endif
