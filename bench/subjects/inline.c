/* The sectorized layout through blockbloom_inline.h, built with the same CPU flags as Boost. */
#include "loops.h"

#include <blockbloom_inline.h>
#include <stdlib.h>

static const char *plan(point *one, double *fpr_model) {
    return plan_layout(BB_LAYOUT_SECTORIZED, one, fpr_model);
}

static void *attach(bb_filter *storage, const point *one) {
    (void)one;
    bb_inline *view = allocate(1, sizeof *view);
    bb_inline_open(storage, view); /* the plan made it sectorized, and it never runs concurrently */
    return view;
}

LOOP bool lookup_one(void *view, uint64_t key) {
    return bb_inline_may_contain(view, key);
}

LOOP bool insert_one(void *view, uint64_t key) {
    bb_inline_insert(view, key);
    return false;
}

/* With one filter the view is a local variable, as in the header's example. */
#define ACTION(name)                                                \
    static size_t name(void *const *views, const request *r) {      \
        if (r->filter_of) {                                         \
            return each_integer(views, r, name##_one);              \
        }                                                           \
        bb_inline view = *(const bb_inline *)views[0];              \
        return each_integer((void *const[]){&view}, r, name##_one); \
    }

ACTION(lookup)
ACTION(insert)

const subject inline_subjects[] = {{"sectorized-inline",
                                    "inline",
                                    plan,
                                    attach,
                                    free,
                                    {lookup, insert},
                                    .integers_only = true,
                                    .rough_ns = 2,
                                    .storage_layout = BB_LAYOUT_SECTORIZED},
                                   {0}};
