/* Operations on the whole bit array. */
#include "filter.h"

void bb_reader_start(bb_reader *reader, const bb_filter *filter) {
    reader->filter = filter;
    reader->fold = 1;
    reader->offset = reader->size = 0;
}

bool bb_reader_next(bb_reader *reader) {
    const bb_filter *filter = reader->filter;
    reader->offset += reader->size;
    reader->size = bb_min(filter->size / reader->fold - reader->offset, BB_PIECE_BYTES);
    reader->bits = filter->bits + reader->offset * reader->fold;
    if (reader->fold > 1) {
        filter->backend->arrays->fold((uint8_t *)reader->snapshot, reader->bits, reader->size,
                                      reader->fold, filter->spec->block_bytes);
        reader->bits = (const uint8_t *)reader->snapshot;
    } else if (filter->concurrent) {
        const uint8_t *live = reader->bits;
        for (size_t i = 0, words = reader->size / 8; i < words; i++) {
            reader->snapshot[i] = bb_load_shared(live + 8 * i);
        }
        reader->bits = (const uint8_t *)reader->snapshot;
    }
    return reader->size > 0;
}

static bb_status check_alike(const bb_filter *destination, const bb_filter *source) {
    if (!destination || !source) {
        return BB_ERROR_ARGUMENT;
    }
    if (destination->read_only) {
        return BB_ERROR_READ_ONLY;
    }
    bool same_bits = destination->layout == source->layout && destination->k == source->k &&
                     destination->size == source->size && destination->seed == source->seed &&
                     destination->hash == source->hash;
    bool same_form =
        !destination->key_form || !source->key_form || destination->key_form == source->key_form;
    bool same_keys = same_form && destination->lowercased == source->lowercased;
    return same_bits && same_keys ? BB_OK : BB_ERROR_MISMATCH;
}

bb_status bb_intersect(bb_filter *destination, const bb_filter *source) {
    bb_status status = check_alike(destination, source);
    bb_reader piece;
    for (bb_reader_start(&piece, source); status == BB_OK && bb_reader_next(&piece);) {
        destination->backend->arrays->intersect(destination->bits + piece.offset, piece.bits,
                                                piece.size);
    }
    return status;
}

bb_status bb_merge(bb_filter *destination, const bb_filter *source) {
    bb_status status = check_alike(destination, source);
    if (status != BB_OK) {
        return status;
    }
    bb_reader piece;
    for (bb_reader_start(&piece, source); bb_reader_next(&piece);) {
        uint8_t *to = destination->bits + piece.offset;
        if (!destination->concurrent) {
            destination->backend->arrays->merge(to, piece.bits, piece.size);
            continue;
        }
        for (size_t i = 0; i < piece.size; i += 8) {
            bb_or_shared(to + i, bb_load_word(piece.bits + i));
        }
    }
    return BB_OK;
}

bb_status bb_copy(const bb_filter *filter, bb_filter **out) {
    if (!bb_clear_out(out) || !filter) {
        return BB_ERROR_ARGUMENT;
    }
    bb_options options = bb_options_of(filter);
    bb_status status = bb_assemble(&options, out);
    bb_reader piece;
    for (bb_reader_start(&piece, filter); status == BB_OK && bb_reader_next(&piece);) {
        memcpy((*out)->bits + piece.offset, piece.bits, piece.size);
    }
    return status;
}

bb_status bb_clear(bb_filter *filter) {
    if (!filter || filter->read_only) {
        return filter ? BB_ERROR_READ_ONLY : BB_ERROR_ARGUMENT;
    }
    memset(filter->bits, 0, filter->size);
    return BB_OK;
}
