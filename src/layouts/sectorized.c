/* One bit in each of k equal sectors of a cache line. */
#include "line_sectors.h"

static bb_geometry geometry(unsigned k) {
    return (bb_geometry){.sectors = k == 4 || k == 8 || k == 16 ? k : 0, .draws = 1, .rounds = 1};
}

static const bb_layout_spec spec = {.block_bytes = 64,
                                    .stride = 64,
                                    .geometry = geometry,
                                    .model = &bb_model_blocks,
                                    .hash = BB_HASH_FOLDED};

BB_INLINE unsigned sectors_of(shape s) {
    return bits_to_cover(s);
}

#define VARIANTS(X) X(4) X(8) X(16)
DEFINE_LAYOUT(sectorized, VARIANTS);
