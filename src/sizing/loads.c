#include "loads.h"

#include <math.h>

static void extend(bb_load_table *table, bb_tabulate *tabulate, const void *part, unsigned loads) {
    double passes[BB_LOADS];
    tabulate(part, loads, passes);
    for (unsigned load = 0; load < loads; load++) {
        atomic_store_explicit(&table->passes[load], passes[load], memory_order_relaxed);
    }
    atomic_store_explicit(&table->known, loads, memory_order_release);
}

static double passes_at(bb_load_table *table, unsigned load) {
    return atomic_load_explicit(&table->passes[load], memory_order_relaxed);
}

double bb_light_rate(bb_load_table *table, bb_tabulate *tabulate, const void *part, uint64_t keys,
                     double chance) {
    const double negligible = 1e-13;
    unsigned highest = (unsigned)bb_min(keys, BB_LOADS - 1);
    if (atomic_load_explicit(&table->known, memory_order_acquire) <= highest) {
        extend(table, tabulate, part, (unsigned)bb_min(2 * highest + 1, BB_LOADS));
    }
    if (chance == 1) {
        return passes_at(table, highest);
    }
    double others = (double)keys, mean = others * chance, odds = chance / (1 - chance);
    double weight = exp(others * log1p(-chance)), rate = 0;
    for (unsigned load = 1; load <= highest && (load <= mean || weight > rate * negligible);
         load++) {
        weight *= odds * others / load;
        others -= 1;
        rate += weight * passes_at(table, load);
    }
    return rate;
}

double bb_heavy_rate(const double *subsets, const double *hit, unsigned k, uint64_t keys,
                     double chance) {
    const double negligible = 1e-17;
    double rate = subsets[0], term = 1;
    for (unsigned j = 1; j <= k && term > negligible; j++) {
        term = subsets[j] * exp((double)keys * log1p(-chance * hit[j]));
        rate += j % 2 ? -term : term;
    }
    return rate;
}
