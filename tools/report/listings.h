/* The tables that cover every machine. */
#ifndef TOOLS_LISTINGS_H
#define TOOLS_LISTINGS_H

#include "figures.h"
#include "table.h"

/* Every record, with a column for each axis that varies. */
table *points_table(const GPtrArray *machines);

/* The machines' facts, side by side. */
table *facts_table(const GPtrArray *machines);

/* Each machine's speed against the first's, over the same layouts, calls and sizes. */
void tell_machine_speeds(GPtrArray *sentences, const GPtrArray *machines);

#endif
