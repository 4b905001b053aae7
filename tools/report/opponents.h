/* How the library fares against peers, rivals and plug-ins, in tables and words. */
#ifndef TOOLS_OPPONENTS_H
#define TOOLS_OPPONENTS_H

#include "ranking/duel.h"
#include "table.h"

/* For each peer and setting, our speed-up by way of calling and size. Unless `every_setting`, only
 * for those that differ from the most usual in density or pages alone. */
GPtrArray *speed_up_tables(const results *run, bool every_setting);

/* One row for each duel with that kind of subject. */
table *duel_table(const results *run, int kind);

/* For each peer, how often we are ahead, tied and behind, and where we are furthest behind. */
void tell_peers(GPtrArray *sentences, const results *run);

/* Where rivals or plug-ins were measured: every filter with the same keys, in cache and at the
 * largest size. */
GPtrArray *same_keys_tables(const study *s);

/* The end of the run of duels from `first` on that share their opponent and their setting. */
guint end_of_setting(const GArray *duels, guint first);

#endif
