/* The one rule for when a filter holds too many keys: up to a tenth more than it was made for get a
 * note, and more than that are refused. If it does not say what it was made for, a rate above 50%
 * is. */
#ifndef TOOLS_CAPACITY_H
#define TOOLS_CAPACITY_H

#include "base/support.h"

#include <blockbloom.h>

constexpr double HIGHEST_UNSTATED_RATE = 0.5;

/* How far the library's estimate of a number of keys may be off. */
double doubt_in(double keys);

/* The most distinct keys with which a filter of this shape is expected to meet the rate. */
uint64_t capacity_at(const bb_filter *filter, double fpr);

typedef struct {
    const char *name;   /* of the filter, for messages */
    const char *advice; /* how a refusal ends */
    const char *count;  /* --count as it was typed, if the filter is being built for that */
    uint64_t keys;      /* that it was made for */
    uint64_t lines, next_check;
} key_limit;

/* For a filter that has keys already, from the rate that it states. */
key_limit limit_of(const bb_filter *filter, const char *name, const char *advice);

/* For an empty one, from --count. */
key_limit limit_for_count(const char *typed, uint64_t keys);

/* Counts lines that were inserted, and now and then checks the filter, to refuse early. */
bool count_lines(key_limit *c, const bb_filter *filter, uint64_t lines);

/* The last check, which also gives the note. */
bool check_capacity(const key_limit *c, const bb_filter *filter);

#endif
