/* A filter's lifetime and properties. */
#include "filter.h"
#include "storage/pages.h"

#include <stdlib.h>

bb_status bb_describe(const bb_options *options, const bb_backend *backend, bool read_only,
                      bb_filter *filter) {
    if (!backend) {
        return BB_ERROR_BACKEND;
    }
    /* Field by field: clearing the whole first would double the time of bb_wrap. */
    filter->bits = nullptr;
    filter->size = options->size_bytes;
    filter->layout = options->layout;
    filter->spec = bb_layout_spec_of(options->layout);
    filter->hash = bb_hash_of(filter->spec, options->hash);
    filter->k = options->k;
    filter->seed = options->seed;
    filter->key_form = options->key_form;
    filter->lowercased = options->lowercased;
    filter->stated_fpr = options->stated_fpr;
    filter->backend = backend;
    filter->concurrent = options->concurrent;
    filter->small_pages = options->small_pages;
    filter->read_only = read_only || filter->spec->is_ribbon;
    filter->owns_bits = filter->on_heap = false;
    bb_choose_kernels(filter);
    return BB_OK;
}

static void release_bits(const bb_filter *filter) {
    if (filter->owns_bits) {
        bb_free_bits(filter->bits, filter->size);
    }
}

bb_status bb_move_to_heap(const bb_filter *filter, bb_filter **out) {
    *out = aligned_alloc(BB_LINE_BYTES, bb_round_up(sizeof *filter, BB_LINE_BYTES));
    if (!*out) {
        release_bits(filter);
        return BB_ERROR_MEMORY;
    }
    **out = *filter;
    (*out)->on_heap = true;
    return BB_OK;
}

bb_status bb_assemble(const bb_options *options, bb_filter **out) {
    bb_filter filter;
    bb_status status = bb_describe(options, bb_find_backend(options->backend), false, &filter);
    if (status != BB_OK) {
        return status;
    }
    filter.bits = bb_allocate_bits(filter.size, filter.small_pages);
    filter.owns_bits = true;
    return filter.bits ? bb_move_to_heap(&filter, out) : BB_ERROR_MEMORY;
}

bb_status bb_create(const bb_options *options, bb_filter **out) {
    if (!bb_clear_out(out)) {
        return BB_ERROR_ARGUMENT;
    }
    bb_plan plan;
    bb_status status = bb_plan_filter(options, &plan);
    if (status != BB_OK) {
        return status;
    }
    return plan.layout == BB_LAYOUT_RIBBON ? BB_ERROR_UNSUPPORTED : bb_assemble(&plan.options, out);
}

void bb_destroy(const bb_filter *filter) {
    if (filter && filter->on_heap) {
        release_bits(filter);
        free((void *)filter);
    }
}

bb_status bb_set_concurrent(bb_filter *filter, bool concurrent) {
    if (!filter) {
        return BB_ERROR_ARGUMENT;
    }
    if (filter->read_only) {
        return BB_ERROR_READ_ONLY;
    }
    if (concurrent && bb_blocks_overlap(filter->spec)) {
        return BB_ERROR_UNSUPPORTED;
    }
    if (concurrent && !bb_suits_atomics(filter->bits)) {
        return BB_ERROR_ALIGNMENT;
    }
    filter->concurrent = concurrent;
    bb_choose_kernels(filter);
    return BB_OK;
}

const void *bb_data(const bb_filter *filter) {
    return filter->bits;
}

size_t bb_size_bytes(const bb_filter *filter) {
    return filter->size;
}

void bb_options_of_ptr(const bb_filter *filter, bb_options *options) {
    *options = (bb_options){.size_bytes = filter->size,
                            .layout = filter->layout,
                            .k = filter->k,
                            .seed = filter->seed,
                            .hash = filter->hash->id,
                            .key_form = filter->key_form,
                            .lowercased = filter->lowercased,
                            .stated_fpr = filter->stated_fpr,
                            .concurrent = filter->concurrent,
                            .small_pages = filter->small_pages,
                            .backend = filter->backend->name};
}
