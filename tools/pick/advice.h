/* What pick tells the user. */
#ifndef TOOLS_ADVICE_H
#define TOOLS_ADVICE_H

#include "ranking/candidates.h"

#include <jansson.h>

typedef struct {
    const need *need;
    candidates ranked;
    size_t tied;
    const char *source;
} advice;

void print_advice(const advice *a);
json_t *advice_to_json(const advice *a);

/* The fields that every list of candidates has. */
json_t *plan_to_json(const bb_plan *plan, uint64_t count);

/* Prints and frees a subcommand's --json output. */
void print_json(json_t *object);

/* Says why no filter meets the need, and names the nearest requests that can be met. */
void explain_impossible(const need *n);

#endif
