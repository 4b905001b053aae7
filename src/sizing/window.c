/* The model of windows: one bit in each 32-bit word of 32 bytes that start at any byte.
 *
 * Only keys that start within 31 bytes of a probe can set its bits. The chance of passing, given
 * how many keys start in such a zone, is a constant of the layout, which
 * tests/library/window_table.c works out exactly. A margin covers the steps between its loads. */
#include "loads.h"
#include "model.h"

#include <math.h>

enum { WORDS = 8, BYTES = 32, REACH = BYTES - 1, KNOTS = 22 };
constexpr double MARGIN = 1.004;

typedef struct {
    unsigned starts;
    /* At a load of L keys a probe passes with the chance (1 - exp(-strength * L))^8.
     * The loads here are 1, 2, 3, 4, 6, 8, 12, 16, ... */
    double log_strength[KNOTS];
} zone;

enum { MIDDLE, END, TWO_BLOCKS, ZONES };

static const zone zones[ZONES] = {
    /* A probe with room on both sides. */
    [MIDDLE] = {2 * REACH + 1,
                {-3.95039, -4.00120, -4.02804, -4.04640, -4.06956, -4.08348, -4.09939, -4.10821,
                 -4.11768, -4.12266, -4.12775, -4.13030, -4.13274, -4.13383, -4.13471, -4.13499,
                 -4.13513, -4.13514, -4.13515, -4.13515, -4.13515, -4.13515}},
    /* One of the 31 probes at an end of the array, where fewer keys reach. */
    [END] = {2 * REACH,
             {-3.94872, -4.01563, -4.05965, -4.09090, -4.13100, -4.15556, -4.18452, -4.20161,
              -4.22221, -4.23550, -4.25459, -4.27027, -4.29982, -4.33057, -4.39926, -4.47617,
              -4.63697, -4.78523, -5.02391, -5.20581, -5.47432, -5.67138}},
    /* Any probe of a 64-byte array, which is near both ends. */
    [TWO_BLOCKS] = {BYTES + 1,
                    {-3.86944, -3.87470, -3.87418, -3.87509, -3.87762, -3.88017, -3.88506, -3.88983,
                     -3.89941, -3.90930, -3.93040, -3.95332, -4.00418, -4.06020, -4.17885, -4.29464,
                     -4.49624, -4.65907, -4.90746, -5.09343, -5.36401, -5.55792}},
};

static double knot_log_load(unsigned knot) {
    unsigned doublings = (knot + 1) / 2;
    return M_LN2 * doublings + (knot && knot % 2 == 0 ? log(1.5) : 0);
}

/* By Neville's cubic through the four nearest knots, in logarithms. Near this load the strength
 * goes as load^exponent. */
static double strength_at(const zone *part, double load, double *exponent) {
    double x = fmin(log(load), knot_log_load(KNOTS - 1)), at[4], value[4], slope[4] = {0};
    unsigned first = 0;
    while (first + 4 < KNOTS && knot_log_load(first + 2) <= x) {
        first++;
    }
    for (unsigned i = 0; i < 4; i++) {
        at[i] = knot_log_load(first + i) - x;
        value[i] = part->log_strength[first + i];
    }
    for (unsigned span = 1; span < 4; span++) {
        for (unsigned i = 0; i + span < 4; i++) {
            double left = at[i], right = at[i + span];
            slope[i] =
                (right * slope[i] - left * slope[i + 1] + value[i + 1] - value[i]) / (right - left);
            value[i] = (right * value[i] - left * value[i + 1]) / (right - left);
        }
    }
    *exponent = slope[0];
    return exp(value[0]);
}

static void tabulate(const void *part, unsigned loads, double *passes) {
    double exponent;
    passes[0] = 0;
    for (unsigned load = 1; load < loads; load++) {
        passes[load] = pow(-expm1(-strength_at(part, load, &exponent) * load), WORDS);
    }
}

/* Strength times load is concave, so its tangent at the mean load errs on the safe side. */
static double heavy_rate(const zone *part, uint64_t keys, double chance) {
    double mean = (double)keys * chance, exponent, strength = strength_at(part, mean, &exponent);
    double missed_at_start = exp(exponent * strength * mean);
    double missed_by_key = exp(-(1 + exponent) * strength);
    double subsets[WORDS + 1] = {1}, hit[WORDS + 1] = {0};
    for (unsigned j = 1; j <= WORDS; j++) {
        subsets[j] = subsets[j - 1] * (WORDS + 1 - j) / j * missed_at_start;
        hit[j] = 1 - (1 - hit[j - 1]) * missed_by_key;
    }
    return bb_heavy_rate(subsets, hit, WORDS, keys, chance);
}

