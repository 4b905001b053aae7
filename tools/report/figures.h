/* Which plots a report has, and what is in each. A function returns NULL if the run has no data for
 * its plot. */
#ifndef TOOLS_FIGURES_H
#define TOOLS_FIGURES_H

#include "chart.h"
#include "study.h"

#define THROUGHPUT_LABEL "throughput (million keys a second)"
#define RATE_LABEL "false-positive rate"

/* One results file, as the report shows it; or all of them together, which has no figures. */
typedef struct {
    study study;
    question question;  /* to lead with */
    const char *label;  /* tells it from the other files */
    GPtrArray *guests;  /* the names of the series that are no layouts; all machines share them */
    GPtrArray *figures; /* one for each of figure_name's; NULL where it has no data */
} machine;

/* `which` is as for study_runs. The charts are defined, but not drawn. */
machine *machine_new(const results *runs, size_t count, size_t which, question asked,
                     GPtrArray *guests);
void machine_free(machine *m);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(machine, machine_free)

/* The names of a machine's figures, in order; NULL past the last. */
const char *figure_name(size_t index);

/* The look of the series of that name, in every plot of the report. `p` is its subject, if any. */
look look_of(const machine *m, const char *name, const point *p);

/* What the plots share. */
series *add_subject_series(chart *c, const machine *m, const point *p, drawing how);
interval throughput_of(const record *r);
char *describe_record(const results *run, const record *r);
char *describe_situation(const situation *where);
void mark_caches(chart *c, const results *run);

/* A point that another part of the run happened to measure is no curve, if there are curves. */
void drop_lone_points(chart *c);

/* The chart itself if it has a series; otherwise it is freed. */
chart *unless_empty(chart *c);

/* Measured throughput against rate, at the largest size or in the L2 cache. */
chart *largest_curve_figure(const machine *m);
chart *cached_curve_figure(const machine *m);

/* Rate against bits a key. */
chart *density_figure(const machine *m);

/* The cheapest layout over key count and miss cost. */
chart *winner_map(const machine *m);

/* Ratios: each layout over classic, and several threads over one. */
chart *classic_figure(const machine *m);
chart *threads_figure(const machine *m);

chart *peer_lookup_figure(const machine *m);
chart *peer_insert_figure(const machine *m);
chart *rivals_figure(const machine *m);
chart *key_shapes_figure(const machine *m);
chart *backends_figure(const machine *m);

/* Plots of one measure against one axis; the name is NULL past the last. */
const char *sweep_name(size_t index);
chart *sweep_figure(const machine *m, size_t index);

/* Throughput against size on each machine. */
#define MACHINES_FIGURE "machines"
chart *machines_figure(const GPtrArray *machines);

#endif
