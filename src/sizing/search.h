/* Searches one layout's model for a k and a size. */
#ifndef BB_SEARCH_H
#define BB_SEARCH_H

#include "model.h"

typedef struct {
    bb_design design;
    bool k_is_fixed;
    uint64_t keys;
    double rate; /* of `design`, once a search has ended */
} bb_search;

/* Finds the k with the lowest rate at the design's size. */
void bb_settle_k(bb_search *search);

/* Whether some k has a lower rate than this at the design's size. */
bool bb_search_beats(bb_search *search, double rate);

/* Finds the fewest blocks that meet `fpr`, and their k. False if `most_bytes` are too few. */
bool bb_search_size(bb_search *search, double fpr, double most_bytes);

#endif
