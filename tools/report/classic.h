/* The blocked layouts against the classic one, across sizes and threads, as ratios. */
#ifndef TOOLS_CLASSIC_H
#define TOOLS_CLASSIC_H

#include "study.h"
#include "table.h"

/* The layouts' records at the most usual settings that have classic beside another layout, at every
 * size and number of threads. Empty if there are none. */
slice beside_classic(const results *run);

/* From that slice: classic at the record's size and threads, and the record's own layout on one
 * thread. Each may be NULL. */
const record *classic_for(slice layouts, const record *r);
const record *one_thread_for(slice layouts, const record *r);

/* The most threads in the slice. */
uint64_t most_threads(slice layouts);

/* Each has a column for each level of cache. The first gives one thread and the most side by side.
 */
table *speed_up_over_classic(const results *run);
table *speed_up_of_threads(const results *run);

#endif
