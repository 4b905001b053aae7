/* The exact model of a layout whose keys each take one block. */
#include "loads.h"
#include "model.h"

#include <math.h>

typedef struct {
    unsigned sectors, draws, bits; /* the last two are those of one sector */
} block_shape;

static block_shape shape_of(const bb_design *design) {
    bb_geometry geometry = design->spec->geometry(design->k);
    return (block_shape){geometry.sectors, geometry.draws,
                         8 * design->spec->block_bytes / geometry.sectors};
}

static uint64_t blocks_in(const bb_design *design) {
    return design->size / design->spec->block_bytes;
}

static double power(double base, unsigned exponent) {
    double result = 1;
    for (; exponent; exponent /= 2) {
        result *= exponent % 2 ? base : 1;
        base *= base;
    }
    return result;
}

/* A probe passes a sector when the distinct bits that it draws there are all set. This follows
 * how many of them are still clear as keys draw theirs. */
static void tabulate(const void *part, unsigned loads, double *passes) {
    const block_shape *shape = part;
    double clear[BB_MAX_K + 1] = {0, 1}, bit_chance = 1.0 / shape->bits;
    for (unsigned drawn = 2; drawn <= shape->draws; drawn++) {
        for (unsigned count = drawn; count > 0; count--) {
            clear[count] = clear[count] * count * bit_chance +
                           clear[count - 1] * (1 - (count - 1) * bit_chance);
        }
    }
    for (unsigned load = 0; load < loads; load++) {
        passes[load] = power(clear[0], shape->sectors);
        for (unsigned draw = 0; draw < shape->draws; draw++) {
            for (unsigned count = 1; count <= shape->draws; count++) {
                double moved = clear[count] * (count * bit_chance);
                clear[count - 1] += moved;
                clear[count] -= moved;
            }
        }
    }
}

/* By inclusion and exclusion: subsets[j] is the mean number of ways to take j of a probe's
 * distinct bits, and hit[j] the chance that a key in the block sets one of those j. */
static double heavy_rate(const block_shape *shape, uint64_t keys, double chance) {
    unsigned k = shape->sectors * shape->draws;
    double bit_chance = 1.0 / shape->bits, repeat = shape->sectors == 1 ? bit_chance : 0;
    double subsets[BB_MAX_K + 1] = {1}, hit[BB_MAX_K + 1];
    for (unsigned drawn = 1; drawn <= k; drawn++) {
        for (unsigned j = drawn; j > 0; j--) {
            subsets[j] = subsets[j] * (1 - j * repeat) + subsets[j - 1] * (1 - (j - 1) * repeat);
        }
        hit[drawn] = 1 - (shape->sectors == 1 ? power(1 - drawn * bit_chance, k)
                                              : power(1 - bit_chance, drawn));
    }
    return bb_heavy_rate(subsets, hit, k, keys, chance);
}

/* The rate in a block that each key falls into with the given chance. */
static double block_rate(const bb_design *design, uint64_t keys, double chance) {
#define TABLE_ROW(name, id, arg) [id] = {{0}},
    static bb_load_table tables[][BB_MAX_K] = {BB_LAYOUTS(TABLE_ROW, _)};
    block_shape shape = shape_of(design);
    return (double)keys * chance > BB_LIGHT_LOAD
               ? heavy_rate(&shape, keys, chance)
               : bb_light_rate(&tables[design->layout][design->k - 1], tabulate, &shape, keys,
                               chance);
}

static double rate(const bb_design *design, uint64_t keys) {
    /* Blocks share out a finite number of addresses. When each gets few, one more matters. */
    uint64_t addresses = UINT64_C(1) << bb_min(design->hash->address_bits, 63);
    uint64_t blocks = blocks_in(design), fewest = addresses / blocks;
    double ideal;
    if (fewest >= 4096) {
        ideal = block_rate(design, keys, 1 / (double)blocks);
    } else {
        double unit = 1 / (double)addresses;
        double in_larger = (double)(addresses % blocks * (fewest + 1)) * unit;
        ideal = in_larger * block_rate(design, keys, (double)(fewest + 1) * unit) +
                (1 - in_larger) * block_rate(design, keys, (double)fewest * unit);
    }
    return bb_with_collisions(design, ideal, (double)keys, 0);
}

/* The k that sets half the bits of the crowded blocks, where most false positives arise. */
static double likely_k(const bb_design *design, uint64_t keys) {
    double bits = 8.0 * design->spec->block_bytes, blocks = (double)blocks_in(design);
    double crowded =
        fmin((double)keys / blocks + 0.35 * sqrt(bits) * (1 - 1 / blocks), (double)keys);
    return M_LN2 * bits / (crowded + 0.5);
}

/* Each key leaves a given bit clear with the same chance, whatever the blocks' loads. */
static double keys_at_fill(const bb_design *design, double fill) {
    block_shape shape = shape_of(design);
    double hit = (1 - power(1 - 1.0 / shape.bits, shape.draws)) / (double)blocks_in(design);
    return log1p(-fill) / log1p(-hit);
}

static bb_stats estimate(const bb_design *design, bb_reader *reader) {
    block_shape shape = shape_of(design);
    double sector_rate[8 * BB_LINE_BYTES + 1];
    for (unsigned set = 0; set <= shape.bits; set++) {
        sector_rate[set] = power((double)set / shape.bits, shape.draws);
    }
    uint64_t set_bits = 0;
    double rate_sum = 0;
    while (bb_reader_next(reader)) {
        bb_tally tally = reader->filter->backend->arrays->sum_rates(
            reader->bits, reader->size, sector_rate, shape.sectors, shape.bits / 8);
        set_bits += tally.ones;
        rate_sum += tally.rates;
    }
    double fill = (double)set_bits / (8 * (double)design->size), keys = keys_at_fill(design, fill);
    return (bb_stats){
        .fill = fill,
        .keys = keys,
        .fpr = bb_with_collisions(design, rate_sum / (double)blocks_in(design), keys, 0)};
}

const bb_model bb_model_blocks = {rate, likely_k, keys_at_fill, estimate};
