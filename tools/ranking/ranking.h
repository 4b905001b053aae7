/* The one ranking. Every winner that the command names, in a summary, a report or a pick, is chosen
 * here: the cheapest wins, and a tie goes to the least memory. */
#ifndef TOOLS_RANKING_H
#define TOOLS_RANKING_H

#include "base/stats.h"

typedef struct {
    const void *owner; /* the caller's own */
    interval cost;     /* a time; less is better */
    /* The cost in each round. Two contenders of one group were timed in the same rounds. An
     * estimate has no rounds. */
    const double *samples;
    size_t rounds;
    uint64_t group;
    double bytes, fpr; /* these break a tie, in this order */
} contender;

/* How many times b's cost a's is: from paired rounds where the two have them. */
interval cost_ratio(const contender *a, const contender *b);

/* Whether a ratio of costs shows that its numerator is the dearer. */
bool is_dearer(interval ratio);

/* The cost that lies `share` of the way from one to another, on a logarithmic scale. */
interval blend_costs(interval from, interval to, double share);

/* What false positives add to the average probe, when each costs a miss. */
static inline double cost_of_false_positives(double hit_rate, double fpr, double miss_ns) {
    return (1 - hit_rate) * fpr * miss_ns;
}

typedef struct {
    size_t tied;    /* how many the measurements cannot show to be dearer than any other */
    size_t fastest; /* where the cheapest is, among them */
} standing;

/* Puts the tied first, by memory, so that list[0] is the winner; then the rest, by cost. */
standing rank_contenders(contender *list, size_t count);

/* For sorting: -1, 0 or 1. */
static inline int compare_numbers(double x, double y) {
    return (x > y) - (x < y);
}

#endif
