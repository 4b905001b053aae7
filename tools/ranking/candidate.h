/* One filter that might meet a need: a subject with a k, a size and a time. */
#ifndef TOOLS_CANDIDATE_H
#define TOOLS_CANDIDATE_H

#include "need.h"
#include "timings.h"

typedef struct {
    point at;     /* the need's workload on this filter */
    double bytes; /* of all the filters */
    double fpr;   /* what to expect; NaN until it is measured, for one that promises nothing */
    double measured_fpr; /* NaN if it was not measured */

    timing probe;
    double insert_ns; /* NaN if it is not known */
    double fill_ns;   /* of one build from empty, which every measured filter has; or NaN */
    /* The probe and its share of the build, in each round. Those of one group were timed together,
     * and an estimate has no rounds. */
    double round_ns[MAX_SAMPLES];
    size_t rounds;
    uint64_t group;

    /* For several machines: its score over the best score, on the machine where that is worst. */
    double worst_loss;
    guint row; /* where it is in each machine's list */
} candidate;

#define EACH_CANDIDATE(c, list)                            \
    for (candidate *c = (candidate *)(void *)(list)->data; \
         (list)->len && c < candidate_at(list, (list)->len); c++)

static inline candidate *candidate_at(const GArray *list, size_t i) {
    return (candidate *)(void *)list->data + i;
}

GArray *new_candidates(void);

/* An untimed candidate. */
candidate candidate_of(const point *at, double bytes, double fpr);

/* The layout's smallest plan, untimed. Its bytes are infinite if it has none, or cannot serve. */
candidate smallest_of(const need *n, bb_layout layout);

/* The least of those bytes, over all layouts. */
double least_memory(const need *n);

/* Each of ours and each plug-in is a kind of its own. Peers and rivals have one a family. */
static inline const char *kind_of(const candidate *c) {
    return is_foreign(&c->at) ? c->at.family : c->at.layout;
}

static inline bool same_kind(const candidate *a, const candidate *b) {
    return g_str_equal(kind_of(a), kind_of(b));
}

/* Whether no candidate before it in the list is of its kind. */
bool leads_its_kind(const GArray *list, const candidate *c);

/* Whether the list has that subject, at any k and size. */
bool has_subject(const GArray *list, const point *p);

static inline double bits_per_key(const need *n, const candidate *c) {
    return 8 * c->bytes / (double)n->count;
}

/* Gives it the counted rate, where it made no promise or the count contradicts what it has. */
void take_rate(const record *measured, candidate *c);

/* Inline calls take one key, and must not need help that the user's code would lack. */
bool suits_its_workload(const point *p);

/* Whether it can follow the set as that changes. */
bool can_serve(const need *n, const point *p);

/* Whether it is ours or the user's, and can serve. */
bool competes(const need *n, const point *p);

/* Who may be recommended: those that compete, or if the list has none, those that can serve. */
typedef bool (*point_test)(const need *, const point *);
point_test who_may_win(const need *n, const GArray *list);
bool any_candidate(point_test test, const need *n, const GArray *list);

/* Whether it is worth a word though it does not compete: it serves, or would if the set were fixed.
 */
bool can_be_named(const need *n, const point *p);

bool within_ceilings(const need *n, const candidate *c);

/* Whether it meets the rate, or with none asked for matches the other's, in clearly less memory. */
bool saves_memory(const need *n, const candidate *c, const candidate *other);

/* "sectorized with k = 8". The text is interned. */
const char *name_with_k(const candidate *c);

#endif
