/* Keys whose number is not yet known, kept as eight bytes each in a temporary file until a filter
 * can be sized for them. */
#ifndef TOOLS_SPOOL_H
#define TOOLS_SPOOL_H

#include "base/support.h"

#include <blockbloom.h>
#include <stdio.h>

typedef struct {
    FILE *file;
    const bb_filter *hasher; /* NULL for integers, which are kept as they are */
    uint64_t count;
} spool;

/* These report their failures. Close the spool even after one. */
bool spool_open(spool *s, const bb_filter *hasher);
bool spool_add(spool *s, bb_keys keys);
bool spool_insert_into(spool *s, bb_filter *filter);
void spool_close(spool *s);

#endif
