#ifndef BB_PAGES_H
#define BB_PAGES_H

#include "base.h"

/* Zeroed memory on a cache-line boundary, or NULL. */
uint8_t *bb_allocate_bits(size_t size, bool small_pages);
void bb_free_bits(uint8_t *bits, size_t size);

#endif
