/* The page's centre: the curve and the verdict for any situation and rate that the reader chooses.
 * All are worked out here, by the one ranking; the page's script only shows the chosen one. */
#ifndef TOOLS_EXPLORER_H
#define TOOLS_EXPLORER_H

#include "figures.h"

void html_explorer(GString *out, const machine *m);

#endif
