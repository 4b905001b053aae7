/* Google Benchmark, for C. */
#ifndef BENCH_RUNNER_H
#define BENCH_RUNNER_H

#ifdef __cplusplus
extern "C" {
#endif

typedef struct {
    const char *name;
    unsigned threads;
    /* Runs once on every thread, and keeps its own time: what Google Benchmark's times mean for
     * several threads changes from one version to the next. */
    void (*body)(void *context, unsigned thread);
    void *context;
} runner_job;

/* Returns NULL, or what went wrong. */
const char *runner_run(const runner_job *job);

const char *runner_version(void);

#ifdef __cplusplus
}
#endif

#endif
