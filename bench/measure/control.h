/* Fixed work that is timed beside every group, to tell a slower host from slower code. It shares
 * nothing with the library. Runs are compared through it, so its loop must never change. */
#ifndef BENCH_CONTROL_H
#define BENCH_CONTROL_H

#include "harness/slices.h"
#include "plan/session.h"

typedef struct {
    const session *session;
    uint64_t *words;
    uint64_t count, next_key, keys_a_slice;
} control;

/* The memory that a group with this point gives it, and the time that it takes in a round. */
uint64_t control_bytes(const point *p);
double control_seconds(const session *s);

/* Close it even after a failure. */
bool control_open(control *c, const session *s, const point *p);
void control_close(control *c);

sample time_control(control *c);

#endif
