/* What a whole run says: one answer, and where it stops being the answer. */
#ifndef TOOLS_FINDINGS_H
#define TOOLS_FINDINGS_H

#include "answer.h"

typedef struct {
    char *question;       /* the situation that the answer is for; NULL without any filter */
    GPtrArray *answer;    /* sentences about `ranked`; the first is the recommendation */
    table *ranked;        /* NULL without any filter, as is `overview` */
    GPtrArray *elsewhere; /* sentences about `overview`, and about the peers */
    table *overview;
    GPtrArray *caveats; /* promises kept and broken, and the run's own faults */
} findings;

/* With a rate of 0, takes the usual one, or the nearest to it that was measured. */
findings list_findings(const study *s, double rate, bool full_tables);
void findings_free(findings *f);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(findings, findings_free)

void print_findings(const study *s, double rate);

static inline double leading_rate(const study *s, double asked) {
    return asked > 0 ? asked : s->usual ? nearest_rate(s->usual, USUAL_RATE) : USUAL_RATE;
}

#endif
