#include "runs.h"

#include <stdlib.h>

int with_runs(const arguments *args, int (*use)(const arguments *, const results *, size_t count)) {
    size_t count = (size_t)args->file_count, read = 0;
    results *runs = allocate(count, sizeof *runs);
    while (read < count && results_read_measured(args->files[read], &runs[read])) {
        read++;
    }
    int status = read == count ? use(args, runs, count) : EXIT_FAILED;
    for (size_t i = 0; i < read; i++) {
        results_free(&runs[i]);
    }
    free(runs);
    return status;
}
