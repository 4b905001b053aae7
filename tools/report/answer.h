/* A verdict in words, and the rows that the words are true of. */
#ifndef TOOLS_ANSWER_H
#define TOOLS_ANSWER_H

#include "ranking/verdict.h"
#include "table.h"

/* What to use, how sure that is, and what else might be preferred, in that order. */
void tell_verdict(GPtrArray *sentences, const verdict *v);

/* Why a peer or a rival would win, and its price. NULL if it would not. The caller frees it. */
char *tell_outsider(const verdict *v, const placing *outsider);

/* `full` adds the columns that a terminal has no room for. */
table *verdict_table(const study *s, const verdict *v, bool full);

static inline const char *name_of(const placing *p) {
    return short_name(&p->offer.timed->at);
}

static inline const char *estimate_mark(const offer *o) {
    return o->basis == BASIS_MEASURED ? "" : "~";
}

static inline bool is_faster_than_winner(const placing *p) {
    return ratio_separates(p->time_ratio) && p->time_ratio.value < 1;
}

#endif
