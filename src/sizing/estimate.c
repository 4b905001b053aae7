/* What the bits say about the keys in a filter. */
#include "filter.h"

#include <math.h>

/* The sum over a piece's blocks of the chance that an absent key passes the block. */
static double sum_block_rates(const uint8_t *ones, size_t words, unsigned sector_words,
                              unsigned sectors, const double *sector_rate) {
    double sum = 0;
    for (const uint8_t *end = ones + words; ones < end;) {
        double rate = 1;
        for (unsigned sector = 0; sector < sectors; sector++) {
            unsigned set = 0;
            for (unsigned word = 0; word < sector_words; word++) {
                set += *ones++;
            }
            rate *= sector_rate[set];
        }
        sum += rate;
    }
    return sum;
}

bb_stats bb_estimate(const bb_filter *filter) {
    const bb_layout_spec *spec = filter->spec;
    bb_geometry geometry = spec->geometry(filter->k);
    unsigned sector_bits = 8 * spec->block_bytes / geometry.sectors;
    double sector_rate[8 * BB_LINE_BYTES + 1] = {0};
    for (unsigned set = 0; set <= sector_bits; set++) {
        sector_rate[set] = pow((double)set / sector_bits, geometry.draws);
    }

    uint64_t set_bits = 0;
    double rate_sum = 0;
    bb_reader piece;
    for (bb_reader_start(&piece, filter); bb_reader_next(&piece);) {
        uint8_t ones[BB_PIECE_BYTES / 4];
        size_t words = piece.size / 4;
        filter->backend->bulk->count_ones(piece.bits, words, ones);
        for (size_t i = 0; i < words; i++) {
            set_bits += ones[i];
        }
        if (!spec->scattered) {
            rate_sum +=
                sum_block_rates(ones, words, sector_bits / 32, geometry.sectors, sector_rate);
        }
    }

    double bits = 8 * (double)filter->size;
    double blocks = spec->scattered ? 1 : (double)filter->size / spec->block_bytes;
    double fill = (double)set_bits / bits;
    /* Each key leaves a given bit clear with the same chance, whatever the blocks' loads. */
    double draw_hits = spec->scattered ? 1 / bits : 1.0 / sector_bits;
    double key_hits = -expm1(geometry.draws * log1p(-draw_hits)) / blocks;
    return (bb_stats){.fill = fill,
                      .keys = log1p(-fill) / log1p(-key_hits),
                      .fpr = spec->scattered ? pow(fill, filter->k) : rate_sum / blocks};
}
