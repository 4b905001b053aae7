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
        return nullptr;
    }
    h->filter = create_layout(layout, spec);
    if (!h->filter || bb_inline_open(h->filter, &h->view) != BB_OK) {
        destroy(h);
        return nullptr;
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

LOOP bool insert_integer(void *view, uint64_t key) {
    bb_inline_insert(view, key);
    return false;
}

/* The shapes that get loops of their own, as a user's one shape would, and as each of Boost's
 * does. The _hash calls are the same as those for integers. */
#define SHAPES(X)     \
    X(SECTORIZED, 4)  \
    X(SECTORIZED, 8)  \
    X(SECTORIZED, 16) \
    X(WINDOW, 8)      \
    X(WINDOW, 16) X(WINDOW, 24) X(WINDOW, 32) X(MULTILINE, 16) X(MULTILINE, 24) X(MULTILINE, 32)

/* With one filter the view is a local variable, as in the header's example. Each loop has a
 * function to itself, as a user's would. */
#define LOOP_ALONE(name, call, open)                                                  \
    [[gnu::noinline]] static size_t name(const bb_filter *filter, const request *r) { \
        bb_inline view;                                                               \
        return (open) == BB_OK ? each_local(&view, r, call) : 0;                      \
    }
#define BOTH_LOOPS(name, open) \
    LOOP_ALONE(lookup_##name, lookup_integer, open) LOOP_ALONE(insert_##name, insert_integer, open)
#define SHAPE_LOOPS(layout, k) \
    BOTH_LOOPS(layout##_##k, bb_inline_open_as(filter, BB_LAYOUT_##layout, k, &view))
#define SHAPE_ROW(layout, k) {BB_LAYOUT_##layout, k, lookup_##layout##_##k, insert_##layout##_##k},

SHAPES(SHAPE_LOOPS)
BOTH_LOOPS(any, bb_inline_open(filter, &view))

typedef size_t loop_alone(const bb_filter *, const request *);

static size_t run_alone(const handle *h, const request *r, bool inserts) {
    static const struct {
        bb_layout layout;
        unsigned k;
        loop_alone *lookup, *insert;
    } shapes[] = {SHAPES(SHAPE_ROW)};
    const bb_options options = bb_options_of(h->filter);
    for (size_t i = 0; i < sizeof shapes / sizeof *shapes; i++) {
        if (shapes[i].layout == options.layout && shapes[i].k == options.k) {
            return (inserts ? shapes[i].insert : shapes[i].lookup)(h->filter, r);
        }
    }
    return (inserts ? insert_any : lookup_any)(h->filter, r);
}

static size_t lookup(void *const *views, const request *r) {
    return r->filter_of ? each_integer(views, r, lookup_integer) : run_alone(views[0], r, false);
}

static size_t insert(void *const *views, const request *r) {
    return r->filter_of ? each_insert(views, r, insert_integer) : run_alone(views[0], r, true);
}

#define LAYOUT(name, layout)                                  \
    static const char *plan_##name(bb_subject_spec *spec) {   \
        return plan_layout(layout, spec);                     \
    }                                                         \
    static void *create_##name(const bb_subject_spec *spec) { \
        return create(layout, spec);                          \
    }

LAYOUT(sectorized, BB_LAYOUT_SECTORIZED)
LAYOUT(window, BB_LAYOUT_WINDOW)
LAYOUT(multiline, BB_LAYOUT_MULTILINE)

#define DESCRIBE(name)      \
    {#name "-inline",       \
     BB_SUBJECT_MIXES,      \
     plan_##name,           \
     create_##name,         \
     destroy,               \
     reset,                 \
     merge,                 \
     bytes_used,            \
     data,                  \
     .lookup_loop = lookup, \
     .insert_loop = insert}

static const bb_subject subjects[] = {DESCRIBE(sectorized), DESCRIBE(window), DESCRIBE(multiline)};
EXPORT_SUBJECTS(subjects);
