/* Timed candidates, from one machine or several, and the reasons to doubt them. */
#ifndef TOOLS_EVIDENCE_H
#define TOOLS_EVIDENCE_H

#include "estimator.h"

typedef struct {
    GArray *timed;       /* of several machines, with the slowest one's times */
    GString *source;     /* where the times came from */
    GPtrArray *untimed;  /* the names of what might have won, had it been timed */
    GPtrArray *warnings; /* sentences on what may have spoiled the times */

    /* From results files: the estimators, and for each, an array of the candidates that every
     * machine has. Each one's worst_loss is its loss on that machine. */
    const GPtrArray *machines;
    GPtrArray *on_machine;
    guint slowest;
} evidence;

/* Takes over the list. */
evidence evidence_start(GArray *timed);
void evidence_free(evidence *e);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(evidence, evidence_free)

void add_warning(evidence *e, const char *format, ...) PRINTF_LIKE(2);

/* `machines` has an estimator of the need's workload for each machine, and must outlive the result.
 * Only what was timed on all of them takes part. */
evidence estimate(const GPtrArray *machines, const need *n);

static inline bool is_fleet(const evidence *e) {
    return e->machines && e->machines->len > 1;
}

#endif
