/* The filters that could meet a need, from their models alone. */
#ifndef TOOLS_CANDIDATES_H
#define TOOLS_CANDIDATES_H

#include "need.h"

typedef struct {
    point at;     /* the need's workload on this filter, at the real size */
    double bytes; /* of all the filters */
    double fpr;   /* what to expect; NaN until it is measured, for one that promises nothing */
    double measured_fpr; /* NaN if it was not measured */

    /* Times are one thread's, for one key. */
    interval probe_ns;
    double insert_ns; /* NaN if it is not known */
    double fill_ns;   /* of one build from empty, which every measured filter has; or NaN */
    /* The probe and its share of the build, in each round. Those of one group were timed together.
     */
    double round_ns[MAX_SAMPLES];
    size_t rounds;
    uint64_t group;
    const char *unstable; /* why the time is in doubt, or "" */

    interval cost;
} candidate;

#define EACH_CANDIDATE(c, list)                            \
    for (candidate *c = (candidate *)(void *)(list)->data; \
         (list)->len && c < candidate_at(list, (list)->len); c++)

static inline candidate *candidate_at(const GArray *list, size_t i) {
    return (candidate *)(void *)list->data + i;
}

GArray *new_candidates(void);

/* An untimed candidate from a planned record. */
candidate candidate_of(const record *planned);

/* Whether it is one of the library's layouts, through its calls or inline. */
bool is_shipped(const point *p);

/* Whether it can follow the set as that changes. */
bool can_serve(const need *n, const point *p);

/* Whether it may be recommended. Peers and rivals are only named, unless nothing else serves. */
bool competes(const need *n, const point *p);

/* Whether it is worth a word though it does not compete: it serves, or would if the set were fixed.
 */
bool can_be_named(const need *n, const point *p);

bool any_competitor(const need *n, const GArray *list);
bool any_serves(const need *n, const GArray *list);
bool within_ceilings(const need *n, const candidate *c);

/* Whether it meets the rate, or with none asked for matches the other's, in clearly less memory. */
bool saves_memory(const need *n, const candidate *c, const candidate *other);

/* Whether two are the same subject, build and k, whatever their sizes. */
bool same_kernel(const point *a, const point *b);

/* With a miss cost, every k at many sizes. Without one, every k in the least memory that meets the
 * rate; or with no rate either, the best k in all the memory that is allowed. Peers and rivals
 * come too, at their own best k, unless `ours_only`. */
GArray *list_candidates(const need *n, bool ours_only);

/* Says so if this is a plug-in that cannot serve, or that for this reason has no timed candidate.
 */
void note_if_left_out(const need *n, const point *p, const GArray *timed, const char *reason);

/* "sectorized with k = 8 in 12 MiB" */
char *describe_candidate(const candidate *c);

#endif
