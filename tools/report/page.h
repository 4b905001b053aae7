/* The report's page: one file that loads nothing. */
#ifndef TOOLS_PAGE_H
#define TOOLS_PAGE_H

#include "explorer.h"

typedef struct {
    const GPtrArray *machines; /* with their charts drawn */
    const machine *fleet;      /* all of them together, or NULL for one */
    const explorer *explorer;
    const chart *overlay; /* the machines' figure, or NULL */
    const char *markers;  /* from draw_charts */
} report;

/* The caller frees it. */
char *compose_page(const report *r);

#endif
