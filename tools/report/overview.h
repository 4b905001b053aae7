/* Where the leading answer stops being the answer. */
#ifndef TOOLS_OVERVIEW_H
#define TOOLS_OVERVIEW_H

#include "answer.h"

/* The winner of each main situation at the leading verdict's rate, and sentences about that table.
 * The verdict must have a winner. */
table *look_elsewhere(GPtrArray *sentences, const study *s, const verdict *leading);

#endif
