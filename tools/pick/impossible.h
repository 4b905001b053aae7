#ifndef TOOLS_IMPOSSIBLE_H
#define TOOLS_IMPOSSIBLE_H

#include "ranking/need.h"

/* Says that no filter meets the need, and names the nearest requests that one of ours does. */
void explain_impossible(const need *n);

#endif
