#ifndef TOOLS_BENCHMARK_FLAGS_H
#define TOOLS_BENCHMARK_FLAGS_H

#include "cli/command.h"

/* Turns one of Google Benchmark's flags into the bench option that does its job across a sweep,
 * or hands it to the library. */
bool take_benchmark_flag(arguments *args, const char *flag);

#endif
