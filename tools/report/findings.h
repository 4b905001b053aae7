/* What a whole run says: one answer, and where it stops being the answer. */
#ifndef TOOLS_FINDINGS_H
#define TOOLS_FINDINGS_H

#include "answer.h"
#include "study.h"

/* The study must have a usual situation. */
answer answer_question(const situation *where, question q);

/* The winner for each way of calling, with enough keys to fill each level of cache. */
table *winners_table(const study *s, double rate);

/* Promises kept and broken, and how many times are unstable. */
void tell_caveats(GPtrArray *sentences, const results *run);

/* Each takes the question as the user left it. The first prints the answer alone, and with
 * `in_full` its tables. The second prints everything that one run shows. */
void print_leading_answer(const study *s, question asked, bool in_full);
void print_findings(const study *s, question asked);

#endif
