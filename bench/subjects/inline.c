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

LOOP bool lookup_integer(void *view, uint64_t key) {
    return bb_inline_may_contain(view, key);
}

LOOP bool lookup_hash(void *view, uint64_t hash) {
    return bb_inline_may_contain_hash(view, hash);
}

LOOP bool insert_integer(void *view, uint64_t key) {
    bb_inline_insert(view, key);
    return false;
}

LOOP bool insert_hash(void *view, uint64_t hash) {
    bb_inline_insert_hash(view, hash);
    return false;
}

/* With one filter the view is a local variable, as in the header's example. Each loop has a
 * function to itself, as a user's would. */
#define INLINE_LOOP(name, each)                                                                  \
    __attribute__((noinline)) static size_t name##_among(void *const *views, const request *r) { \
        return each(views, r, name);                                                             \
    }                                                                                            \
    __attribute__((noinline)) static size_t name##_alone(void *const *views, const request *r) { \
        bb_inline view = *(const bb_inline *)views[0];                                           \
        return each_local(&view, r, name);                                                       \
    }

#define BOTH_FORMS(name, each)                                                               \
    INLINE_LOOP(name##_integer, each)                                                        \
    INLINE_LOOP(name##_hash, each)                                                           \
    static size_t name(void *const *views, const request *r) {                               \
        return r->keys.type == BB_KEYS_HASHES                                                \
                   ? (r->filter_of ? name##_hash_among : name##_hash_alone)(views, r)        \
                   : (r->filter_of ? name##_integer_among : name##_integer_alone)(views, r); \
    }

BOTH_FORMS(lookup, each_integer)
BOTH_FORMS(insert, each_insert)

#define LAYOUT(name, layout)                                  \
    static const char *plan_##name(bb_subject_spec *spec) {   \
        return plan_layout(layout, spec);                     \
    }                                                         \
    static void *create_##name(const bb_subject_spec *spec) { \
        return create(layout, spec);                          \
    }

LAYOUT(sectorized, BB_LAYOUT_SECTORIZED)
LAYOUT(window, BB_LAYOUT_WINDOW)

#define DESCRIBE(name)                                                                        \
    {                                                                                         \
#name "-inline", BB_SUBJECT_MIXES, plan_##name, create_##name, destroy, reset, merge, \
            bytes_used, data, .lookup_loop = lookup, .insert_loop = insert                    \
    }

static const bb_subject subjects[] = {DESCRIBE(sectorized), DESCRIBE(window)};
EXPORT_SUBJECTS(subjects);
