/* k / 8 rounds, each of which is a line of a sectorized filter with k = 8. Several lines even out
 * their loads, which one line cannot do at low rates. */
#include "line_sectors.h"

static bb_geometry geometry(unsigned k) {
    return k > 8 ? bb_eight_sectors_a_round(k) : (bb_geometry){0};
}

static const bb_layout_spec spec = {.block_bytes = 64,
                                    .stride = 64,
                                    .geometry = geometry,
                                    .model = &bb_model_rounds,
                                    .hash = BB_HASH_FOLDED};

BB_INLINE unsigned sectors_of(shape) {
    return 8;
}

#define VARIANTS(X) X(64)
DEFINE_LAYOUT(multiline, VARIANTS);
