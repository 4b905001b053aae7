#ifndef TOOLS_SUMMARY_H
#define TOOLS_SUMMARY_H

#include "records/results.h"

/* A short table for each kind of operation in the run, and then the findings. */
void print_summary(const results *run);

#endif
