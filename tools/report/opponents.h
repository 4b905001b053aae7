/* How the library fares against peers, rivals and plug-ins, in tables and words. */
#ifndef TOOLS_OPPONENTS_H
#define TOOLS_OPPONENTS_H

#include "ranking/duel.h"
#include "study.h"
#include "table.h"

/* For each peer: our speed-up by way of calling and size at each rate or density that was measured
 * so, then by rate, and last, every loss that those tables do not show. */
GPtrArray *peer_tables(const results *run);

/* One row for each duel with that kind of subject. */
table *duel_table(const results *run, int kind);

/* For each peer, how often we are ahead, tied and behind, and where we are furthest behind. */
void tell_peers(GPtrArray *sentences, const results *run);

/* Our filters for sets that never change beside the other such filters, with the same keys. */
table *fixed_sets_table(const study *s);

/* Where rivals or plug-ins were measured: every filter with the same keys, in cache and at the
 * largest size. */
GPtrArray *same_keys_tables(const study *s);

#endif
