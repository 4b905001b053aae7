/* What the library says of its layouts. No layout's size comes from anywhere else. */
#ifndef TOOLS_PLANS_H
#define TOOLS_PLANS_H

#include "need.h"

typedef struct {
    unsigned least, most;
} k_range;

/* From 1 up to the k that needs the least memory, or to 8 if that is more. */
#define USEFUL_KS ((k_range){1, 0})

/* An array of bb_plan, each for one filter and within the ceilings. With a rate, it has every k in
 * the least memory that meets it. With a miss cost, it has every k at many sizes. With neither, it
 * has the most accurate filter that the memory allows. */
GArray *list_plans(const need *n, bb_layout layout, k_range ks);

/* An array of uint64_t, falling: the sizes to try for one filter, where no rate decides its size.
 */
GArray *sizes_to_try(const need *n);

/* The size of one filter, beyond which no more memory is worth considering. */
uint64_t largest_filter(const need *n);

/* Whether only a builder can make it. */
bool is_static_layout(bb_layout layout);

/* How many cache lines a key's bits lie in, on average. NaN if the layout takes no inserts. */
double lines_touched(bb_layout layout, unsigned k);

#endif
