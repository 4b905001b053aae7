#include "search.h"

#include <math.h>

static double rate_with(const bb_search *search, unsigned k, uint64_t size) {
    bb_design design = search->design;
    design.k = k;
    design.size = size;
    return design.spec->model->rate(&design, search->keys);
}

/* The next k that the search may take in the direction of `step`, or 0. */
static unsigned next_k(const bb_search *search, unsigned from, int step) {
    for (int k = (int)from + step; !search->k_is_fixed && k >= 1 && k <= BB_MAX_K; k += step) {
        if (search->design.spec->geometry((unsigned)k).sectors) {
            return (unsigned)k;
        }
    }
    return 0;
}

/* Ends where the rate stops falling. Except in a small ribbon, it has only one minimum over k. */
static void walk_k(bb_search *search) {
    bb_design *design = &search->design;
    unsigned start = design->k;
    for (int step = -1; step <= 1 && design->k == start; step += 2) {
        for (unsigned k; (k = next_k(search, design->k, step));) {
            double rate = rate_with(search, k, design->size);
            if (!(rate < search->rate || (step < 0 && rate == search->rate))) {
                break;
            }
            design->k = k;
            search->rate = rate;
        }
    }
}

static unsigned likely_k(const bb_search *search) {
    const bb_design *design = &search->design;
    if (search->k_is_fixed) {
        return design->k;
    }
    unsigned near =
        (unsigned)(fmin(design->spec->model->likely_k(design, search->keys), BB_MAX_K) + 0.5);
    unsigned below = next_k(search, near + 1, -1);
    return below ? below : next_k(search, near, 1);
}

static void take_k(bb_search *search, unsigned k) {
    search->design.k = k;
    search->rate = rate_with(search, k, search->design.size);
}

void bb_settle_k(bb_search *search) {
    take_k(search, likely_k(search));
    walk_k(search);
}

bool bb_search_beats(bb_search *search, double rate) {
    take_k(search, likely_k(search));
    if (search->rate >= rate) {
        walk_k(search);
    }
    return search->rate < rate;
}

/* What a large classic filter needs for this rate. Any layout's size is nearly a straight line
 * in it. */
static double classic_bits_per_key(double k, double rate) {
    return -k / log1p(-pow(rate, 1 / k));
}

/* Takes a design that meets the rate down to the fewest blocks that still do at its k: by secants,
 * and by halving where they stall, as near the hash's floor. */
static void fewest_blocks(bb_search *search, double fpr) {
    enum { MOST_SECANTS = 10 };
    unsigned k = search->design.k;
    uint64_t block = search->design.spec->block_bytes;
    uint64_t too_few = 0, enough = search->design.size / block;
    double goal = classic_bits_per_key(k, fpr), tried = (double)enough, rate = search->rate;
    double earlier = 0, earlier_worth = 0;
    for (unsigned round = 0; enough - too_few > 1; round++) {
        double worth = classic_bits_per_key(k, rate);
        double guess = ceil(tried + (goal - worth) * (tried - earlier) / (worth - earlier_worth));
        uint64_t next = too_few + (enough - too_few) / 2;
        if (round < MOST_SECANTS && guess >= (double)too_few && guess <= (double)enough + 1) {
            next = (uint64_t)fmin(fmax(guess, (double)too_few + 1), (double)enough - 1);
        }
        earlier = tried, earlier_worth = worth;
        tried = (double)next;
        rate = rate_with(search, k, next * block);
        if (rate <= fpr) {
            enough = next;
            search->rate = rate;
        } else {
            too_few = next;
        }
    }
    search->design.size = enough * block;
}

/* A little under what classic needs at the best k that the search may take. No Bloom filter needs
 * less. */
static double hopeless_bytes(const bb_search *search, double fpr) {
    if (search->design.spec->is_ribbon) {
        return 0;
    }
    double k = search->k_is_fixed ? search->design.k : fmax(-log2(fpr), next_k(search, 0, 1));
    return 0.97 * (double)search->keys * classic_bits_per_key(k, fpr) / 8;
}

/* Finds a better k for a design that meets `fpr` and has just become smaller. */
static void tune_k(bb_search *search, double fpr) {
    const bb_search before = *search;
    const unsigned likely = likely_k(search);
    if (likely + 1 < before.design.k) { /* as when a tiny filter loses a block */
        take_k(search, likely);
    }
    walk_k(search);
    /* A small ribbon gains rows in steps, so its rate has several minima over k. The walk from
     * the likely k can then end at one that is too high. */
    if (search->rate > fpr) {
        *search = before;
    }
}

/* Grows by big steps to a size that meets the rate, then trims the size and tunes k in turn. */
bool bb_search_size(bb_search *search, double fpr, double most_bytes) {
    bb_design *design = &search->design;
    double block = design->spec->block_bytes, hopeless = hopeless_bytes(search, fpr);
    /* No filter of any kind is smaller than log2(1 / rate) bits a key. */
    double size = fmin(-(double)search->keys * log2(fpr) / 8, most_bytes);
    for (uint64_t failed = 0;;) {
        design->size = (uint64_t)(ceil(size / block) * block);
        if (design->size > failed && ((double)design->size >= hopeless || size >= most_bytes)) {
            bb_settle_k(search);
            if (search->rate <= fpr) {
                break;
            }
            failed = design->size;
        }
        if (size >= most_bytes) {
            return false;
        }
        size = fmin(1.6 * size, most_bytes);
    }
    for (unsigned k = 0; k != design->k;) {
        k = design->k;
        uint64_t before = design->size;
        fewest_blocks(search, fpr);
        if (design->size < before) {
            tune_k(search, fpr);
        }
    }
    return true;
}
