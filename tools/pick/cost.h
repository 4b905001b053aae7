/* What a read costs with a filter and without, and the candidates in that order. */
#ifndef TOOLS_COST_H
#define TOOLS_COST_H

#include "candidates.h"
#include "ranking/ranking.h"

/* What false positives waste, for each read. At a rate of 1 it is the cost with no filter. */
double wasted_ns(const need *n, double fpr);

/* One read's share of the build, at that time for each key inserted. */
double build_ns(const need *n, double insert_ns);

/* Gives a candidate the times of its records. `build` may be NULL. */
void take_times(const need *n, const record *probe, const record *build, candidate *c);

/* The same for its rate, where the subject made no promise or broke it. */
void take_rate(const record *measured, candidate *c);

/* Sets the costs, and puts the list in the order of the one ranking. */
standing rank_candidates(const need *n, GArray *list);

/* How many times b's cost a's is. */
interval candidate_ratio(const need *n, const candidate *a, const candidate *b);

/* Whether every read is for a key that is present, so that no filter could reject anything. */
bool nothing_to_reject(const need *n);

/* Whether probing no filter at all is cheaper. */
bool no_filter_wins(const need *n, const candidate *best);

/* The miss cost above which the filter pays for itself. */
double break_even_ns(const need *n, const candidate *c);

#endif
