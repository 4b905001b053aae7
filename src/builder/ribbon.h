/* Finds the rows of a ribbon. */
#ifndef BB_BUILDER_RIBBON_H
#define BB_BUILDER_RIBBON_H

#include "filter.h"
#include "key_set.h"

/* Writes rows that every key passes into a ribbon that is all zeros. They depend only on the set of
 * keys. BB_ERROR_UNREACHABLE if the keys crowd it so that it would pass nearly everything. */
bb_status bb_solve_ribbon(bb_filter *ribbon, bb_key_set *set);

#endif
