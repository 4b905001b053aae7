/* Runs one gnuplot script that draws many SVG pictures. No text of a user's ever reaches gnuplot,
 * whose strings can run commands: it draws a token, which is replaced afterwards. */
#ifndef TOOLS_GNUPLOT_H
#define TOOLS_GNUPLOT_H

#include "base/units.h"

typedef struct {
    GString *script;
    GPtrArray *labels;
} gnuplot;

gnuplot gnuplot_start(void);
void gnuplot_free(gnuplot *g);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(gnuplot, gnuplot_free)

void gnuplot_write(gnuplot *g, const char *format, ...) PRINTF_LIKE(2);

/* A quoted token for the script. A label longer than `room` characters loses its middle. */
phrase gnuplot_label(gnuplot *g, const char *label, size_t room);

/* An array that owns the <svg> elements, in order; NULL, with a message, unless there are `count`.
 */
GPtrArray *gnuplot_run(const gnuplot *g, size_t count);

#endif
