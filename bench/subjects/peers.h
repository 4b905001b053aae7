/* The adapters. Each list ends with a subject that has no name. */
#ifndef BENCH_PEERS_H
#define BENCH_PEERS_H

#include "subject.h"

extern const subject library_subject;
extern const subject floor_subjects[], hash_only_subjects[], scalar_loop_subjects[];
extern const subject inline_subjects[], textbook_subjects[], libbloom_subjects[];
extern const subject boost_subjects_gcc[], boost_subjects_clang[];

/* Plans a point for one of the library's layouts. */
const char *plan_layout(bb_layout layout, point *one, double *fpr_model);

/* The handle of a subject that needs nothing but its bits; free() detaches it. */
typedef struct {
    uint8_t *bits;
    uint64_t size;
    unsigned k;
} bare_array;

void *attach_bare_array(bb_filter *storage, const point *one);

/* Exposed so that they can be checked against published vectors. */
void textbook_poly6_hashes(bb_bytes key, uint64_t hashes[6]);
void textbook_bytes3_hashes(bb_bytes key, uint64_t hashes[3]);

#endif
