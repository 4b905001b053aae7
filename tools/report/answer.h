/* Advice in words, and the rows that the words are true of. The summary, the report and pick all
 * answer with these. */
#ifndef TOOLS_ANSWER_H
#define TOOLS_ANSWER_H

#include "ranking/advice.h"
#include "table.h"

typedef struct {
    GPtrArray *verdict;      /* what to use, why, and the fastest and the smallest beside it */
    GPtrArray *alternatives; /* a sentence for each of the advice's */
    GPtrArray *doubts;
    char *source;      /* where the times came from */
    GPtrArray *tables; /* the ranking, and with several machines, how the choice fares on each */
} answer;

/* Where nothing could be ranked, the verdict says so and there are no tables. */
answer answer_with(const advice *a);
void answer_free(answer *w);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(answer, answer_free)

/* With `in_full`, also the tables and the source. */
void print_answer(const answer *w, bool in_full);

/* "1.42", or where it is rough, "4.7 (2.3-6.1)"; with "?" if it is unstable. */
phrase as_timing(timing t);

/* Its rate. A filter that was sized for the rate that was asked is a hair below it, and shows that.
 */
phrase as_rate_of(const need *n, const candidate *c);

/* The best of the ranked `classic` filters, or NULL. */
const candidate *best_classic(const advice *a);

#endif
