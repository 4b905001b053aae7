/* Stored filters in the caller's memory. */
#include "format.h"
#include "raw.h"

size_t bb_serialized_size(const bb_filter *filter) {
    return sizeof(bb_header) + filter->size;
}

/* Returns the checksum, which is taken while each piece is in cache. */
static uint64_t copy_bits(const bb_filter *filter, uint8_t *to) {
    bb_checksum checksum;
    bb_checksum_start(&checksum);
    bb_reader piece;
    for (bb_reader_start(&piece, filter); bb_reader_next(&piece);) {
        if (to != filter->bits) { /* a wrapped filter may be stored where it is */
            memcpy(to + piece.offset, piece.bits, piece.size);
        }
        filter->backend->arrays->checksum(&checksum, piece.bits, piece.size);
    }
    return XXH3_64bits_digest(&checksum);
}

bb_status bb_serialize(const bb_filter *filter, void *buffer, size_t size) {
    if (!filter || !buffer) {
        return BB_ERROR_ARGUMENT;
    }
    if (size < bb_serialized_size(filter)) {
        return BB_ERROR_BUFFER;
    }
    uint8_t *bits = (uint8_t *)buffer + sizeof(bb_header);
    uintptr_t from = (uintptr_t)filter->bits, to = (uintptr_t)buffer;
    if (bits != filter->bits && from < to + bb_serialized_size(filter) &&
        to < from + filter->size) {
        return BB_ERROR_ARGUMENT;
    }
    bb_header header = bb_make_header(filter, copy_bits(filter, bits));
    memcpy(buffer, &header, sizeof header);
    return BB_OK;
}

static bb_status open_in_place(const uint8_t *buffer, size_t size, const bb_backend *backend,
                               bb_filter *filter, uint64_t *bits_checksum) {
    bb_options options;
    bb_status status =
        buffer || !size ? bb_read_header(buffer, size, &options, bits_checksum) : BB_ERROR_ARGUMENT;
    if (status == BB_OK) {
        status = bb_describe(&options, backend, true, filter);
    }
    if (status == BB_OK) {
        filter->bits = (uint8_t *)buffer + sizeof(bb_header);
    }
    return status;
}

bb_status bb_deserialize(const void *buffer, size_t size, bb_filter **out) {
    if (!bb_clear_out(out)) {
        return BB_ERROR_ARGUMENT;
    }
    bb_filter stored;
    uint64_t checksum;
    bb_status status = open_in_place(buffer, size, bb_find_backend(nullptr), &stored, &checksum);
    if (status != BB_OK) {
        return status;
    }
    bb_options options = bb_options_of(&stored);
    status = bb_assemble(&options, out);
    if (status == BB_OK && copy_bits(&stored, (*out)->bits) != checksum) {
        bb_destroy(*out);
        *out = nullptr;
        return BB_ERROR_CORRUPT;
    }
    return status;
}

/* Leaves the filter as it was on failure. */
static bb_status wrap_stored(const void *buffer, size_t size, bool check_bits,
                             const bb_backend *backend, bb_filter *filter) {
    uint64_t checksum;
    if (check_bits) {
        bb_filter trial;
        bb_status status = open_in_place(buffer, size, backend, &trial, &checksum);
        if (status != BB_OK || bb_checksum_of(&trial) != checksum) {
            return status != BB_OK ? status : BB_ERROR_CORRUPT;
        }
    }
    return open_in_place(buffer, size, backend, filter, &checksum);
}

bb_status bb_wrap_serialized(const void *buffer, size_t size, bool check_bits, bb_handle *handle,
                             const bb_filter **out) {
    if (!out) {
        return BB_ERROR_ARGUMENT;
    }
    bb_status status = handle ? wrap_stored(buffer, size, check_bits, bb_backend_for_wrap(nullptr),
                                            bb_filter_in(handle))
                              : BB_ERROR_ARGUMENT;
    *out = status == BB_OK ? bb_filter_in(handle) : nullptr;
    return status;
}

bb_status bb_view(const void *buffer, size_t size, const bb_filter **out) {
    if (!out) {
        return BB_ERROR_ARGUMENT;
    }
    bb_filter stored, *view = nullptr;
    bb_status status = wrap_stored(buffer, size, true, bb_find_backend(nullptr), &stored);
    if (status == BB_OK) {
        status = bb_move_to_heap(&stored, &view);
    }
    *out = view;
    return status;
}
