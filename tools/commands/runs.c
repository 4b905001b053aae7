#include "runs.h"

int with_runs(const arguments *args, int (*use)(const arguments *, const results *, size_t count)) {
    size_t count = (size_t)args->file_count, read = 0;
    g_autofree results *runs = g_new0(results, count);
    while (read < count && results_read_measured(args->files[read], &runs[read])) {
        read++;
    }
    int status = read == count ? use(args, runs, count) : EXIT_FAILED;
    for (size_t i = 0; i < read; i++) {
        results_free(&runs[i]);
    }
    return status;
}
