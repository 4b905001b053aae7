/* Gives candidates their times. Each returns a sentence on where they came from, or on failure,
 * NULL. Both may shorten the list. */
#ifndef TOOLS_EVIDENCE_H
#define TOOLS_EVIDENCE_H

#include "plan/session.h"
#include "ranking/candidates.h"

/* Measures a shortlist on this machine, or with `exhaustive`, every candidate. */
const char *measure_candidates(session *s, const need *n, bool exhaustive, candidates *list);

/* Reads the times off a results file. */
const char *look_up_candidates(const char *path, const need *n, candidates *list);

/* The workload of building the need's filter. */
static inline point build_workload(const need *n) {
    point build = usual_point();
    build.op = OP_INSERT;
    build.keys = n->workload.keys;
    build.key_bytes = n->workload.key_bytes;
    return build;
}

#endif
