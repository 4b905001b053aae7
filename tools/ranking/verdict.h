/* The subjects of one situation, ranked at one rate. */
#ifndef TOOLS_VERDICT_H
#define TOOLS_VERDICT_H

#include "offer.h"

typedef struct {
    offer offer;
    interval time_ratio; /* over the winner's */
} placing;

typedef struct {
    const situation *where;
    double rate;
    /* First those that can be recommended, as ranked, then the others, as ranked. Of those with
     * one short name, only the fastest is listed. If nothing can be recommended, all count as such.
     */
    placing *placings;
    size_t count, candidates;
    standing standing;    /* of the candidates */
    GPtrArray *unreached; /* the names of those that have no offer */
} verdict;

verdict judge(const study *s, const situation *where, double rate);
void verdict_free(verdict *v);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(verdict, verdict_free)

/* Round rates, falling, over the range that the situation's measurements cover. Never empty. */
GArray *rates_within_reach(const situation *where);

/* The one of those that is nearest to `wanted`. */
double nearest_rate(const situation *where, double wanted);

/* The rate to lead with when the reader names none. */
#define USUAL_RATE 0.01

#endif
