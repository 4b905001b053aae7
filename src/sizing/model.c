/* The false-positive rate of a layout under ideal hashing.
 *
 * A probe passes a sector when the distinct bits that it draws there are all set. The model
 * follows how many of them are still clear as inserted keys draw theirs, which is exact, and
 * needs no subtraction that would lose small rates. */
#include "model.h"
#include "filter.h"

#include <math.h>

typedef struct {
    double bit_chance; /* that a draw lands on one given bit */
    unsigned draws;
    double clear[BB_MAX_K + 1]; /* the chance that so many of the probe's bits are clear */
} sector_state;

static void start_sector(sector_state *sector, double bits, unsigned draws) {
    *sector = (sector_state){.bit_chance = 1 / bits, .draws = draws, .clear = {1}};
    for (unsigned drawn = 1; drawn <= draws; drawn++) {
        for (unsigned distinct = drawn; distinct > 0; distinct--) {
            sector->clear[distinct] = sector->clear[distinct] * distinct / bits +
                                      sector->clear[distinct - 1] * (1 - (distinct - 1) / bits);
        }
        sector->clear[0] = 0;
    }
}

static void insert_key(sector_state *sector) {
    for (unsigned draw = 0; draw < sector->draws; draw++) {
        for (unsigned clear = 1; clear <= sector->draws; clear++) {
            double moved = sector->clear[clear] * (clear * sector->bit_chance);
            sector->clear[clear - 1] += moved;
            sector->clear[clear] -= moved;
        }
    }
}

static double scattered_rate(double bits, unsigned k, uint64_t keys) {
    enum { MOST_DRAWS_TO_FOLLOW = 1024 };
    if (keys <= MOST_DRAWS_TO_FOLLOW / k) {
        sector_state sector;
        start_sector(&sector, bits, k);
        for (uint64_t key = 0; key < keys; key++) {
            insert_key(&sector);
        }
        return sector.clear[0];
    }
    /* The mean fill to the power k, corrected for the fill's variance. */
    double load = -(double)keys * k * log1p(-1 / bits);
    double clear = exp(-load);
    double fill = -expm1(-load);
    double variance = clear * (fill - load * clear) / bits;
    return fmin(1, pow(fill, k) * exp(k * (k - 1) / 2.0 * variance / (fill * fill)));
}

/* The rate in a block that each key falls into with the given chance: a binomial mixture. */
static double block_rate(unsigned block_bits, bb_geometry geometry, uint64_t keys, double chance) {
    const double negligible = 1e-13;
    sector_state sector;
    start_sector(&sector, (double)block_bits / geometry.sectors, geometry.draws);
    /* The chance of each load, in logarithms while it is too small for a double. */
    double log_weight = chance < 1 ? (double)keys * log1p(-chance) : -INFINITY;
    double weight = exp(log_weight);
    double rate = 0, weight_so_far = 0;
    for (uint64_t load = 0;; load++) {
        double passes = 1;
        for (unsigned i = 0; i < geometry.sectors; i++) {
            passes *= sector.clear[0];
        }
        if (load == keys) {
            return rate + passes * (chance < 1 ? weight : 1);
        }
        if (passes > 1 - 1e-9) {
            return fmin(1, rate + (1 - weight_so_far));
        }
        rate += weight * passes;
        weight_so_far += weight;
        if ((double)load > (double)keys * chance && weight <= rate * negligible) {
            return rate;
        }
        if (chance < 1) {
            double step = (double)(keys - load) / (double)(load + 1) * chance / (1 - chance);
            if (log_weight < -600) {
                log_weight += log(step);
                weight = exp(log_weight);
            } else {
                weight *= step;
            }
        }
        insert_key(&sector);
    }
}

static double blocked_rate(const bb_layout_spec *spec, unsigned k, uint64_t blocks, uint64_t keys) {
    unsigned block_bits = 8 * spec->block_bytes;
    bb_geometry geometry = spec->geometry(k);
    /* Blocks share out a finite number of addresses. When each gets few, one more matters. */
    uint64_t addresses = UINT64_C(1) << (spec->parquet_hash ? 32 : BB_ADDRESS_BITS);
    uint64_t fewest = addresses / blocks;
    if (fewest >= 4096) {
        return block_rate(block_bits, geometry, keys, 1 / (double)blocks);
    }
    double unit = 1 / (double)addresses;
    double in_larger = (double)(addresses % blocks * (fewest + 1)) * unit;
    return in_larger * block_rate(block_bits, geometry, keys, (double)(fewest + 1) * unit) +
           (1 - in_larger) * block_rate(block_bits, geometry, keys, (double)fewest * unit);
}

/* A probe also passes when it shares with some key every hash bit that the layout uses. */
static double with_collisions(double rate, uint64_t keys, double hashes) {
    return rate - (1 - rate) * expm1(-(double)keys / hashes);
}

static double rate_of_blocks(const bb_design *design, uint64_t keys) {
    uint64_t blocks = design->size / design->layout->block_bytes;
    return with_collisions(blocked_rate(design->layout, design->k, blocks, keys), keys,
                           design->layout->parquet_hash ? 0x1p32 * (double)blocks : 0x1p64);
}

static double rate_of_classic(const bb_design *design, uint64_t keys) {
    return with_collisions(scattered_rate(8 * (double)design->size, design->k, keys), keys, 0x1p64);
}

const bb_model bb_model_blocks = {rate_of_blocks, bb_estimate};
const bb_model bb_model_classic = {rate_of_classic, bb_estimate};

double bb_predict_fpr(bb_layout layout, unsigned k, uint64_t size_bytes, uint64_t keys) {
    if (bb_check_shape(layout, k, size_bytes) != BB_OK) {
        return NAN;
    }
    bb_design design = {.layout = bb_layout_spec_of(layout), .k = k, .size = size_bytes};
    return (design.layout->scattered ? &bb_model_classic : &bb_model_blocks)->rate(&design, keys);
}
