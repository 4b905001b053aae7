/* Layouts through blockbloom_inline.h, built with the same compilers and flags as Boost. */
#include "build.h"
#include "library.h"
#include "loops.h"

#include <blockbloom_inline.h>
#include <stdlib.h>

typedef struct {
    bb_inline view;
    bb_filter *filter;
} handle;

static void destroy(void *h) {
    bb_destroy(((handle *)h)->filter);
    free(h);
}

static void *create(bb_layout layout, const bb_subject_spec *spec) {
    handle *h = calloc(1, sizeof *h);
    if (!h) {
        return NULL;
    }
    h->filter = create_layout(layout, spec);
    if (!h->filter || bb_inline_open(h->filter, &h->view) != BB_OK) {
        destroy(h);
        return NULL;
    }
    return h;
}

static void reset(void *h) {
    library_subject.reset(((handle *)h)->filter);
}

static void merge(void *h, const void *source) {
    bb_merge(((handle *)h)->filter, ((const handle *)source)->filter);
}

static uint64_t bytes_used(const void *h) {
    return bb_size_bytes(((const handle *)h)->filter);
}

static const void *data(const void *h) {
    return bb_data(((const handle *)h)->filter);
}

LOOP bool lookup_one(void *view, uint64_t key) {
    return bb_inline_may_contain(view, key);
}

LOOP bool insert_one(void *view, uint64_t key) {
    bb_inline_insert(view, key);
    return false;
}

/* With one filter the view is a local variable, as in the header's example. */
#define INLINE_LOOP(name, each)                                \
    static size_t name(void *const *views, const request *r) { \
        if (r->filter_of) {                                    \
            return each(views, r, name##_one);                 \
        }                                                      \
        bb_inline view = *(const bb_inline *)views[0];         \
        return each((void *const[]){&view}, r, name##_one);    \
    }

INLINE_LOOP(lookup, each_integer)
INLINE_LOOP(insert, each_insert)

static const char *plan_sectorized(bb_subject_spec *spec) {
    return plan_layout(BB_LAYOUT_SECTORIZED, spec);
}

static void *create_sectorized(const bb_subject_spec *spec) {
    return create(BB_LAYOUT_SECTORIZED, spec);
}

static const bb_subject subjects[] = {{"sectorized-inline", BB_SUBJECT_MIXES, plan_sectorized,
                                       create_sectorized, destroy, reset, merge, bytes_used, data,
                                       .lookup_loop = lookup, .insert_loop = insert}};
EXPORT_SUBJECTS(subjects);
