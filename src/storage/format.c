#include "format.h"

enum { NEWEST_VERSION = 2 };
enum { FLAG_LOWERCASED = 1, KNOWN_FLAGS = FLAG_LOWERCASED };

static const char magic[8] = {'B', 'L', 'K', 'B', 'L', 'O', 'O', 'M'};

static uint64_t header_checksum(const void *header) {
    return XXH3_64bits(header, offsetof(bb_header, header_checksum));
}

void bb_checksum_start(bb_checksum *checksum) {
    XXH3_INITSTATE(checksum);
    XXH3_64bits_reset(checksum);
}

uint64_t bb_checksum_of(const bb_filter *filter) {
    bb_checksum checksum;
    bb_checksum_start(&checksum);
    filter->backend->arrays->checksum(&checksum, filter->bits, filter->size);
    return XXH3_64bits_digest(&checksum);
}

bb_header bb_make_header(const bb_filter *filter, uint64_t bits_checksum) {
    bb_options options = bb_options_of(filter);
    bb_header header = {.version = bb_format_version(&options),
                        .layout = filter->layout,
                        .k = filter->k,
                        .hash = filter->hash->id,
                        .seed = filter->seed,
                        .size = filter->size,
                        .bits_checksum = bits_checksum,
                        .key_form = (uint16_t)filter->key_form,
                        .flags = filter->lowercased ? FLAG_LOWERCASED : 0,
                        .stated_fpr = filter->stated_fpr};
    memcpy(header.magic, magic, sizeof magic);
    header.header_checksum = header_checksum(&header);
    return header;
}

/* Later releases add layouts, hashes and fields without a new version. */
static bool is_too_new(const bb_header *header) {
    return (header->layout && !bb_layout_spec_of((bb_layout)header->layout)) ||
           (header->hash && !bb_hash_spec_of((bb_hash_id)header->hash)) ||
           (header->version > 1 &&
            (header->key_form > BB_KEY_FORM_INTEGERS || header->flags > KNOWN_FLAGS));
}

bb_status bb_read_header(const void *data, uint64_t available, bb_options *options,
                         uint64_t *bits_checksum) {
    bb_header header;
    if (available < sizeof header) {
        bool starts_well = !available || memcmp(data, magic, bb_min(available, sizeof magic)) == 0;
        return starts_well ? BB_ERROR_TRUNCATED : BB_ERROR_NOT_A_FILTER;
    }
    memcpy(&header, data, sizeof header);
    if (memcmp(header.magic, magic, sizeof magic) != 0) {
        return BB_ERROR_NOT_A_FILTER;
    }
    /* Before the checksum, which a later version may lay out differently. */
    if (header.version > NEWEST_VERSION) {
        return BB_ERROR_VERSION;
    }
    if (header.header_checksum != header_checksum(data)) {
        return BB_ERROR_CORRUPT;
    }
    if (is_too_new(&header)) {
        return BB_ERROR_VERSION;
    }
    if (header.size > available - sizeof header) {
        return BB_ERROR_TRUNCATED;
    }
    *options = (bb_options){.size_bytes = header.size,
                            .layout = (bb_layout)header.layout,
                            .k = header.k,
                            .seed = header.seed,
                            .hash = (bb_hash_id)header.hash,
                            .key_form = (bb_key_form)header.key_form,
                            .lowercased = header.flags & FLAG_LOWERCASED,
                            .stated_fpr = header.stated_fpr};
    *bits_checksum = header.bits_checksum;
    bool valid = header.version == bb_format_version(options) && header.hash &&
                 header.flags <= KNOWN_FLAGS && bb_check_options(options) == BB_OK;
    return valid ? BB_OK : BB_ERROR_CORRUPT;
}
