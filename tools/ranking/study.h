/* A run, sorted into the situations in which its subjects can be compared. */
#ifndef TOOLS_STUDY_H
#define TOOLS_STUDY_H

#include "ranking.h"
#include "records/slice.h"

#define SITUATION_VARIES (VARY_SUBJECT | VARY(AXIS_BITS))

/* One workload on filters of one size, with one instruction set. */
typedef struct {
    point at;      /* its subject and bits a key mean nothing */
    slice filters; /* every subject that has a rate, at every density */
} situation;

typedef struct {
    const results *run;
    situation *situations;
    size_t count;
    const situation *usual; /* the one to lead with; NULL if no filter was measured */
    GHashTable *model_bits; /* remembers the model's answers, which take long */
} study;

study study_run(const results *run);
void study_free(study *s);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(study, study_free)

/* The situations that differ from the usual one only in the call and the size, with one size for
 * each level of cache. The usual one is among them. */
GPtrArray *main_situations(const study *s);

/* "batch lookup in 256 KiB (L2)". The caller frees it. */
char *describe_situation(const study *s, const situation *where);

/* The instruction set that the record was measured with; NULL for code that has no choice. */
const char *instruction_set(const results *run, const record *r);

/* A subject without its build: "blocked", "blocked:4". A peer's k is left out as well, since it
 * always brings its best. */
const char *short_name(const point *p);

/* As split_slice, by short name as well as by the axes. */
GArray *split_by_name(slice from, unsigned axes);

/* The record as measured. Its owner is the record. */
contender contender_of(const record *r);

/* How many times b's time a's is. */
interval time_ratio(const record *a, const record *b);

/* The promised rate where the count of false positives bears it out, since it has no noise;
 * otherwise the measured one. */
double rate_of(const record *r);

static inline bool has_rate(const record *r) {
    return r->fpr.value > 0;
}

static inline bool is_ours(const record *r) {
    return r->at.kind == KIND_LAYOUT || r->at.kind == KIND_INLINE;
}

/* Whether a reader could ship it with what they have: the library, or their own filter. */
static inline bool can_be_recommended(const record *r) {
    return is_ours(r) || r->at.kind == KIND_PLUGIN;
}

#endif
