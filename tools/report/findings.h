/* What a run shows, worked out from its records. */
#ifndef TOOLS_FINDINGS_H
#define TOOLS_FINDINGS_H

#include "records/results.h"

enum { MAX_FINDINGS = 16 };

/* Writes plain sentences, and returns how many. */
size_t list_findings(const results *run, const char *sentences[MAX_FINDINGS]);

/* How a run compares with the first of several, in a sentence. */
const char *compare_machine(const results *first, const results *run);

/* A short "which layout when" table on standard output. */
void print_which_layout(const results *run);

#endif
