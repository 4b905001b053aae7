/* Replacing a file in one step, so that the old one is whole after any failure or crash. The
 * library and the command each compile this source. Every failure leaves its cause in errno. */
#ifndef BB_REPLACE_H
#define BB_REPLACE_H

#include <limits.h>

typedef struct {
    int file; /* write the new contents here */
    char target[PATH_MAX], temporary[PATH_MAX];
} bb_replacement;

/* Creates a temporary file beside the one that `path` leads to, with that file's mode, ACL and
 * owner. Follows links, even dangling ones. Whatever would stop the replacement is refused now:
 * a read-only file (EACCES), one that is not regular (ESPIPE) and a mount point (EBUSY). */
bool bb_replacement_begin(const char *path, bb_replacement *r);

/* Syncs the new file, and gives it the name. With `only_new`, a name that is taken is EEXIST.
 * After success the caller closes r->file; after a failure it abandons the replacement. */
bool bb_replacement_commit(bb_replacement *r, bool only_new);

/* Closes and removes the temporary file, and leaves errno as it was. */
void bb_replacement_abandon(bb_replacement *r);

#endif
