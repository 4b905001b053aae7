#ifndef BB_PAGES_H
#define BB_PAGES_H

#include "layout.h"

/* Zeroed memory on a cache-line boundary, or NULL. */
uint8_t *bb_allocate_bits(size_t size, bool small_pages);
void bb_free_bits(uint8_t *bits, size_t size);

/* Whether an array can be cut down to this size where it is. Smaller ones are allocated anew. */
bool bb_can_trim_bits(size_t size);
void bb_trim_bits(uint8_t *bits, size_t old_size, size_t size);

#endif
