/* The filters of this build that could meet a need, from their models alone. */
#ifndef TOOLS_CANDIDATES_H
#define TOOLS_CANDIDATES_H

#include "ranking/candidate.h"

/* Each layout comes with its plans. Peers, rivals and plug-ins come at their own best k. One that
 * promises no rate comes, if the rate alone decides its size, in the most memory that is allowed.
 */
GArray *list_candidates(const need *n);

/* The same subject, planned with that size for each filter. False if it refuses. */
bool resize_candidate(const need *n, const candidate *c, uint64_t size, candidate *resized);

/* Says so if this is a plug-in that cannot serve, or that for this reason has no timed candidate.
 */
void note_if_left_out(const need *n, const point *p, const GArray *timed, const char *reason);

/* Whether the list has that build of a subject, with that k and size. */
bool has_filter(const GArray *list, const candidate *c);

#endif