static double zone_rate(unsigned which, uint64_t keys, double starts) {
    static bb_load_table tables[ZONES];
    double chance = zones[which].starts / starts;
    return (double)keys * chance > BB_LIGHT_LOAD
               ? heavy_rate(&zones[which], keys, chance)
               : bb_light_rate(&tables[which], tabulate, &zones[which], keys, chance);
}

static double starts_in(const bb_design *design) {
    return (double)(design->size - REACH);
}

static double rate(const bb_design *design, uint64_t keys) {
    if (design->size == BYTES) {
        return bb_model_blocks.rate(design, keys);
    }
    double starts = starts_in(design), at_ends = 2 * REACH / starts;
    double ideal = design->size == 2 * BYTES ? zone_rate(TWO_BLOCKS, keys, starts)
                                             : at_ends * zone_rate(END, keys, starts) +
                                                   (1 - at_ends) * zone_rate(MIDDLE, keys, starts);
    return bb_with_collisions(design, fmin(1, MARGIN * ideal), (double)keys, 0);
}

static double likely_k(const bb_design *, uint64_t) {
    return WORDS;
}

/* A byte near an end lies in fewer windows, so the share of clear bits is a sum of exponentials
 * in the number of keys. Its logarithm is convex, and Newton's method nears the root from below. */
static double keys_at_fill(const bb_design *design, double fill) {
    if (fill == 1) {
        return INFINITY;
    }
    double starts = starts_in(design), keys = 0;
    unsigned most_windows = (unsigned)fmin(starts, BYTES);
    for (double step = 1; step > 1e-9 * keys;) {
        double set = 0, slope = 0;
        for (unsigned windows = 1; windows <= most_windows; windows++) {
            double bytes = windows < most_windows ? 2 : (double)design->size - 2 * (windows - 1);
            double share = bytes / (double)design->size, miss = log1p(-(windows / (32 * starts)));
            double set_here = -expm1(keys * miss);
            set += share * set_here;
            slope -= share * miss * (1 - set_here);
        }
        step = (log1p(-set) - log1p(-fill)) * (1 - set) / slope;
        keys += step;
    }
    return keys;
}

/* Over all windows that lie within `size` bytes, sums the product of their words' set bits. */
static double sum_products(const uint8_t *byte_ones, size_t size) {
    uint64_t sum = 0;
    for (size_t phase = 0; phase < 4; phase++) {
        /* The newest words, and the products of the newest pairs and fours. */
        uint64_t word = 0, pairs[2] = {0}, fours[4] = {0};
        for (size_t at = phase, i = 0; at + 4 <= size; at += 4, i++) {
            uint64_t ones =
                (uint64_t)byte_ones[at] + byte_ones[at + 1] + byte_ones[at + 2] + byte_ones[at + 3];
            uint64_t pair = ones * word, four = pair * pairs[i % 2];
            sum += four * fours[i % 4];
            word = ones, pairs[i % 2] = pair, fours[i % 4] = four;
        }
    }
    return (double)sum;
}

static bb_stats estimate(const bb_design *design, bb_reader *reader) {
    /* The set bits of each byte, after those of the last 31 bytes of the piece before. */
    uint8_t ones[REACH + BB_PIECE_BYTES] = {0};
    uint64_t set_bits = 0;
    double products = 0;
    while (bb_reader_next(reader)) {
        for (size_t i = 0; i < reader->size; i++) {
            uint8_t twos = (uint8_t)(reader->bits[i] - (reader->bits[i] >> 1 & 0x55));
            uint8_t fours = (uint8_t)((twos & 0x33) + (twos >> 2 & 0x33));
            ones[REACH + i] = (uint8_t)((fours + (fours >> 4)) & 15);
            set_bits += ones[REACH + i];
        }
        size_t first = reader->offset ? 0 : REACH;
        products += sum_products(ones + first, REACH + reader->size - first);
        memmove(ones, ones + reader->size, REACH);
    }
    double fill = (double)set_bits / (8 * (double)design->size), keys = keys_at_fill(design, fill);
    double passes = products / pow(32, WORDS) / starts_in(design);
    return (bb_stats){
        .fill = fill, .keys = keys, .fpr = bb_with_collisions(design, passes, keys, 0)};
}

const bb_model bb_model_window = {rate, likely_k, keys_at_fill, estimate};
