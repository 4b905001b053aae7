/* Runs, sorted into the workloads that a reader can ask about. */
#ifndef TOOLS_STUDY_H
#define TOOLS_STUDY_H

#include "ranking/advice.h"

#define SITUATION_VARIES (VARY_SUBJECT | VARY(AXIS_BITS) | VARY(AXIS_SIZE))

/* One workload with one instruction set, at every size and density. */
typedef struct {
    point at;         /* its subject, size and bits a key mean nothing */
    const char *name; /* "batch lookup, 2 threads"; with the backend, unless that is the usual */
    slice filters;    /* of the first run: every record that has a rate */
    GPtrArray *estimators; /* one for each run */
} situation;

typedef struct {
    const results *run;    /* the first */
    situation *situations; /* by operation, and then from the usual settings to the odd */
    size_t count;
    const situation *usual; /* the one to lead with; NULL if no filter was measured */
} study;

#define ALL_RUNS SIZE_MAX

/* Studies one of the runs, or with ALL_RUNS, the workloads that they all share. */
study study_runs(const results *runs, size_t count, size_t which);
void study_free(study *s);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(study, study_free)

typedef struct {
    uint64_t keys;
    double rate;
} question;

/* Fills in what is 0: a rate of 1% or the nearest measured, and as many keys as fill a measured
 * size. */
question complete_question(const study *s, question q);

/* A round number of keys that a filter of that size holds at that rate. */
uint64_t keys_to_fill(uint64_t size_bytes, double rate);

need need_for(const situation *where, question q);

/* A record for one size in each level of cache, ascending: the size with the most records. */
slice main_sizes(const results *run, slice records);

/* The records of that size. */
slice at_size(slice records, uint64_t size_bytes);

/* A subject without its build: "blocked", "blocked:4". The k is left out where it is the best
 * for a rate, and for a peer, which always brings its best. */
const char *short_name(const point *p);

/* As split_slice, by short name as well as by the axes. */
GArray *split_by_name(slice from, unsigned axes);

/* Whether a reader could ship it with what they have: the library, or their own filter. */
static inline bool can_be_recommended(const record *r) {
    return is_ours(&r->at) || r->at.kind == KIND_PLUGIN;
}

#endif
