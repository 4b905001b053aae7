/* How the library fares against peers, rivals and plug-ins, in tables and words. */
#ifndef TOOLS_OPPONENTS_H
#define TOOLS_OPPONENTS_H

#include "ranking/duel.h"
#include "table.h"

/* Our speed-up by way of calling and size: a table for each peer at the most usual setting, and at
 * those that differ from it only in density or pages. */
GPtrArray *speed_up_tables(const results *run);

/* One row for each duel with that kind of subject. */
table *duel_table(const results *run, int kind);

/* For each peer, how often we are ahead, tied and behind, and where we are furthest behind. */
void tell_peers(GPtrArray *sentences, const results *run);

/* Where rivals or plug-ins were measured: every filter with the same keys, in cache and at the
 * largest size. */
GPtrArray *same_keys_tables(const study *s);

#endif
