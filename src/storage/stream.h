/* Filters through descriptors. Every BB_ERROR_IO leaves its cause in errno. */
#ifndef BB_STREAM_H
#define BB_STREAM_H

#include "filter.h"

/* Into a new regular file. It can go back for the header, so one pass over the bits is enough. */
bool bb_write_file(const bb_filter *filter, int file);

#endif
