#include "instance.h"

#include <stdlib.h>

bool instance_open(instance *in, const point *p, uint64_t seed, bool concurrent) {
    *in = (instance){subject_of(p), 0, allocate(p->filters, sizeof(bb_filter *)),
                     allocate(p->filters, sizeof(void *))};
    point one = one_filter_of(p);
    bb_layout layout = in->subject->build ? in->subject->storage_layout : find_layout(p->layout);
    bb_options options = {.size_bytes = one.size_bytes,
                          .layout = layout,
                          .k = (unsigned)p->k,
                          .seed = layout == BB_LAYOUT_PARQUET ? 0 : seed,
                          .concurrent = concurrent,
                          .backend = in->subject->build ? NULL : p->backend};
    if (!layout) {
        options = (bb_options){.size_bytes = one.size_bytes + SUBJECT_SLACK_BYTES};
    }
    options.small_pages = p->pages == PAGES_SMALL;
    for (; in->count < p->filters; in->count++) {
        bb_filter *filter;
        bb_status status = bb_create(&options, &filter);
        if (status != BB_OK) {
            return fail("%s: %s", point_name(p), bb_status_message(status));
        }
        bb_clear(filter);
        void *handle = in->subject->attach ? in->subject->attach(filter, &one) : filter;
        if (!handle) {
            bb_destroy(filter);
            return fail("%s: out of memory", point_name(p));
        }
        in->storage[in->count] = filter;
        in->handles[in->count] = handle;
    }
    return true;
}

void instance_close(instance *in) {
    for (size_t i = 0; i < in->count; i++) {
        if (in->subject->detach) {
            in->subject->detach(in->handles[i]);
        }
        bb_destroy(in->storage[i]);
    }
    free(in->storage);
    free(in->handles);
    *in = (instance){0};
}

void instance_reset(const instance *in, const instance *source) {
    bb_filter *filter = in->storage[0];
    bb_clear(filter);
    if (source) { /* an atomic merge would take far longer than the work that is timed */
        bool concurrent = bb_options_of(filter).concurrent;
        bb_set_concurrent(filter, false);
        bb_merge(filter, source->storage[0]);
        bb_set_concurrent(filter, concurrent);
    }
}

size_t instance_run(const instance *in, action what, const stream *keys, size_t first,
                    size_t count) {
    uint8_t bitmap[1024];
    request r = {.keys = keys_slice(keys->keys, first, count),
                 .filter_of = keys->filter_of ? keys->filter_of + first : NULL,
                 .access = keys->filter_of ? ACCESS_SINGLE : ACCESS_BATCH,
                 .batch = 8 * sizeof bitmap,
                 .bitmap = bitmap};
    return run_subject(in->subject, what, in->handles, &r);
}
