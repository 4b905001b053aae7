/* Filters in the files that the user names; "-" is standard input or output. Failures are reported
 * with the file and the cause. */
#ifndef TOOLS_FILTER_FILE_H
#define TOOLS_FILTER_FILE_H

#include "base/input.h"

#include <blockbloom.h>

typedef struct {
    const char *name;
    const bb_filter *filter;
    void *mapping; /* NULL if the filter came through a pipe */
    size_t mapped_bytes;
} filter_file;

/* Maps the file, and checks every byte of it. Close it even after a failure. */
bool filter_file_open(const char *path, filter_file *file);
void filter_file_close(filter_file *file);

/* Refuses an --out that is missing or cannot be written. Returns the exit status so far. */
int check_filter_output(const char *path);

/* Saves the filter, and notes what it holds. */
bool save_filter(const bb_filter *filter, const char *path);

/* "strings", "integers" or "unstated". */
const char *key_form_name(bb_key_form form);

#endif
