#ifndef BENCH_PLUGIN_H
#define BENCH_PLUGIN_H

/* Adds the subjects of shared objects to the registry, or fails naming the file and the cause.
 * The list ends with NULL. */
bool load_plugins(const char *const *paths);

#endif
