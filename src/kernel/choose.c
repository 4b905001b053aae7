/* Gives a filter its kernels, and makes every choice between them that depends on the filter. */
#include "blockbloom_inline.h"
#include "filter.h"

static bb_status refuse_mark(bb_filter *, uint64_t) {
    return BB_ERROR_READ_ONLY;
}

/* Up to here, a loop over single keys beats the pipeline. That must fill and drain once a round,
 * and runs all of a last group for a single key. In a far filter its prefetches soon pay, and
 * beyond any cache they pay from the first group, unless a key's block may take two of them. */
static uint8_t most_few(const bb_filter *filter, bb_op op) {
    constexpr uint64_t beyond_any_cache = UINT64_C(64) << 20;
    if (filter->size >= beyond_any_cache && filter->layout != BB_LAYOUT_CLASSIC &&
        !bb_blocks_overlap(filter->spec)) {
        return filter->one_pass ? BB_GROUP - 1 : 2 * BB_GROUP - 1;
    }
    if (!filter->one_pass) {
        return !filter->far ? BB_MOST_FEW : filter->layout == BB_LAYOUT_CLASSIC ? 31 : 23;
    }
    bool cheap_insert = op == BB_OP_MARK && filter->spec->block_bytes > 8 && filter->k <= 8 &&
                        filter->layout != BB_LAYOUT_BLOCKED && !filter->hash->trusts_hashes &&
                        !filter->concurrent;
    return cheap_insert && !filter->far ? 32 : 12;
}

/* A build that misses its rate is tried again a little larger. Its size then enters the salt, so
 * that the same keys do not crowd the same stretch. Whole lines keep the plain salt, by which a
 * builder has its keys sorted already. */
static void lay_out_bands(bb_filter *ribbon) {
    ribbon->span = bb_ribbon_blocks(ribbon->k, ribbon->size) - (BB_WINDOW_BLOCKS - 1);
    ribbon->salt =
        ribbon->size % BB_LINE_BYTES ? bb_salt_of(ribbon->salt + ribbon->size) : ribbon->salt;
    ribbon->widths = 0;
    for (unsigned band = 0; band < bb_bands(ribbon->k); band++) {
        ribbon->widths |= (uint64_t)bb_band_width(ribbon->k, band) << 8 * band;
    }
}

void bb_choose_kernels(bb_filter *filter) {
    const bb_layout_spec *spec = filter->spec;
    const bb_layout_kernels *kernels = &filter->backend->by_layout[filter->layout];
    size_t variant = 0;
    while (!filter->concurrent && kernels->one_key[variant].max_k < filter->k) {
        variant++;
    }
    filter->span = filter->size - spec->block_bytes + spec->stride;
    filter->salt = bb_salt_of(filter->seed);
    if (spec->is_ribbon) {
        lay_out_bands(filter);
    }

    const bool stirred = filter->hash->id == BB_HASH_STIRRED;
    filter->of_integer = kernels->one_key[stirred ? 0 : variant].of_integer;
    filter->of_hash = kernels->one_key[stirred ? 0 : variant].of_hash;
    if (filter->read_only) {
        filter->of_integer.mark = filter->of_hash.mark = refuse_mark;
    }

    filter->batch = &kernels->batch[variant];
    filter->rounds = (uint8_t)spec->geometry(filter->k).rounds;
    filter->one_pass =
        spec->geometry(variant ? kernels->one_key[variant].max_k : BB_MAX_K).rounds == 1;
    filter->far = filter->size >= filter->backend->far_from_bytes;
    for (bb_op op = 0; op <= BB_OP_MARK_NEW; op++) {
        filter->passes[op] = stirred || filter->span >> __builtin_ctz(spec->stride) > UINT32_MAX
                                 ? filter->batch->general
                                 : filter->batch->usual[op];
        filter->most_few[op] = most_few(filter, op);
    }
}

bb_status bb_inline_describe(const bb_filter *filter, bb_inline *view) {
    const bb_layout layout = filter->layout;
    if (filter->concurrent || (layout != BB_LAYOUT_WINDOW && layout != BB_LAYOUT_SECTORIZED &&
                               layout != BB_LAYOUT_MULTILINE)) {
        return BB_ERROR_NOT_INLINE;
    }
    const unsigned kernel = bb_inline_kernel(layout, filter->k) +
                            (filter->hash->id == BB_HASH_STIRRED ? BB_INLINE_STIRRED : 0);
    *view = (bb_inline){.filter = (bb_filter *)filter,
                        .bits = filter->bits,
                        .span = filter->span,
                        .salt = filter->salt,
                        .lookup = kernel,
                        .insert = filter->read_only ? BB_INLINE_READ_ONLY : kernel};
    return BB_OK;
}
