/* The library's layout for fixed sets. Its insert is a whole build, from the builder's first call
 * to its last, and its lookups are those of the other layouts. */
#include "library.h"

#include <stdlib.h>

/* The harness holds a subject from before its build. The finished bits are wrapped at that address,
 * so that the lookup loops get a bb_filter with no further step. */
typedef struct {
    bb_handle wrap;
    bb_options options;
    bb_filter *built;
} ribbon;

enum { MOST_BUILDER_BYTES_A_KEY = 12 };

static const char *plan(bb_subject_spec *spec) {
    spec->scratch_bytes = MOST_BUILDER_BYTES_A_KEY * spec->keys;
    return plan_layout(BB_LAYOUT_RIBBON, spec);
}

/* Asks for the planned rate and not the size, as users do, so that the builder checks its bits. */
static void *create(const bb_subject_spec *spec) {
    ribbon *r = calloc(1, sizeof *r);
    if (r) {
        r->options = layout_options(BB_LAYOUT_RIBBON, spec);
        r->options.size_bytes = 0;
        r->options.fpr = spec->fpr;
    }
    return r;
}

static void reset(void *handle) {
    ribbon *r = handle;
    bb_destroy(r->built);
    r->built = nullptr;
}

static void destroy(void *handle) {
    reset(handle);
    free(handle);
}

static bool build_from(ribbon *r, bb_keys keys) {
    bb_builder *builder;
    bool built = bb_builder_create(&r->options, &builder) == BB_OK &&
                 bb_builder_add(builder, keys) == BB_OK &&
                 bb_builder_finish(builder, &r->built) == BB_OK;
    bb_builder_destroy(builder);
    if (!built) {
        return false;
    }
    const bb_options options = bb_options_of(r->built);
    const bb_filter *wrapped = nullptr;
    bb_wrap_read_only(&options, bb_data(r->built), bb_size_bytes(r->built), &r->wrap, &wrapped);
    return (const void *)wrapped == r;
}

static bool build(void *handle, const uint64_t *words, size_t count) {
    return build_from(handle, bb_keys_u64(words, count));
}

static size_t build_from_any_keys(void *const *handles, const bb_subject_request *request) {
    return build_from(handles[0], request->keys) ? 0 : request->keys.count;
}

bb_subject ribbon_subject(void) {
    return (bb_subject){.flags = BB_SUBJECT_MIXES | BB_SUBJECT_STRINGS,
                        .plan = plan,
                        .create = create,
                        .destroy = destroy,
                        .reset = reset,
                        .bytes_used = library_subject.bytes_used,
                        .data = library_subject.data,
                        .build = build,
                        .lookup_loop = library_subject.lookup_loop,
                        .insert_loop = build_from_any_keys,
                        .each_loop = library_subject.each_loop};
}
