/* libFuzzer: whatever the bytes, opening them is safe, and what opens is written back unchanged. */
#include "random.h"

#include <blockbloom.h>
#include <stdlib.h>
#include <string.h>

enum { BATCH = 64, HEADER = 64, SIZE_AT = 32, BITS_CHECKSUM_AT = 40, HEADER_CHECKSUM_AT = 56 };

static void open_bytes(const uint8_t *data, size_t size) {
    bb_filter *copied;
    const bb_filter *view;
    bb_status status = bb_deserialize(data, size, &copied);
    bb_handle handle;
    if (bb_wrap_serialized(data, size, false, &handle, &view) == BB_OK) {
        bb_may_contain(view, data, size);
    }
    if (bb_wrap_serialized(data, size, true, &handle, &view) != status ||
        bb_view(data, size, &view) != status) {
        abort();
    }
    if (status == BB_OK) {
        uint8_t *again = malloc(size), bitmap[BATCH / 8];
        const bool fixed = bb_options_of(view).layout == BB_LAYOUT_RIBBON;
        const bb_keys bytes = bb_keys_of(BB_KEYS_U8, data, nullptr, 0, BATCH);
        if (bb_serialize(view, again, size) != BB_OK ||
            memcmp(again, data, bb_serialized_size(view)) != 0 ||
            bb_may_contain(view, data, size) != bb_may_contain(copied, data, size) ||
            bb_may_contain_batch(view, bytes, bitmap) !=
                bb_may_contain_batch(copied, bytes, bitmap) ||
            bb_insert(copied, data, size) != (fixed ? BB_ERROR_READ_ONLY : BB_OK) ||
            !(bb_estimate(view).fpr <= 1)) {
            abort();
        }
        bb_shrink(copied, 0.5);
        if (!fixed && !bb_may_contain(copied, data, size)) {
            abort();
        }
        free(again);
    }
    bb_destroy(copied);
    bb_destroy(view);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);
int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    open_bytes(data, size);
    if (size >= HEADER) { /* again with right checksums, which no mutation would find */
        uint8_t *sealed = memcpy(malloc(size), data, size);
        uint64_t claimed, checksum;
        memcpy(&claimed, data + SIZE_AT, sizeof claimed);
        checksum = XXH3_64bits(data + HEADER, claimed < size - HEADER ? claimed : size - HEADER);
        memcpy(sealed + BITS_CHECKSUM_AT, &checksum, sizeof checksum);
        checksum = XXH3_64bits(sealed, HEADER_CHECKSUM_AT);
        memcpy(sealed + HEADER_CHECKSUM_AT, &checksum, sizeof checksum);
        open_bytes(sealed, size);
        free(sealed);
    }
    return 0;
}
