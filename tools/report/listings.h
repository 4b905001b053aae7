/* The tables that cover every machine. */
#ifndef TOOLS_LISTINGS_H
#define TOOLS_LISTINGS_H

#include "figures.h"
#include "table.h"

/* Every record, with a column for each axis that varies. */
table *points_table(const GPtrArray *machines);

/* The machines' facts, side by side. */
table *facts_table(const GPtrArray *machines);

/* What to use on each machine at that rate, side by side, by call and level of cache. */
table *machines_table(const GPtrArray *machines, double rate);

/* Each machine's speed against the first's. */
void tell_machines(GPtrArray *sentences, const GPtrArray *machines);

#endif
