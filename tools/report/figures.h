/* Which plots a report has, and what is in each. A chart without series has no data in the run. */
#ifndef TOOLS_FIGURES_H
#define TOOLS_FIGURES_H

#include "chart.h"
#include "records/results.h"

/* The run's plots in order; false past the last. */
bool make_figure(const results *run, size_t index, chart *c);

/* Throughput against size on each machine. */
chart machines_figure(const results *runs, size_t count);

/* Rate against throughput, at the largest size or in the L2 cache. */
chart tradeoff_figure(const results *run, bool in_cache);

/* Rate against bits a key. */
chart density_figure(const results *run);

/* The cheapest layout over key count and miss cost. */
chart winner_map(const results *run);

/* The run's --label, or its file's name. */
const char *run_label(const results *run);

#endif
