/* What pick concludes from the evidence, in words. */
#ifndef TOOLS_ADVICE_H
#define TOOLS_ADVICE_H

#include "cost.h"
#include "evidence.h"

typedef enum { CALL_CLEAR, CALL_TOO_CLOSE, CALL_IN_DOUBT } call;

typedef struct {
    const need *need;
    const evidence *evidence;
    GArray *ranked; /* those that could be recommended; empty if none meets the need */
    standing standing;
    const candidate *choice; /* NULL if it is better to use no filter */
    call call;
    char *reason;
    GArray *alternatives;       /* peers and rivals that are worth a word */
    GPtrArray *on_alternatives; /* a sentence on each */
} advice;

/* Adds to the evidence's doubts. */
advice advise(const need *n, evidence *e);
void advice_free(advice *a);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(advice, advice_free)

/* The cheapest of the ranked `classic` filters, or NULL. */
const candidate *best_classic(const advice *a);

#endif
