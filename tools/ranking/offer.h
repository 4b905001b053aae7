/* What one subject offers at a given rate. A run measures densities, not rates, so comparing at an
 * equal rate takes a step from the nearest measurement; `basis` says which. */
#ifndef TOOLS_OFFER_H
#define TOOLS_OFFER_H

#include "study.h"

typedef enum {
    BASIS_MEASURED,     /* as it is: its rate is the one asked for, or lower */
    BASIS_MODEL,        /* the library's own sizing for a k that was timed at a nearby density */
    BASIS_INTERPOLATED, /* memory and time, between two densities */
    BASIS_EXTRAPOLATED  /* memory, a short way from the density that was timed */
} basis;

typedef struct {
    const record *timed;
    const record *also_timed; /* the other end of an interpolation; otherwise NULL */
    basis basis;
    uint64_t k; /* 0 if it has none, or an interpolation's ends differ */
    double bits_per_key, fpr;
    interval ns_per_key;
} offer;

/* From one subject's records in one situation. False if none comes near the rate or beats it. */
bool make_offer(const study *s, slice records, double rate, offer *made);

/* Its owner is the offer. */
contender contender_of_offer(const offer *o);

/* The memory that each key in the filter really had. */
static inline double bits_per_member(const record *r) {
    return r->real_bits_per_key / r->at.load;
}

#endif
