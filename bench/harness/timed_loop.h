/* An ordinary Google Benchmark program, for C: that library times the loops, reads its own flags
 * and prints its own output. */
#ifndef BENCH_TIMED_LOOP_H
#define BENCH_TIMED_LOOP_H

#include <stddef.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct timed_loop timed_loop;

/* The body is entered several times. It sets up, then works while loop_goes_on. `what` must
 * outlive the run, and the name need not. */
void loop_register(const char *name, void (*body)(timed_loop *, const void *what, size_t size),
                   const void *what, size_t size);

bool loop_goes_on(timed_loop *loop);

/* Leave the work between them out of the time. The pair itself adds some hundred nanoseconds. */
void loop_pause(timed_loop *loop);
void loop_resume(timed_loop *loop);

/* Adds the columns per_key, which is the time over the keys of one iteration, and matches. */
void loop_count_keys(timed_loop *loop, size_t keys, size_t matches);

/* Reports the error in place of a time, and fails the program. The body must then return. */
void loop_fail(timed_loop *loop, const char *why);

/* Adds a line to the output's header. */
void loops_describe(const char *key, const char *value);

/* Runs the loops that the flags select, and returns the program's exit status. */
int loops_run(int argc, char **argv);

#ifdef __cplusplus
}
#endif

#endif
