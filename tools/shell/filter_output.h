/* Writing a filter to the file that the user names; "-" is standard output. */
#ifndef TOOLS_FILTER_OUTPUT_H
#define TOOLS_FILTER_OUTPUT_H

#include "base/save.h"
#include "cli/command.h"

#include <blockbloom.h>

/* Holds the file of --out, once any other run is done with it. Without --force, refuses one that
 * holds something other than a filter. Returns the exit status so far. Release the file anyway. */
int hold_output(const arguments *args, held_file *out);

/* The same for a filter that is read and written again, which cannot be a pipe. */
int hold_for_update(const char *path, held_file *file);

/* Whether the held file has bits that `filter` lacks, and so keys that saving it would lose. */
bool would_lose_keys(const held_file *out, const bb_filter *filter);

/* For a bb_filter. */
file_writer write_filter;

/* Saves the filter and, on a terminal, notes what it holds. */
bool save_filter(const bb_filter *filter, held_file *out);

#endif
