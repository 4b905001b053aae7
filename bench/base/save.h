/* Writing a file so that a failure, an interrupt or another run loses nothing. */
#ifndef BENCH_SAVE_H
#define BENCH_SAVE_H

#include "support.h"

#include <sys/stat.h>

/* Creates or replaces a file in one step, as common/replace.h describes. A failure is reported,
 * and changes nothing. */
bool save_file(const char *path, const void *contents, size_t size);

/* Reports now what would stop save_file, short of a full disk, so that no long work is wasted. */
bool check_can_save(const char *path);

/* A file that no other run may save until it is released. */
typedef struct {
    const char *path;
    int lock; /* -1 while there is no file; the first save then takes the name only if it is free */
    struct stat seen;
} held_file;

/* Includes check_can_save. Waits for another run that holds the file, or else is refused. Release
 * the file even after a failure. */
bool hold_file(const char *path, bool wait, held_file *file);
void release_file(held_file *file);

/* Writes a file's contents to a descriptor. A failure leaves its cause in errno. */
typedef bool file_writer(int descriptor, const void *contents);

/* For a string. */
file_writer write_text;

/* As save_file, and the hold passes to the new file without a gap. Refused if anything else has
 * made or changed the file since it was held. */
bool save_held_file(held_file *file, file_writer *writer, const void *contents);

/* The same without a report: returns errno, which is EEXIST for that refusal, or 0. */
int try_save_held_file(held_file *file, file_writer *writer, const void *contents);

/* Reports such an errno, unless it is 0. */
bool check_saved(const char *path, int cause);

#endif
