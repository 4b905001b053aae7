/* Folding. A key's block is its address scaled to the number of blocks and rounded down. So with
 * `factor` times fewer blocks, it is the one that its old block and their neighbours fold into. */
#include "sizing/search.h"
#include "storage/pages.h"

#include <math.h>

enum { NEGLIGIBLE_BYTES = 1024 };

/* The fewest keys that the filter may plausibly hold. Keys spread evenly, so a sample will do. */
static uint64_t fewest_keys(const bb_filter *filter, const bb_design *design) {
    uint64_t wanted = bb_min(filter->size / 16 + 1, 1 << 20), ones = 0, seen = 0;
    while (seen < filter->size && ones < wanted) {
        size_t size = bb_min(filter->size - seen, BB_PIECE_BYTES);
        ones += filter->backend->arrays->count_ones(filter->bits + seen, size);
        seen += size;
    }
    double keys = design->spec->model->keys_at_fill(design, (double)ones / (8 * (double)seen));
    double sampling_error = seen < filter->size ? 1 / sqrt((double)ones) : 0;
    return isinf(keys) ? UINT64_MAX
                       : (uint64_t)fmax(keys - 3 * (keys * sampling_error + sqrt(keys)), 0);
}

/* Judges the very bits that folding would give, so luck with the keys cannot break the rate. */
static bool fold_meets(const bb_filter *filter, uint64_t factor, double fpr) {
    bb_design design = bb_design_of(filter);
    design.size /= factor;
    bb_reader reader;
    bb_reader_start(&reader, filter);
    reader.fold = factor;
    return design.spec->model->estimate(&design, &reader).fpr <= fpr;
}

/* The largest divisor of the number of blocks, up to `most`, that meets the rate; or 1. */
static uint64_t choose_factor(const bb_filter *filter, uint64_t most, double fpr) {
    uint64_t blocks = filter->size / filter->spec->block_bytes;
    /* Up to the square root, counts the blocks that are left; from there on, the factor. */
    uint64_t left = (blocks + most - 1) / most;
    for (; left < blocks / left; left++) {
        if (blocks % left == 0 && fold_meets(filter, blocks / left, fpr)) {
            return blocks / left;
        }
    }
    for (uint64_t factor = blocks / left; factor > 1; factor--) {
        if (blocks % factor == 0 && fold_meets(filter, factor, fpr)) {
            return factor;
        }
    }
    return 1;
}

/* Whether no divisor of the number of blocks lies in (most / 2, most]. A power of two has one. */
static bool lacks_divisor(const bb_filter *filter, uint64_t most) {
    const uint64_t blocks = filter->size / filter->spec->block_bytes;
    for (uint64_t small = 1; small <= blocks / small; small++) {
        const uint64_t large = blocks / small;
        if (blocks % small == 0 &&
            ((small > most / 2 && small <= most) || (large > most / 2 && large <= most))) {
            return false;
        }
    }
    return true;
}

static bb_status fold(bb_filter *filter, uint64_t factor) {
    size_t size = filter->size / factor;
    bool moves = filter->owns_bits && !bb_can_trim_bits(size);
    uint8_t *bits = moves ? bb_allocate_bits(size, filter->small_pages) : filter->bits;
    if (!bits) {
        return BB_ERROR_MEMORY;
    }
    filter->backend->arrays->fold(bits, filter->bits, size, factor, filter->spec->block_bytes);
    if (moves) {
        bb_free_bits(filter->bits, filter->size);
    } else if (filter->owns_bits) {
        bb_trim_bits(bits, filter->size, size);
    }
    filter->bits = bits;
    filter->size = size;
    bb_choose_kernels(filter);
    return BB_OK;
}

bb_status bb_shrink(bb_filter *filter, double fpr) {
    if (!filter) {
        return BB_ERROR_ARGUMENT;
    }
    if (!(fpr > 0 && fpr < 1)) {
        return BB_ERROR_RATE;
    }
    if (filter->read_only || bb_blocks_overlap(filter->spec)) {
        return filter->read_only ? BB_ERROR_READ_ONLY : BB_ERROR_UNSUPPORTED;
    }
    /* The model rules out the sizes that are not worth a pass over the bits. */
    bb_search least = {.design = bb_design_of(filter), .k_is_fixed = true};
    least.keys = fewest_keys(filter, &least.design);
    least.design.size = filter->spec->block_bytes;
    if (least.keys && !bb_search_size(&least, fpr, (double)filter->size)) {
        return fold_meets(filter, 1, fpr) ? BB_OK : BB_ERROR_UNREACHABLE;
    }
    const uint64_t most = filter->size / least.design.size;
    const bool wasteful = lacks_divisor(filter, most), states_rate = filter->stated_fpr > 0;
    const uint64_t factor = choose_factor(filter, most, fpr);
    if (factor > 1) {
        bb_status status = fold(filter, factor);
        if (status != BB_OK) {
            return status;
        }
        filter->stated_fpr = states_rate ? (float)fpr : 0;
    }
    return wasteful && filter->size > NEGLIGIBLE_BYTES ? BB_ERROR_NO_DIVISOR : BB_OK;
}
