/* Writing a file so that a failure or an interrupt loses nothing. */
#ifndef BENCH_SAVE_H
#define BENCH_SAVE_H

#include "support.h"

/* Creates or replaces a file in one step. Follows symbolic links, even dangling ones; keeps an old
 * file's mode and owner; refuses a read-only one. A failure is reported, and changes nothing. */
bool save_file(const char *path, const void *contents, size_t size);

/* Reports now what would stop save_file, short of a full disk, so that no long work is wasted. */
bool check_can_save(const char *path);

/* The name that save_file would write, after any links. The caller frees it. */
char *follow_links(const char *path);

#endif
