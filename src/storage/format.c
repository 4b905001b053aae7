#include "format.h"

enum { FORMAT_VERSION = 1 };

static const char magic[8] = {'B', 'L', 'K', 'B', 'L', 'O', 'O', 'M'};

static uint64_t header_checksum(const bb_header *header) {
    return XXH3_64bits(header, offsetof(bb_header, header_checksum));
}

void bb_checksum_start(bb_checksum *checksum) {
    XXH3_INITSTATE(checksum);
    XXH3_64bits_reset(checksum);
}

bb_header bb_make_header(const bb_filter *filter, const bb_checksum *bits) {
    bb_header header = {.version = FORMAT_VERSION,
                        .layout = filter->layout,
                        .k = filter->k,
                        .hash = filter->hash->id,
                        .seed = filter->seed,
                        .size = filter->size,
                        .bits_checksum = XXH3_64bits_digest(bits)};
    memcpy(header.magic, magic, sizeof magic);
    header.header_checksum = header_checksum(&header);
    return header;
}

static bb_status read_header(const void *data, uint64_t available, bb_header *header) {
    if (available && memcmp(data, magic, bb_min(available, sizeof magic)) != 0) {
        return BB_ERROR_NOT_A_FILTER;
    }
    if (available < sizeof *header) {
        return BB_ERROR_TRUNCATED;
    }
    memcpy(header, data, sizeof *header);
    /* Before the checksum, which a later version may lay out differently. */
    if (header->version > FORMAT_VERSION) {
        return BB_ERROR_VERSION;
    }
    if (header->header_checksum != header_checksum(header)) {
        return BB_ERROR_CORRUPT;
    }
    if (header->size > available - sizeof *header) {
        return BB_ERROR_TRUNCATED;
    }
    const bb_layout_spec *spec = bb_layout_spec_of((bb_layout)header->layout);
    bool valid = header->version == FORMAT_VERSION && header->reserved == 0 &&
                 bb_check_shape((bb_layout)header->layout, header->k, header->size) == BB_OK &&
                 header->hash && bb_hash_of(spec, (bb_hash_id)header->hash) &&
                 (bb_hash_of(spec, 0)->takes_seed || !header->seed);
    return valid ? BB_OK : BB_ERROR_CORRUPT;
}

bb_status bb_open_header(const void *data, uint64_t available, const void *borrowed_bits,
                         bb_header *header, bb_filter **out) {
    bb_status status = read_header(data, available, header);
    if (status != BB_OK) {
        return status;
    }
    bb_options options = {.size_bytes = header->size,
                          .layout = (bb_layout)header->layout,
                          .k = header->k,
                          .seed = header->seed,
                          .hash = (bb_hash_id)header->hash};
    return bb_assemble(&options, borrowed_bits, out);
}

bb_status bb_finish_load(bb_status status, const bb_header *header, const bb_checksum *bits,
                         bb_filter **out) {
    if (status == BB_OK && XXH3_64bits_digest(bits) != header->bits_checksum) {
        status = BB_ERROR_CORRUPT;
    }
    if (status != BB_OK) {
        bb_destroy(*out);
        *out = NULL;
    }
    return status;
}

size_t bb_serialized_size(const bb_filter *filter) {
    return sizeof(bb_header) + filter->size;
}

bb_status bb_serialize(const bb_filter *filter, void *buffer, size_t size) {
    if (!filter || !buffer) {
        return BB_ERROR_ARGUMENT;
    }
    if (size < bb_serialized_size(filter)) {
        return BB_ERROR_BUFFER;
    }
    bb_checksum checksum;
    bb_checksum_start(&checksum);
    bb_reader piece;
    for (bb_reader_start(&piece, filter); bb_reader_next(&piece);) {
        memcpy((uint8_t *)buffer + sizeof(bb_header) + piece.offset, piece.bits, piece.size);
        filter->backend->bulk->checksum(&checksum, piece.bits, piece.size);
    }
    bb_header header = bb_make_header(filter, &checksum);
    memcpy(buffer, &header, sizeof header);
    return BB_OK;
}

static bb_status open_buffer(const uint8_t *buffer, size_t size, bool in_place, bb_filter **out) {
    if (out) {
        *out = NULL;
    }
    if (!out || (!buffer && size)) {
        return BB_ERROR_ARGUMENT;
    }
    const uint8_t *bits = size >= sizeof(bb_header) ? buffer + sizeof(bb_header) : NULL;
    bb_header header;
    bb_status status = bb_open_header(buffer, size, in_place ? bits : NULL, &header, out);
    if (status != BB_OK) {
        return status;
    }
    bb_checksum checksum;
    bb_checksum_start(&checksum);
    bb_reader piece;
    for (bb_reader_start(&piece, *out); bb_reader_next(&piece);) {
        if (!in_place) {
            memcpy((*out)->bits + piece.offset, buffer + sizeof header + piece.offset, piece.size);
        }
        (*out)->backend->bulk->checksum(&checksum, piece.bits, piece.size);
    }
    return bb_finish_load(BB_OK, &header, &checksum, out);
}

bb_status bb_deserialize(const void *buffer, size_t size, bb_filter **out) {
    return open_buffer(buffer, size, false, out);
}

bb_status bb_view(const void *buffer, size_t size, const bb_filter **out) {
    if (!out) {
        return BB_ERROR_ARGUMENT;
    }
    bb_filter *view;
    bb_status status = open_buffer(buffer, size, true, &view);
    *out = view;
    return status;
}
