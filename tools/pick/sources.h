/* Where pick's times come from: this machine, or results files. */
#ifndef TOOLS_SOURCES_H
#define TOOLS_SOURCES_H

#include "plan/session.h"
#include "ranking/evidence.h"

/* Replaces the evidence's candidates by the timed finalists; with `exhaustive`, by all that could
 * possibly win. */
bool measure_candidates(session *s, const need *n, bool exhaustive, evidence *e);

/* An array that owns an estimator for each run. NULL, with a message that names what a file lacks,
 * unless each measured this very workload. A `backend` of NULL is each file's own. */
GPtrArray *consult_runs(const results *runs, size_t count, const need *n, const char *backend,
                        const key_file *keys);

#endif
