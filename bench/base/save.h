/* Writing a file so that a failure or an interrupt loses nothing. */
#ifndef BENCH_SAVE_H
#define BENCH_SAVE_H

#include "support.h"

/* Creates or replaces a file in one step. Follows symbolic links, even dangling ones; keeps an old
 * file's mode and owner; refuses a read-only one. A failure is reported, and changes nothing. */
bool save_file(const char *path, const void *contents, size_t size);

/* Reports now what would stop save_file, short of a full disk, so that no long work is wasted. */
bool check_can_save(const char *path);

/* Keeps other runs from holding the file until the descriptor that this returns is closed. Creates
 * an empty file if there is none. Returns -1 with errno: EWOULDBLOCK if another run holds it, and
 * EEXIST if `only_new` and it exists. */
int hold_file(const char *path, bool only_new);

/* As save_file. The hold passes to the new file without a gap. */
bool save_held_file(const char *path, const void *contents, size_t size, int *hold);

#endif
