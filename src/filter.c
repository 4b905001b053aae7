/* A filter's lifetime and properties. */
#include "filter.h"
#include "storage/pages.h"

#include <stdlib.h>

bb_status bb_assemble(const bb_options *options, const void *borrowed_bits, bb_filter **out) {
    *out = NULL;
    bb_status status = bb_check_shape(options->layout, options->k, options->size_bytes);
    if (status != BB_OK) {
        return status;
    }
    const bb_layout_spec *spec = bb_layout_spec_of(options->layout);
    const bb_hash_spec *hash = bb_hash_of(spec, options->hash);
    if (!hash) {
        return BB_ERROR_HASH;
    }
    if (!hash->takes_seed && options->seed) {
        return BB_ERROR_SEED;
    }
    if (options->concurrent && bb_blocks_overlap(spec)) {
        return BB_ERROR_UNSUPPORTED;
    }
    const bb_backend *backend = bb_find_backend(options->backend);
    if (!backend) {
        return BB_ERROR_BACKEND;
    }
    bb_filter *filter = malloc(sizeof *filter);
    if (!filter) {
        return BB_ERROR_MEMORY;
    }
    *filter = (bb_filter){
        .bits = borrowed_bits ? (uint8_t *)borrowed_bits
                              : bb_allocate_bits(options->size_bytes, options->small_pages),
        .size = options->size_bytes,
        .hash = hash,
        .k = options->k,
        .layout = options->layout,
        .seed = options->seed,
        .spec = spec,
        .backend = backend,
        .concurrent = options->concurrent,
        .small_pages = options->small_pages,
        .read_only = borrowed_bits != NULL,
    };
    if (!filter->bits) {
        free(filter);
        return BB_ERROR_MEMORY;
    }
    bb_choose_kernels(filter);
    *out = filter;
    return BB_OK;
}

bb_status bb_create(const bb_options *options, bb_filter **out) {
    if (!out) {
        return BB_ERROR_ARGUMENT;
    }
    *out = NULL;
    bb_plan plan;
    bb_status status = bb_plan_filter(options, &plan);
    if (status != BB_OK) {
        return status;
    }
    bb_options exact = *options;
    exact.layout = plan.layout;
    exact.k = plan.k;
    exact.size_bytes = plan.size_bytes;
    return bb_assemble(&exact, NULL, out);
}

bb_status bb_create_from_bits(const bb_options *options, const void *bits, size_t size,
                              bb_filter **out) {
    if (out) {
        *out = NULL;
    }
    if (!out || !options || !bits) {
        return BB_ERROR_ARGUMENT;
    }
    bb_options exact = *options;
    exact.size_bytes = size;
    /* A guessed k would give false negatives, so only a layout with one k has a default. */
    if (exact.k == 0 && exact.layout == BB_LAYOUT_PARQUET) {
        exact.k = 8;
    }
    if (!exact.hash && exact.layout && exact.layout != BB_LAYOUT_PARQUET) {
        return BB_ERROR_HASH;
    }
    bb_status status = bb_assemble(&exact, NULL, out);
    if (status == BB_OK) {
        memcpy((*out)->bits, bits, size);
    }
    return status;
}

void bb_destroy(const bb_filter *filter) {
    if (filter && !filter->read_only) {
        bb_free_bits(filter->bits, filter->size);
    }
    free((void *)filter);
}

bb_status bb_set_concurrent(bb_filter *filter, bool concurrent) {
    if (filter->read_only) {
        return BB_ERROR_READ_ONLY;
    }
    if (concurrent && bb_blocks_overlap(filter->spec)) {
        return BB_ERROR_UNSUPPORTED;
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

bb_options bb_options_of(const bb_filter *filter) {
    return (bb_options){.size_bytes = filter->size,
                        .layout = filter->layout,
                        .k = filter->k,
                        .seed = filter->seed,
                        .hash = filter->hash->id,
                        .concurrent = filter->concurrent,
                        .small_pages = filter->small_pages,
                        .backend = filter->backend->name};
}
