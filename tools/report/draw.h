/* The one style in which charts are drawn. */
#ifndef TOOLS_DRAW_H
#define TOOLS_DRAW_H

#include "chart.h"

/* Near the start of a plot's file, so that a later report knows it from the user's. */
#define PLOT_MARK "<!-- drawn by blockbloom report -->"

/* Sets each chart's file_svg if it has a name, and its page_svg if it is on the page.
 *
 * A file has its title, axis labels and legend drawn in. The page sets those as HTML, where they
 * can wrap, so a page_svg is the bare plot. Its groups say which series they belong to, and its
 * markers are defined once for all, in *markers, which the caller frees. */
bool draw_charts(const GPtrArray *charts, char **markers);

/* Where a picture's plot lies: its size and margins in pixels, and the values that it spans. */
typedef struct {
    double width, height, left, right, top, bottom;
    interval x, y;
} frame;

frame page_frame(const chart *c);

/* From the picture's left and top edges, as shares of its size. */
double share_from_left(const chart *c, const frame *f, double x);
double share_from_top(const chart *c, const frame *f, double y);

#endif
