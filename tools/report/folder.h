#ifndef TOOLS_FOLDER_H
#define TOOLS_FOLDER_H

#include "study.h"

/* Writes index.html and an SVG for each plot, and removes an earlier report's other plots. Nothing
 * is written until everything is drawn, and each file is replaced whole or not at all. The page
 * opens on the question that was asked. */
bool write_report(const char *folder, const results *runs, size_t count, question asked);

#endif
