/* Chooses which candidates are worth timing in full, since there may be hundreds.
 *
 * Every subject and k is first timed in a filter that fits the caches. Then a few heats time the
 * most promising at their real size. The times so far forecast those of the rest, just as a results
 * file's would. The best forecasts go to the final, and only its times are reported. */
#ifndef TOOLS_SEARCH_H
#define TOOLS_SEARCH_H

#include "trial.h"

/* What times a list of candidates: this machine, or in the tests, a made-up one. It may drop a peer
 * or rival that cannot be built. */
typedef struct {
    bool (*run)(void *context, trial t, GArray *list);
    void *context;
    const uint64_t *caches;
} stopwatch;

/* Leaves the finalists in the list. With `exhaustive`, those are all that could possibly win. */
bool search(stopwatch watch, const need *n, bool exhaustive, GArray *list);

#endif
