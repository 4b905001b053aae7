/* A plot as data. It is defined once, and drawn as a file of its own, for the page, or both. */
#ifndef TOOLS_CHART_H
#define TOOLS_CHART_H

#include "base/stats.h"

typedef enum {
    SCALE_LINEAR,
    SCALE_LOG, /* as are those that follow, but for the last */
    SCALE_BYTES,
    SCALE_COUNTS,
    SCALE_PERCENT,
    SCALE_TIME,
    SCALE_RATIO, /* has a line at 1 */
    SCALE_NAMES  /* a row for each of the chart's names; see place_by_name */
} scale;

typedef enum { DRAW_JOINED, DRAW_POINTS, DRAW_LINE, DRAW_CELLS } drawing;

typedef struct {
    char colour[8]; /* "#0072B2" */
    int marker;     /* gnuplot's point type */
    unsigned dash;  /* 0 is solid */
} look;

enum { DASHES = 5 };

/* No two of these are alike. A layout's inline form has its colour, with a hollow marker and
 * dashes. */
look layout_look(unsigned layout, bool inlined);
look guest_look(unsigned number);
look neutral_look(void);

/* A datum, a series and a chart own their `char *` members. */
typedef struct {
    interval x, y; /* error bars, which run to the edge if they start at 0; or a cell's edges */
    char *details; /* what pointing at it tells; or NULL */
} datum;

typedef struct {
    char *title; /* NULL makes it a part of the series before, in the legend and for hiding */
    look look;
    drawing drawing;
    GArray *data;
} series;

typedef struct {
    const char *label;
    scale scale;
} chart_axis;

typedef struct {
    const char *name; /* of its file; NULL if it has none */
    bool on_page;
    const char *title, *caption;
    char *subtitle;
    chart_axis x, y;
    uint64_t caches[3];  /* marked on a SCALE_BYTES x axis */
    double counted_from; /* on a SCALE_PERCENT axis, lower rates are the model's; or 0 */
    interval x_also;     /* values that the x axis must span besides the data's; or zeros */
    GPtrArray *names;    /* for a SCALE_NAMES y axis */
    GPtrArray *series;
    char *file_svg, *page_svg; /* once it is drawn */
} chart;

chart *chart_new(chart model);
void chart_free(chart *c);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(chart, chart_free)

series *chart_add(chart *c, const char *title, look style, drawing how);
void series_add(series *s, datum d);

/* Takes over the title. */
void series_rename(series *s, char *title);

/* NULL if the chart has none. */
series *series_titled(const chart *c, const char *title);

static inline const datum *datum_at(const series *s, guint i) {
    return &g_array_index(s->data, datum, i);
}

static inline interval exactly(double value) {
    return (interval){value, value, value};
}

/* On a SCALE_NAMES axis, where one of `count` series stands in the row of that name, which is added
 * if it is new. The first name and the first series are at the top. */
interval place_by_name(chart *c, const char *name, unsigned index, unsigned count);

/* The values that an axis spans: the data's, with a margin. */
interval axis_range(const chart *c, bool vertical);

#define SHADED_RATES "Shaded rates come from the model, and were not counted."
bool shades_rates(const chart *c);

/* How far along that range a value lies, from 0 to 1. */
double share_of_axis(scale kind, interval range, double value);

static inline bool is_logarithmic(scale kind) {
    return kind != SCALE_LINEAR && kind != SCALE_NAMES;
}

#endif
