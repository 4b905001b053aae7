/* The model of a ribbon, and the rate of its finished rows. */
#include "bands.h"
#include "model.h"

#include <math.h>

/* A probe passes a band with the chance 2^-width, but more often where keys crowd a stretch of
 * rows and leave few of them free. The mean of that excess falls steeply with the share of spare
 * rows; the constants are fitted to builds. Where less than one such stretch is expected, most
 * builds have none, and the builder tries again if one has. So the model follows the usual build.
 */
static double excess(double keys, double rows) {
    const double slack = rows / keys - 1, crowded_rows = 300;
    const double mean = exp(-0.1 - slack * (76 + 50 * slack));
    return slack < 0.02 ? 1 : mean * pow(fmin(1, fmax(keys, 1000) * mean / crowded_rows), 2.5);
}

static double rate(const bb_design *design, uint64_t keys) {
    if (design->size < bb_ribbon_size(design->k, BB_WINDOW_BLOCKS)) {
        return 1;
    }
    const double rows = (double)(BB_BLOCK_ROWS * bb_ribbon_blocks(design->k, design->size));
    /* However evenly the keys spread, each free row rules out only half of the probes. */
    const double more = keys ? excess((double)keys, rows) + exp2((double)keys - rows) : 0;
    double passes = 1;
    for (unsigned band = 0; band < bb_bands(design->k); band++) {
        passes *= fmin(1, ldexp(1, -(int)bb_band_width(design->k, band)) + more);
    }
    return bb_with_collisions(design, passes, (double)keys, 0);
}

/* Rows are a tenth more than the keys, and at least a dozen more and one window. */
static double likely_k(const bb_design *design, uint64_t keys) {
    const double rows = fmax(fmax(1.1 * (double)keys, (double)keys + 12), 64);
    return fmax(1, 8 * ((double)design->size - 2 * BB_RIBBON_MARGIN) / rows - 0.5);
}

static unsigned rank_of(const uint64_t *columns, unsigned width, unsigned first_row) {
    uint64_t left[8];
    unsigned rank = 0;
    for (unsigned i = 0; i < 8; i++) {
        left[i] = i < width ? columns[i] >> first_row : 0;
    }
    BB_UNROLL
    for (unsigned i = 0; i < 8; i++) {
        const uint64_t pivot = left[i] & -left[i];
        rank += pivot != 0;
        BB_UNROLL
        for (unsigned j = i + 1; j < 8; j++) {
            left[j] ^= left[i] & -(uint64_t)((left[j] & pivot) != 0);
        }
    }
    return rank;
}

/* Of all masks, a window passes one in 2^rank. If its last four blocks have full rank, which is
 * usual, then so have the next four windows. */
static double band_rate(const uint8_t *bits, uint64_t blocks, unsigned width) {
    uint64_t columns[8] = {0}, excess_256ths = 0;
    for (uint64_t block = 0, known_from = BB_WINDOW_BLOCKS - 1; block < blocks; block++) {
        BB_UNROLL
        for (unsigned i = 0; i < 8; i++) { /* the margin has the bytes past the last block */
            columns[i] = columns[i] >> 8 | (uint64_t)bits[block * width + i] << 56;
        }
        if (block < known_from) {
            continue;
        }
        if (rank_of(columns, width, 32) == width) {
            known_from = block + 5;
        } else {
            excess_256ths += (256U >> rank_of(columns, width, 0)) - (256U >> width);
        }
    }
    return ldexp(1, -(int)width) +
           (double)excess_256ths / 256 / (double)(blocks - BB_WINDOW_BLOCKS + 1);
}

static bb_stats estimate(const bb_design *design, bb_reader *reader) {
    const bb_filter *filter = reader->filter;
    const uint64_t blocks = bb_ribbon_blocks(design->k, design->size);
    const uint8_t *band = filter->bits + BB_RIBBON_MARGIN;
    double passes = 1;
    for (unsigned i = 0; i < bb_bands(design->k); band += blocks * bb_band_width(design->k, i++)) {
        passes *= band_rate(band, blocks, bb_band_width(design->k, i));
    }
    const double keys = (double)bb_load_word(filter->bits);
    const double ones = (double)filter->backend->arrays->count_ones(filter->bits, filter->size);
    return (bb_stats){.fill = ones / (8 * (double)design->size),
                      .keys = keys,
                      .fpr = bb_with_collisions(design, passes, keys, 0)};
}

/* A ribbon is never folded, so nothing asks for its keys at some fill. */
const bb_model bb_model_ribbon = {rate, likely_k, nullptr, estimate};
