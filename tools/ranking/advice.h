/* What the evidence leads to. report/answer.h puts it into words. */
#ifndef TOOLS_ADVICE_H
#define TOOLS_ADVICE_H

#include "evidence.h"
#include "ranking.h"

typedef enum { CALL_CLEAR, CALL_TOO_CLOSE, CALL_IN_DOUBT } certainty;

typedef struct {
    const need *need;
    const evidence *evidence;
    GArray *ranked; /* those that could be recommended; empty if none meets the need */
    size_t tied;
    GArray *others; /* the rest, ranked among themselves */

    /* These point into `ranked`. */
    const candidate *best;
    const candidate *choice; /* the best, or NULL if it is better to use no filter */
    const candidate *next;   /* the best of another subject, or NULL */
    const candidate *fastest, *smallest;
    const candidate *unsteady; /* one whose unstable time could change the choice, or NULL */

    certainty call;
    GPtrArray *alternatives; /* those of `others` that are worth a word */
} advice;

advice advise(const need *n, const evidence *e);
void advice_free(advice *a);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(advice, advice_free)

/* Whether the time is so loosely known that a measurement at that size could change the choice. */
static inline bool is_a_guess(const candidate *c) {
    return c->probe.extrapolated || c->probe.most > 1.8 * c->probe.least;
}

#endif
