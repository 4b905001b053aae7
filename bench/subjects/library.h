/* The life of a filter of the library, which its inline subjects and the ribbon share. */
#ifndef BENCH_LIBRARY_H
#define BENCH_LIBRARY_H

#include <blockbloom_subject.h>

/* Serves whichever layout the spec names, if that takes inserts. */
extern const bb_subject library_subject;

bb_subject ribbon_subject(void);

bb_options layout_options(bb_layout layout, const bb_subject_spec *spec);
const char *plan_layout(bb_layout layout, bb_subject_spec *spec);
bb_filter *create_layout(bb_layout layout, const bb_subject_spec *spec);

#endif
