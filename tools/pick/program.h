/* How to make the chosen filter, which must be one of ours. The caller frees each text. */
#ifndef TOOLS_PROGRAM_H
#define TOOLS_PROGRAM_H

#include "ranking/candidate.h"

/* The declaration of its bb_options. */
char *options_for(const need *n, const candidate *c);

/* A whole C program that creates the filter, and uses it through the calls that were timed. */
char *program_for(const need *n, const candidate *c);

/* The `blockbloom build` line for one such filter. `key_options` name the keys and how to read
 * them, already quoted. NULL for hashes, which that command does not read. */
char *build_line_for(const need *n, const candidate *c, const char *key_options);

#endif
