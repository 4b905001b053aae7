/* Hashing strings and nothing else: run_subject does that for a subject that takes integers. */
#include "subjects/peers.h"

#include <math.h>
#include <stdlib.h>

static const char *plan(point *one, double *fpr_model) {
    *fpr_model = NAN;
    one->k = 0;
    return has_string_keys(one) ? NULL : "it needs string keys";
}

static size_t discard(void *const *filters, const request *r) {
    (void)filters, (void)r;
    return 0;
}

const subject hash_only_subjects[] = {{"hash-only",
                                       "plain",
                                       plan,
                                       attach_bare_array,
                                       free,
                                       {discard, discard},
                                       .integers_only = true,
                                       .is_no_filter = true,
                                       .rough_ns = 2},
                                      {0}};
