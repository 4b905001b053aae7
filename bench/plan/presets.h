#ifndef BENCH_PRESETS_H
#define BENCH_PRESETS_H

#include "session.h"

/* The values of each axis, as they would be typed. Every combination is a point. An axis left
 * NULL has its usual value. */
typedef struct {
    const char *values[AXES];
    const char *rates; /* further densities, each given by the rate that it is for */
    bool is_contest;   /* at a rate, each subject comes in its fastest form: see plan_for_contest */
} sweep_block;

typedef struct {
    const char *name;
    effort effort;
    uint64_t largest_size;
    uint64_t most_keys_rebuilt;  /* for subjects whose every timed insert is a whole build */
    const sweep_block *parts[4]; /* each ends with a block that has no sizes */
} preset;

/* Fails, listing the presets, if there is none of that name. */
const preset *find_preset(const char *name);

/* NULL past the last. */
const sweep_block *preset_block(const preset *p, size_t index);

/* Whether some block lists those values on that axis. */
bool preset_has(const preset *p, axis a, const char *values);

#endif
