/* Filters over raw bits, which say nothing of what wrote them. */
#include "raw.h"

#include <stdatomic.h>

static_assert(sizeof(bb_filter) <= sizeof(bb_handle), "a handle must hold a filter");

/* Searching the environment takes longer than all the rest of a wrap. */
const bb_backend *bb_backend_for_wrap(const char *name) {
    static _Atomic(const bb_backend *) usual;
    if (name) {
        return bb_find_backend(name);
    }
    const bb_backend *backend = atomic_load_explicit(&usual, memory_order_relaxed);
    if (!backend) {
        backend = bb_find_backend(nullptr);
        atomic_store_explicit(&usual, backend, memory_order_relaxed);
    }
    return backend;
}

/* A guessed k or hash would give false negatives, so only a layout's sole one is a default. */
static bb_status without_guessing(const bb_options *options, const void *bits, size_t size,
                                  bb_options *exact) {
    if (!options || !bits) {
        return BB_ERROR_ARGUMENT;
    }
    *exact = *options;
    exact->size_bytes = size;
    if (!exact->k && exact->layout == BB_LAYOUT_PARQUET) {
        exact->k = 8;
    }
    if (!exact->hash && exact->layout != BB_LAYOUT_PARQUET) {
        return bb_layout_spec_of(exact->layout) ? BB_ERROR_HASH : BB_ERROR_LAYOUT;
    }
    return bb_check_options(exact);
}

bb_status bb_create_from_bits(const bb_options *options, const void *bits, size_t size,
                              bb_filter **out) {
    bb_options exact;
    bb_status status =
        bb_clear_out(out) ? without_guessing(options, bits, size, &exact) : BB_ERROR_ARGUMENT;
    if (status == BB_OK) {
        status = bb_assemble(&exact, out);
    }
    if (status == BB_OK) {
        memcpy((*out)->bits, bits, size);
    }
    return status;
}

static bb_status wrap(const bb_options *options, const void *bits, size_t size, bool read_only,
                      bb_handle *handle) {
    bb_options exact;
    bb_status status = handle ? without_guessing(options, bits, size, &exact) : BB_ERROR_ARGUMENT;
    if (status != BB_OK) {
        return status;
    }
    if (exact.concurrent && !bb_suits_atomics(bits)) {
        return BB_ERROR_ALIGNMENT;
    }
    status =
        bb_describe(&exact, bb_backend_for_wrap(exact.backend), read_only, bb_filter_in(handle));
    if (status == BB_OK) {
        bb_filter_in(handle)->bits = (uint8_t *)bits;
    }
    return status;
}

bb_status bb_wrap(const bb_options *options, void *bits, size_t size, bb_handle *handle,
                  bb_filter **out) {
    if (!out) {
        return BB_ERROR_ARGUMENT;
    }
    bb_status status = wrap(options, bits, size, false, handle);
    *out = status == BB_OK ? bb_filter_in(handle) : nullptr;
    return status;
}

bb_status bb_wrap_read_only(const bb_options *options, const void *bits, size_t size,
                            bb_handle *handle, const bb_filter **out) {
    if (!out) {
        return BB_ERROR_ARGUMENT;
    }
    bb_status status = wrap(options, bits, size, true, handle);
    *out = status == BB_OK ? bb_filter_in(handle) : nullptr;
    return status;
}
