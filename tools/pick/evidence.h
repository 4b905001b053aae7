/* Gives candidates their times, by measuring here or from a results file. */
#ifndef TOOLS_EVIDENCE_H
#define TOOLS_EVIDENCE_H

#include "candidates.h"
#include "plan/session.h"

typedef struct {
    GArray *timed;     /* candidates; those that were not timed are dropped */
    GString *source;   /* a sentence on where the times came from */
    GPtrArray *doubts; /* sentences on why they may mislead */
} evidence;

/* Takes over the list. */
evidence evidence_start(GArray *candidates);
void evidence_free(evidence *e);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(evidence, evidence_free)

void add_doubt(evidence *e, const char *format, ...) PRINTF_LIKE(2);

/* Measures a shortlist on this machine, or with `exhaustive`, every candidate. */
bool measure_candidates(session *s, const need *n, bool exhaustive, evidence *e);

/* Fails, naming what the file lacks, unless it measured this very workload. The subjects that it
 * has beside ours join the candidates. A `backend` of NULL is the file's own. */
bool look_up_candidates(const char *path, const need *n, const char *backend, const key_file *keys,
                        evidence *e);

/* The workload of building the filter that serves `probe`. */
point build_workload(const point *probe);

#endif
