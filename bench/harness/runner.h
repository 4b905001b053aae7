/* Google Benchmark, for C. */
#ifndef BENCH_RUNNER_H
#define BENCH_RUNNER_H

#include <stdbool.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

/* One wall-clock span, and the keys that all threads handled in it. */
typedef struct {
    double seconds, keys;
    uint64_t iterations; /* of each thread */
} timing;

typedef struct {
    const char *name;
    unsigned threads;
    uint64_t iterations; /* or 0, to run as many as fill min_seconds */
    double min_seconds;
    /* Runs on every thread, once for all of its iterations. Thread 0's timing counts. */
    timing (*body)(void *context, unsigned thread, uint64_t iterations);
    void *context;
} runner_job;

/* Hands Google Benchmark one of its own flags; false if it has no such flag. */
bool runner_take_flag(const char *flag);

/* Returns NULL, or what went wrong. */
const char *runner_run(const runner_job *job, timing *result);

const char *runner_version(void);

#ifdef __cplusplus
}
#endif

#endif
