/* Which plots a report has, and what is in each. A function returns NULL if the run has no data for
 * its plot. */
#ifndef TOOLS_FIGURES_H
#define TOOLS_FIGURES_H

#include "chart.h"
#include "ranking/study.h"

#define THROUGHPUT_LABEL "throughput (million keys a second)"
#define RATE_LABEL "false-positive rate"

/* The settings that a reader chooses first. */
static const axis main_axes[] = {AXIS_OP, AXIS_ACCESS, AXIS_SIZE, AXIS_THREADS, AXIS_BACKEND};

static inline bool is_main_axis(axis a) {
    for (size_t i = 0; i < COUNT_OF(main_axes); i++) {
        if (main_axes[i] == a) {
            return true;
        }
    }
    return false;
}

/* One results file, as the report shows it. */
typedef struct {
    study study;
    double rate;        /* to lead with; 0 for the usual one */
    char *label;        /* tells it from the other files */
    GPtrArray *guests;  /* the names of its subjects that are not the library's, for their looks */
    GPtrArray *figures; /* one for each of figure_name's; NULL where it has no data */
    GPtrArray *curves;  /* one for each situation */
} machine;

/* An array that owns a machine for each run, with its charts defined but not drawn. */
GPtrArray *prepare_machines(const results *runs, size_t count, double rate);

/* The names of a machine's figures, in order; NULL past the last. */
const char *figure_name(size_t index);

/* What the plots share. */
series *add_subject_series(chart *c, const machine *m, const point *p, drawing how);
interval throughput_of(const record *r);
char *describe_record(const results *run, const record *r);
void mark_caches(chart *c, const results *run);

/* A point that another part of the run happened to measure is no curve, if there are curves. */
void drop_lone_points(chart *c);

/* The chart itself if it has a series; otherwise it is freed. */
chart *unless_empty(chart *c);

/* Throughput against rate. */
chart *curve_figure(const machine *m, const situation *where);

/* The same as a file, at the largest size or in the L2 cache. */
chart *largest_curve_figure(const machine *m);
chart *cached_curve_figure(const machine *m);

/* Rate against bits a key. */
chart *density_figure(const machine *m);

/* The cheapest layout over key count and miss cost. */
chart *winner_map(const machine *m);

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
