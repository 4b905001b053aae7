#include "base.h"

static const char *const messages[] = {
    [BB_OK] = "success",
    [BB_ERROR_ARGUMENT] = "an argument is NULL or out of range",
    [BB_ERROR_NO_SIZE] = "give a capacity and a false-positive rate, or a size",
    [BB_ERROR_RATE] = "the false-positive rate must be above 0 and below 1",
    [BB_ERROR_LAYOUT] = "no such layout, or raw bits were given without theirs",
    [BB_ERROR_K] =
        "the layout does not take this k (sectorized: 4, 8 or 16; parquet: 8; window: 8, 16, ... "
        "64; multiline: 16, 24, ... 64; others: 1 to 64)",
    [BB_ERROR_SEED] = "the parquet layout takes no seed",
    [BB_ERROR_TOO_LARGE] = "the filter would exceed the size limit of 1 TiB (parquet: under 2 GiB)",
    [BB_ERROR_UNREACHABLE] = "the rate cannot be reached: the layout, the size or the hash width "
                             "sets a higher floor",
    [BB_ERROR_ARROW_SIZE] = "the filter would exceed the 128 MiB that Arrow reads",
    [BB_ERROR_BACKEND] = "the backend (BLOCKBLOOM_BACKEND or the option) is unknown or not "
                         "supported by this CPU",
    [BB_ERROR_MEMORY] = "out of memory",
    [BB_ERROR_MISMATCH] = "the filters differ in layout, k, size, hash, seed, key form or case",
    [BB_ERROR_READ_ONLY] =
        "the filter is read-only: a view, a read-only wrap, or a ribbon, whose set is fixed",
    [BB_ERROR_NOT_INLINE] =
        "inline calls need a sectorized, multiline or window filter that is not concurrent",
    [BB_ERROR_BUFFER] = "the buffer is too small or is not a whole number of blocks",
    [BB_ERROR_IO] = "the file could not be read or written (see errno)",
    [BB_ERROR_NOT_A_FILTER] = "the data is not a blockbloom filter",
    [BB_ERROR_TRUNCATED] = "the filter is truncated: the data ends before its stated size",
    [BB_ERROR_CORRUPT] = "the filter is corrupt: a checksum or a header field is wrong",
    [BB_ERROR_VERSION] =
        "the filter is too new: its format, layout or hash is from a later release",
    [BB_ERROR_HASH] = "the layout does not take this hash, or raw bits were given without theirs",
    [BB_ERROR_UNSUPPORTED] = "the layout does not suit this operation (window and ribbon: shards, "
                             "folding and concurrent use; a ribbon comes only from a builder)",
    [BB_ERROR_ALIGNMENT] = "concurrent use needs bits that start at a multiple of 8 bytes",
    [BB_ERROR_KEY_TYPE] = "keys must be integers, dates, timestamps (parquet: not in seconds), "
                          "strings or binaries, or a dictionary of those",
    [BB_ERROR_NO_DIVISOR] = "the filter stays far larger than its keys need, because its number of "
                            "blocks has no suitable divisor; create it with .foldable",
};

const char *bb_status_message(bb_status status) {
    return (unsigned)status < BB_COUNT(messages) ? messages[status] : "unknown status";
}
