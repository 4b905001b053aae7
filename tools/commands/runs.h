/* The result files that a subcommand was given. */
#ifndef TOOLS_RUNS_H
#define TOOLS_RUNS_H

#include "cli/command.h"
#include "records/results.h"

/* An array that owns their results; NULL, with a message, if one cannot be read. */
GArray *read_runs(const char *const *paths, size_t count);

/* Reads them all, then calls `use`. Returns the exit status. */
int with_runs(const arguments *args, int (*use)(const arguments *, const results *, size_t count));

#endif
