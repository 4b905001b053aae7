/* Google Benchmark's flags. The library times one slice of one point at a time, so none of them
 * would work if it were passed on: each becomes an option of bench, or is refused. */
#ifndef TOOLS_BENCHMARK_FLAGS_H
#define TOOLS_BENCHMARK_FLAGS_H

#include "cli/command.h"

#define BENCHMARK_FLAG_PREFIX "--benchmark_"

bool take_benchmark_flag(arguments *args, const char *flag);

/* The library also reads its flags from BENCHMARK_* variables; says that bench does not. */
void note_benchmark_variables(void);

#endif
