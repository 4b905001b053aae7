/* The one ranking. Every winner that the command names, in a summary, a report or a pick, is chosen
 * here, by the need's rule. */
#ifndef TOOLS_RANKING_H
#define TOOLS_RANKING_H

#include "candidate.h"

/* What a read costs: its probe, its share of the build, and what false positives waste. */
double cost_of(const need *n, const candidate *c);

/* What the rule wants least of. */
double score_of(const need *n, const candidate *c);

/* How many times b's a's is, with the interval that their noise leaves. */
interval cost_ratio(const need *n, const candidate *a, const candidate *b);
interval score_ratio(const need *n, const candidate *a, const candidate *b);

/* Whether a ratio shows that its numerator is the larger. */
static inline bool is_dearer(interval ratio) {
    return ratio_separates(ratio) && ratio.value > 1;
}

/* Puts the winner first: of those within TIE_MARGIN of the best score, the smallest. Then come
 * those that the measurements cannot tell from it, and then the rest, each by score. Returns how
 * many are tied, the winner included. */
size_t rank_candidates(const need *n, GArray *list);

#endif
