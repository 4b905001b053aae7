/* Our best layout against one opponent, for one way of calling at one size. */
#ifndef TOOLS_DUEL_H
#define TOOLS_DUEL_H

#include "measured.h"

typedef struct {
    const record *ours, *theirs;
    const char *backend; /* our instruction set */
    interval speed_up;   /* their time over ours */
} duel;

/* An array of every duel that the run allows with the subjects of that kind.
 *
 * A peer brings the best of its forms, k, compilers and call styles. At a given density it meets us
 * with the same memory and about the same rate. At a given rate, each side brings its fastest form
 * within 1.1x the memory of a classic filter, or failing that, its smallest. A rival or a plug-in
 * meets us with the same keys, and one for fixed sets meets ours for those, if that was measured.
 *
 * Those of one opponent and one setting are together, the most usual setting first and rates
 * falling, and within that, those of one way of calling. */
GArray *list_duels(const results *run, int kind);

/* A peer's library, or any other subject's name. */
const char *opponent_of(const duel *d);

/* The axes that vary within a setting. */
#define DUEL_VARIES                                                                          \
    (VARY_SUBJECT | VARY(AXIS_OP) | VARY(AXIS_ACCESS) | VARY(AXIS_BATCH) | VARY(AXIS_SIZE) | \
     VARY(AXIS_STRATEGY))

bool same_setting(const duel *a, const duel *b);

/* "long batch, avx2", "one key inline, avx512" */
phrase as_way_of_calling(const duel *d);

typedef enum { AHEAD, TIED, BEHIND } outcome;
outcome outcome_of(const duel *d);

#endif
