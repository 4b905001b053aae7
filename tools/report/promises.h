/* Whether each subject's rate is what it promises, whatever the keys look like. */
#ifndef TOOLS_PROMISES_H
#define TOOLS_PROMISES_H

#include "study.h"
#include "table.h"

/* An array of slices: for each subject that was tried on several shapes of key, or that broke its
 * promise, the worst record on each shape. It owns them. */
GArray *worst_by_shape(const results *run);

/* The measured rate over the promised one. */
interval times_promise(const record *r);

/* Each such subject's worst shape. */
table *promise_table(const results *run);

void tell_promises(GPtrArray *sentences, const results *run);

#endif
