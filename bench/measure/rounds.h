/* Times a group's points in rounds, so that whatever disturbs one subject disturbs its rivals too.
 * Sample i of every record is from round i. */
#ifndef BENCH_ROUNDS_H
#define BENCH_ROUNDS_H

#include "workload.h"

/* Told the share of the group that is done, from 0 to 1. */
typedef struct {
    void (*report)(void *context, double done);
    void *context;
} progress_sink;

/* Asked after the planned rounds, and after each further one. `going_on` says which points were in
 * the last round; it clears those for which another could change no conclusion. */
typedef struct {
    void (*choose)(void *context, const record *records, size_t count, bool *going_on);
    void *context;
} referee;

/* Keeps every point of a contest in while one is too scattered, or too close to the fastest to
 * call. It needs no context. */
void keep_open_contests(void *context, const record *records, size_t count, bool *going_on);

/* Whether more rounds could still turn a tie into a win. */
bool is_undecided(interval ratio);

bool time_rounds(workload *workloads, record *records, size_t count, referee judge,
                 progress_sink progress);

#endif
