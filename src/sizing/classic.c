/* The model of k bits anywhere in the array. */
#include "model.h"

#include <math.h>

enum { MOST_EXACT_DRAWS = 1024 };
constexpr double NEGLIGIBLE = 1e-8;

/* The exact rate of a small filter, whose fill varies much, is the sum over j of the chance that
 * a probe has j distinct bits times the chance that t draws set j given bits of m.
 *
 * The latter is the j-th difference of (1 - x / m)^t. Expanded around x = j / 2 it has only
 * positive terms, so small rates lose no digits. For n = j, j + 2, ... they are
 *     term(n, j) * (1 - j / 2m)^(t - n), where term(n, j) = j! C(t, n) T(n, j) / m^n,
 * and T(n, j) = T(n - 2, j - 2) + T(n - 2, j) j^2 / 4 are the central factorial numbers. */
typedef struct {
    double bits;
    unsigned k, draws, fewest_distinct;
    double term[BB_MAX_K + 1];
    double weight[BB_MAX_K + 1]; /* what multiplies term[j] in the rate */
    double growth[BB_MAX_K + 1]; /* of weight[j] from one n to the next */
} series;

/* Sets up the terms with n = j, for each j that matters, and returns their sum. A probe has j
 * distinct bits with the chance S(k, j) m (m - 1) ... (m - j + 1) / m^k, in Stirling numbers. */
static double start_series(series *sum) {
    double bit_chance = 1 / sum->bits, all_differ[BB_MAX_K + 1], stirling[BB_MAX_K + 1];
    sum->term[0] = all_differ[0] = 1;
    for (unsigned j = 1; j <= sum->k; j++) {
        sum->term[j] = sum->term[j - 1] * ((sum->draws - j + 1) * bit_chance);
        all_differ[j] = all_differ[j - 1] * (1 - (j - 1) * bit_chance);
        stirling[j] = 1;
    }
    double rate = 0, added = 1;
    for (unsigned j = sum->k; j > 0 && added > NEGLIGIBLE * rate; j--) {
        double centre = 1 - j * bit_chance / 2, running = 0;
        sum->weight[j] = stirling[j] * all_differ[j] * pow(centre, sum->draws - j);
        sum->growth[j] = 1 / (centre * centre);
        sum->fewest_distinct = j;
        rate += added = sum->weight[j] * sum->term[j];
        for (unsigned i = 1; i < j; i++) { /* allows one more repeat */
            stirling[i] = running += i * bit_chance * stirling[i];
        }
    }
    return rate;
}

static double exact_rate(double bits, unsigned k, unsigned draws) {
    series sum = {.bits = bits, .k = k, .draws = draws};
    double rate = start_series(&sum), added = rate;
    double step[BB_MAX_K + 1]; /* C(t, n) / C(t, n - 2) / m^2 */
    for (unsigned extra = 2; added > NEGLIGIBLE * rate; extra += 2) {
        double two_before = 0, one_before = 0;
        for (unsigned j = 1; j <= k; j++) {
            double n = j + extra;
            step[j] = extra > 2 && j + 2 <= k
                          ? step[j + 2]
                          : fmax(draws - n + 1, 0) * (draws - n + 2) / (n * (n - 1) * bits * bits);
            sum.term[j] =
                step[j] * (j * (j - 1)) * two_before + step[j] * (j * j) / 4 * sum.term[j];
            two_before = one_before, one_before = sum.term[j];
        }
        added = 0;
        for (unsigned j = sum.fewest_distinct; j <= k; j++) {
            sum.weight[j] *= sum.growth[j];
            added += sum.weight[j] * sum.term[j];
        }
        rate += added;
    }
    return fmin(1, rate);
}

/* All k addresses come from one word, by multiplying it again and again. So a probe whose word is
 * i steps before or after a key's shares all but i of that key's bits. And a few words, such as 0,
 * repeat their own addresses. */
static double with_collisions(const bb_design *design, unsigned k, double rate, double keys,
                              double fill) {
    double neighbours = 0;
    for (unsigned i = 1; i < k; i++) {
        neighbours = fill * (2 + neighbours);
    }
    return bb_with_collisions(design, rate, keys, keys * neighbours + 8 * fill);
}

static double rate_at(const bb_design *design, unsigned k, uint64_t keys, bool exact) {
    double bits = 8 * (double)design->size;
    double load = -(double)keys * k * log1p(-1 / bits), fill = -expm1(-load), ideal;
    if (exact) {
        ideal = exact_rate(bits, k, (unsigned)keys * k);
    } else {
        /* The mean fill to the power k, corrected for the fill's variance. */
        double clear = 1 - fill, variance = clear * (fill - load * clear) / bits;
        ideal = fmin(1, pow(fill, k) * exp(k * (k - 1) / 2.0 * variance / (fill * fill)));
    }
    return with_collisions(design, k, ideal, (double)keys, fill);
}

static double rate(const bb_design *design, uint64_t keys) {
    bool small = keys <= MOST_EXACT_DRAWS / design->k;
    return keys ? rate_at(design, design->k, keys, small) : 0;
}

/* The k that sets half the bits. A sparse filter meets the hash's floor sooner, and from there on
 * more bits only raise its rate. */
static double likely_k(const bb_design *design, uint64_t keys) {
    double bits = 8 * (double)design->size, half_full = M_LN2 * bits / ((double)keys + 0.33);
    if (exp2(-half_full) > (double)keys * 0x1p-58) {
        return half_full;
    }
    unsigned low = 1, high = (unsigned)fmin(half_full, BB_MAX_K);
    while (low < high) {
        unsigned k = (low + high) / 2;
        if (rate_at(design, k + 1, keys, false) < rate_at(design, k, keys, false)) {
            low = k + 1;
        } else {
            high = k;
        }
    }
    return low;
}

static double keys_at_fill(const bb_design *design, double fill) {
    return log1p(-fill) / (design->k * log1p(-1 / (8 * (double)design->size)));
}

static bb_stats estimate(const bb_design *design, bb_reader *reader) {
    uint64_t set_bits = 0;
    while (bb_reader_next(reader)) {
        set_bits += reader->filter->backend->arrays->count_ones(reader->bits, reader->size);
    }
    double fill = (double)set_bits / (8 * (double)design->size), keys = keys_at_fill(design, fill);
    return (bb_stats){.fill = fill,
                      .keys = keys,
                      .fpr = with_collisions(design, design->k, pow(fill, design->k), keys, fill)};
}

const bb_model bb_model_classic = {rate, likely_k, keys_at_fill, estimate};
