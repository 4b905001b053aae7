/* The life of a filter of the library, which its inline subjects share. */
#ifndef BENCH_LIBRARY_H
#define BENCH_LIBRARY_H

#include <blockbloom_subject.h>

/* Serves whichever layout the spec names. */
extern const bb_subject library_subject;

const char *plan_layout(bb_layout layout, bb_subject_spec *spec);
bb_filter *create_layout(bb_layout layout, const bb_subject_spec *spec);

#endif
