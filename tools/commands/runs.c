#include "runs.h"

GArray *read_runs(const char *const *paths, size_t count) {
    g_autoptr(GArray) runs = g_array_new(FALSE, FALSE, sizeof(results));
    g_array_set_clear_func(runs, (GDestroyNotify)results_free);
    for (size_t i = 0; i < count; i++) {
        results run;
        if (!results_read_measured(paths[i], &run)) {
            return nullptr;
        }
        g_array_append_val(runs, run);
    }
    return g_steal_pointer(&runs);
}

int with_runs(const arguments *args, int (*use)(const arguments *, const results *, size_t count)) {
    g_autoptr(GArray) runs = read_runs((const char *const *)args->files, (size_t)args->file_count);
    return runs ? use(args, (results *)(void *)runs->data, runs->len) : EXIT_FAILED;
}
