/* Times candidates on this machine, side by side, at their real size or a smaller one. */
#ifndef TOOLS_TRIAL_H
#define TOOLS_TRIAL_H

#include "plan/session.h"
#include "ranking/candidate.h"

typedef struct {
    effort effort;
    uint64_t most_keys;  /* beyond this, filters are scaled down; 0 for no such limit */
    double most_seconds; /* the same, though never so far that a filter fits the caches */
    const char *label;   /* for the progress bar */
} trial;

typedef struct {
    uint64_t keys;     /* that the filters held */
    const char *limit; /* what kept that below the real count, or NULL */
    bool into_cache;   /* whether a filter then fitted the caches better than the real one will */
} trial_scale;

/* Sets the candidates' times and rates. */
bool run_trial(session *s, const need *n, trial t, candidate *list, size_t count,
               trial_scale *scale);

#endif
