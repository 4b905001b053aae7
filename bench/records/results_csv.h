#ifndef TOOLS_CSV_H
#define TOOLS_CSV_H

#include "results.h"

/* One row a record, on standard output. */
void print_csv(const results *runs, size_t count);

#endif
