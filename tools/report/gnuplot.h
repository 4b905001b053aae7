/* Runs gnuplot. No path and no label ever reaches it: a label goes in as a placeholder of the
 * same length, and is put back in the finished SVG as escaped text. */
#ifndef TOOLS_GNUPLOT_H
#define TOOLS_GNUPLOT_H

#include "base/support.h"

#include <stdio.h>

typedef struct {
    FILE *script;
    const char **labels;
    size_t label_count;
} gnuplot;

bool gnuplot_start(gnuplot *g);

/* A quoted string for the script that stands for the label. */
const char *gnuplot_label(gnuplot *g, const char *label);

/* Returns the <svg> element, which lasts until exit, or NULL on failure. */
const char *gnuplot_finish(gnuplot *g);

#endif
