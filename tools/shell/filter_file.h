/* Reading a filter from a file that the user names; "-" is standard input. Failures are reported
 * with the file and the cause. */
#ifndef TOOLS_FILTER_FILE_H
#define TOOLS_FILTER_FILE_H

#include "base/input.h"

#include <blockbloom.h>

typedef enum {
    FILTER_COPIED, /* checked, writable, and safe from whatever happens to the file */
    FILTER_MAPPED, /* checked, and read in place if the file allows */
    FILTER_LAZY    /* read in place, and only where it is probed; just the header is checked */
} filter_access;

enum { FILTER_HEADER_BYTES = 64 };

/* Must stay where it is while it is open. */
typedef struct {
    const char *name;
    const bb_filter *filter;
    bb_filter *copy; /* the same filter, unless it is read in place */
    /* For one that is read in place. */
    input in;
    void *mapping;
    bb_handle handle;
    struct stat seen;
    char header[FILTER_HEADER_BYTES];
} filter_file;

/* Close the file even after a failure. */
bool filter_file_open(const char *path, filter_access access, filter_file *file);
void filter_file_close(filter_file *file);

/* A mapping shows what is later written into its file, so whatever was read in place may be used
 * only once this has passed. */
bool check_unchanged(const filter_file *file);

/* Refuses a ribbon, for a command that would add keys to it or merge it. */
bool check_not_static(const filter_file *file, const char *advice);

/* An empty filter; one that the memory cannot hold is refused. */
bool create_filter(const bb_options *options, bb_filter **filter);

/* "strings", "integers" or "unstated". */
const char *key_form_name(bb_key_form form);

#endif
