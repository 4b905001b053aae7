/* What the ways of wrapping a caller's memory share. */
#ifndef BB_RAW_H
#define BB_RAW_H

#include "filter.h"

static inline bb_filter *bb_filter_in(bb_handle *handle) {
    return (bb_filter *)handle;
}

/* As bb_find_backend, but the default is looked up only once. */
const bb_backend *bb_backend_for_wrap(const char *name);

#endif
