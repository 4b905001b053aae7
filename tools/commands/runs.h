/* The result files that a subcommand was given. */
#ifndef TOOLS_RUNS_H
#define TOOLS_RUNS_H

#include "cli/command.h"
#include "records/results.h"

/* Reads them all, then calls `use`. Returns the exit status. */
int with_runs(const arguments *args, int (*use)(const arguments *, const results *, size_t count));

#endif
