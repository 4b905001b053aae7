/* Filters that answer as one: a key is present if it may be in any of them. */
#ifndef TOOLS_FILTER_SET_H
#define TOOLS_FILTER_SET_H

#include "key_labels.h"
#include "keys/lines.h"

/* clang-format off */
#define ALSO_OPTION {"also", "OLD.bb...", "keys in this filter count as present too; may be repeated"}
/* clang-format on */

/* A bit for each key of a batch. */
typedef struct {
    uint64_t words[MOST_BATCH_LINES / 64];
} key_bitmap;

typedef struct {
    filter_file *files;
    size_t count;
} filter_set;

/* Opens `first`, unless that is NULL, and then each --also. `keys_path` is only looked at, since
 * one standard input cannot serve twice. Close the set even after a failure. */
bool filter_set_open(const arguments *args, const char *first, const char *keys_path,
                     filter_access access, key_labels *labels, filter_set *set);
void filter_set_close(filter_set *set);

/* Sets the bit of each key that may be present, and leaves the others as they are. Fails if a
 * filter that is read in place has changed. */
bool mark_present(const filter_set *set, bb_keys keys, key_bitmap *present);

#endif
