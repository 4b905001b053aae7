/* A plot as data, and the one style that all plots are drawn in. */
#ifndef TOOLS_CHART_H
#define TOOLS_CHART_H

#include "base/stats.h"

typedef enum {
    SCALE_LINEAR,
    SCALE_LOG,
    SCALE_BYTES,
    SCALE_COUNTS,
    SCALE_PERCENT,
    SCALE_TIME
} scale;
typedef enum { DRAW_JOINED, DRAW_POINTS, DRAW_LINE, DRAW_FRONT, DRAW_CELLS } drawing;

typedef struct {
    interval x, y;     /* error bars, or a cell's edges */
    bool y_is_bound;   /* drawn as "at most" */
    const char *label; /* or NULL */
} datum;

typedef struct {
    const char *title;  /* NULL keeps it out of the legend */
    const char *layout; /* decides the colour and the marker */
    drawing drawing;
    unsigned dash; /* 0 is solid */
    datum *data;
    size_t count;
} series;

typedef struct {
    const char *name; /* of its file */
    const char *title, *subtitle, *caption;
    const char *x_label, *y_label;
    scale x_scale, y_scale;
    uint64_t caches[3]; /* marked on a SCALE_BYTES x axis */
    series *series;
    size_t count;
} chart;

/* The pointer is good until the next series is added. */
series *chart_add(chart *c, series s);
void series_add(series *s, datum d);
void chart_free(chart *c);

static inline interval exactly(double value) {
    return (interval){value, value, value};
}

/* Returns the <svg> element, or NULL on failure. */
const char *draw_chart(const chart *c);

#endif
