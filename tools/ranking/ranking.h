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

typedef struct {
    size_t tied;    /* how many the measurements cannot separate from the cheapest, itself too */
    size_t fastest; /* where the cheapest is, among them */
} standing;

/* Puts the tied first, by memory, so that list[0] is the winner; then the rest, by cost. */
standing rank_contenders(contender *list, size_t count);

#endif
