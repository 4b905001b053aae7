/* The model of a key that sets eight bits in each of several lines or windows.
 *
 * Each round has a mixed key of its own, so the array fills as if n keys of one round were
 * n * rounds keys. A probe passes each round with the chance Q that one block of those very bits
 * passes, and so the rate is the mean of Q^rounds. */
#include "model.h"

#include <math.h>

enum { SECTORS = 8, MOST_ROUNDS = BB_MAX_K / SECTORS };

static unsigned rounds_of(const bb_design *design) {
    return design->k / SECTORS;
}

/* The same array, as a filter whose keys take one round. */
static bb_design one_round_of(bb_design design, const bb_model **model) {
    *model = bb_blocks_overlap(design.spec) ? &bb_model_window : &bb_model_blocks;
    if (!bb_blocks_overlap(design.spec)) {
        design.layout = BB_LAYOUT_SECTORIZED;
        design.spec = bb_layout_spec_of(design.layout);
    }
    design.k = SECTORS;
    return design;
}

/* Adds to together[t] the chance that t probes all pass one block in which a bit is set with the
 * chance `fill`. In a sector, a probe repeats an earlier one's bit or else needs another. */
static void add_load(double *together, unsigned rounds, double weight, double fill, double bits) {
    double sector = 1;
    for (unsigned t = 1; t <= rounds; t++) {
        sector *= fill + (1 - fill) * ((t - 1) / bits);
        const double square = sector * sector, fourth = square * square;
        together[t] += weight * fourth * fourth;
    }
}

/* Sums over a block's binomial load, outwards from the likeliest, as far as it matters. */
static void sum_loads(double *together, unsigned rounds, double keys, double blocks, double bits) {
    const double miss = 1 - 1 / bits, odds = 1 / (blocks - 1), mode = floor(keys / blocks);
    const double clear_at_mode = pow(miss, mode);
    if (blocks == 1) {
        together[0] = 1;
        add_load(together, rounds, 1, 1 - clear_at_mode, bits);
        return;
    }
    double weight = 1, clear = clear_at_mode;
    for (uint64_t load = (uint64_t)mode; weight > 1e-7 * together[rounds]; load++) {
        together[0] += weight;
        add_load(together, rounds, weight, 1 - clear, bits);
        weight *= odds * (keys - (double)load) / (double)(load + 1);
        clear *= miss;
    }
    weight = 1, clear = clear_at_mode;
    for (uint64_t load = (uint64_t)mode; load > 0 && weight > 1e-5; load--) {
        weight *= (double)load / (odds * (keys - (double)(load - 1)));
        clear /= miss;
        together[0] += weight;
        add_load(together, rounds, weight, 1 - clear, bits);
    }
}

/* The mean of Q^rounds over the same power of Q's mean. It is above 1 in a small filter, where a
 * probe's rounds can meet in one crowded block. Taking the blocks' loads as independent errs on
 * the safe side, and so does taking windows as blocks, whose loads are less even. */
static double meeting_factor(const bb_design *design, double keys) {
    const unsigned rounds = rounds_of(design);
    const double bits = design->spec->block_bytes; /* of a sector */
    const double blocks = (double)design->size / design->spec->block_bytes;
    if (keys / blocks > 16 * bits) {
        return 1; /* every bit is set */
    }
    double together[MOST_ROUNDS + 1] = {0};
    sum_loads(together, rounds, keys, blocks, bits);
    /* ways[n][parts]: n rounds, split into so many sets that each meet in one block. */
    double ways[MOST_ROUNDS + 1][MOST_ROUNDS + 1] = {{1}};
    const double alone = together[1] / together[0];
    for (unsigned n = 1; n <= rounds; n++) {
        double choices = 1, apart = alone;
        for (unsigned size = 1; size <= n; size++) {
            for (unsigned parts = 1; parts <= n; parts++) {
                ways[n][parts] +=
                    choices * (together[size] / together[0] / apart) * ways[n - size][parts - 1];
            }
            choices = choices * (n - size) / size;
            apart *= alone * blocks;
        }
    }
    double factor = 0, all_differ = 1;
    for (unsigned parts = 1; parts <= rounds && parts <= blocks; parts++) {
        all_differ *= 1 - (parts - 1) / blocks;
        factor += all_differ * ways[rounds][parts];
    }
    return factor;
}

/* A probe also passes all but one round if its mixed key is one step from a key's, either way, or
 * leads to the same next one. */
static double with_collisions(const bb_design *design, double rate, double keys, double one_round) {
    return bb_with_collisions(design, fmin(1, rate), keys, 3 * keys * one_round);
}

static double rate(const bb_design *design, uint64_t keys) {
    const bb_model *model;
    const bb_design round = one_round_of(*design, &model);
    const unsigned rounds = rounds_of(design);
    const uint64_t blocks_marked = bb_min(keys, UINT64_MAX / MOST_ROUNDS) * rounds;
    const double passes = model->rate(&round, blocks_marked);
    if (rounds == 1 || keys == 0) {
        return passes;
    }
    const double ideal = pow(passes, rounds) * meeting_factor(design, (double)blocks_marked);
    return with_collisions(design, fmin(ideal, passes), (double)keys, passes);
}

/* A little under half the bits are best set. The search rounds down to a whole number of rounds. */
static double likely_k(const bb_design *design, uint64_t keys) {
    return 0.65 * 8 * (double)design->size / ((double)keys + 1) + (double)SECTORS / 2;
}

static double keys_at_fill(const bb_design *design, double fill) {
    const bb_model *model;
    const bb_design round = one_round_of(*design, &model);
    return model->keys_at_fill(&round, fill) / rounds_of(design);
}

static bb_stats estimate(const bb_design *design, bb_reader *reader) {
    const bb_model *model;
    const bb_design round = one_round_of(*design, &model);
    const unsigned rounds = rounds_of(design);
    bb_stats stats = model->estimate(&round, reader);
    if (rounds > 1) {
        stats.keys /= rounds;
        stats.fpr = with_collisions(design, pow(stats.fpr, rounds), stats.keys, stats.fpr);
    }
    return stats;
}

const bb_model bb_model_rounds = {rate, likely_k, keys_at_fill, estimate};
