/* Runs keys through a subject, and supplies what it lacks: hashes, batches and loops. */
#ifndef BENCH_SUPPLY_H
#define BENCH_SUPPLY_H

#include "loops.h"
#include "registry.h"

typedef enum { ACTION_LOOKUP, ACTION_INSERT, ACTION_INSERT_NEW } action;

/* Returns how many keys were present, found no room, or were new. The request's access may be any
 * of a point's. A subject that needs all its keys at once is built from those of one insert. */
size_t run_subject(const subject *s, action what, void *const *filters, const request *asked);

/* Writes the words that the subject would be given for these keys. */
void words_for(const bb_subject *calls, bb_keys keys, uint64_t *words);

/* Whether a subject that needs all its keys at once takes these as strings, in its insert_loop. */
bool builds_from_strings(const bb_subject *calls, bb_key_type type);

bool is_given_hashes(const bb_subject *calls, const point *p);

/* NULL, or why the point's keys cannot reach the subject in the point's way. */
const char *obstacle_to_supplying(const bb_subject *calls, const point *p);

/* In words: "hashes, batches", or "". Interned. */
const char *what_is_supplied(const bb_subject *calls, const point *p);

#endif
