#ifndef TOOLS_FOLDER_H
#define TOOLS_FOLDER_H

#include "records/results.h"

/* Writes index.html and an SVG for each plot, and removes an earlier report's other plots. Nothing
 * is written until everything is drawn, and each file is replaced whole or not at all. `rate` is
 * the one to lead with, or 0 for the usual one. */
bool write_report(const char *folder, const results *runs, size_t count, double rate);

#endif
