/* Chooses which candidates are worth timing in full, since there may be hundreds.
 *
 * Every subject and k is first timed in a filter that fits the caches. Then a few heats time the
 * most promising at their real size, which shows what size adds, and so sharpens the forecasts for
 * the rest. The best forecasts go to the final, and only its times are reported. */
#ifndef TOOLS_SHORTLIST_H
#define TOOLS_SHORTLIST_H

#include "candidates.h"
#include "plan/session.h"

/* Replaces the list by the finalists. With `exhaustive`, those are all that could possibly win. */
bool shortlist(session *s, const need *n, bool exhaustive, GArray **list);

#endif
