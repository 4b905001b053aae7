/* Where a ribbon's rows lie. See docs/formats.md.
 *
 * Its k bits a row are split into bands of at most eight, each a ribbon of its own with its own
 * mixed keys: a lookup takes a round for each. A block is eight rows of a band, as a byte for each
 * of their bits, and a key's window is eight blocks. */
#ifndef BB_BANDS_H
#define BB_BANDS_H

#include "base.h"

/* Vector loads reach this far past a window's ends, so the array has a margin at both of its own.
 */
enum { BB_RIBBON_MARGIN = 16, BB_WINDOW_BLOCKS = 8, BB_BLOCK_ROWS = 8 };

BB_INLINE unsigned bb_bands(unsigned k) {
    return (k + 7) / 8;
}

/* Even widths need less slack than full ones and a rest. */
BB_INLINE unsigned bb_band_width(unsigned k, unsigned band) {
    return (k + bb_bands(k) - 1 - band) / bb_bands(k);
}

BB_INLINE uint64_t bb_ribbon_size(unsigned k, uint64_t blocks) {
    return (2 * BB_RIBBON_MARGIN + blocks * k + 7) / 8 * 8;
}

/* In each band. */
BB_INLINE uint64_t bb_ribbon_blocks(unsigned k, uint64_t size) {
    return (size - 2 * BB_RIBBON_MARGIN) / k;
}

#endif
