/* Gives a filter the kernels for its backend, layout, k and hash. */
#include "blockbloom_inline.h"
#include "rounds.h"

static bb_status refuse_mark(bb_filter *filter, uint64_t key) {
    (void)filter, (void)key;
    return BB_ERROR_READ_ONLY;
}

static uint64_t mixed(const bb_filter *filter, uint64_t key) {
    filter->hash->mix(&key, 1, filter->salt, &key);
    return key;
}

static bool mix_and_test(const bb_filter *filter, uint64_t key) {
    return filter->one_key->mixed.test(filter, mixed(filter, key));
}

static void mix_and_prefetch(const bb_filter *filter, uint64_t key) {
    filter->one_key->mixed.prefetch(filter, mixed(filter, key));
}

static bb_status mix_and_mark(bb_filter *filter, uint64_t key) {
    return filter->one_key->mixed.mark(filter, mixed(filter, key));
}

static bool mix_and_mark_new(bb_filter *filter, uint64_t key) {
    return filter->one_key->mixed.mark_new(filter, mixed(filter, key));
}

void bb_choose_kernels(bb_filter *filter) {
    static const bb_key_functions mixing_first = {mix_and_test, mix_and_prefetch, mix_and_mark,
                                                  mix_and_mark_new};
    const bb_layout_spec *spec = filter->spec;
    const bb_layout_kernels *kernels = &filter->backend->by_layout[filter->layout];
    size_t variant = filter->concurrent;
    while (kernels->one_key[variant].max_k < filter->k) {
        variant += 2;
    }
    filter->one_key = &kernels->one_key[variant];
    filter->batch = &kernels->batch[variant];
    filter->of_integer = filter->hash->mix ? mixing_first : filter->one_key->unmixed;
    filter->of_hash = filter->hash->trusts_hashes ? filter->one_key->mixed : filter->of_integer;
    if (filter->read_only) {
        filter->of_integer.mark = filter->of_hash.mark = refuse_mark;
    }
    filter->direct = !filter->hash->mix && !bb_takes_rounds(spec);
    filter->span = filter->size - spec->block_bytes + spec->stride;
    /* Mixed, so that neighbouring seeds do not merely swap neighbouring keys. */
    filter->salt = bb_stirred(filter->seed + UINT64_C(0x9e3779b97f4a7c15), 0);
}

bb_status bb_inline_describe(const bb_filter *filter, bb_inline *view) {
    bool window = filter->layout == BB_LAYOUT_WINDOW, stirred = filter->hash->id == BB_HASH_STIRRED;
    if (!(window || filter->layout == BB_LAYOUT_SECTORIZED) || filter->concurrent ||
        !(stirred || filter->hash->id == BB_HASH_FOLDED)) {
        return BB_ERROR_NOT_INLINE;
    }
    unsigned kernel = (window ? BB_INLINE_WINDOW : filter->k) + (stirred ? BB_INLINE_STIRRED : 0);
    *view = (bb_inline){.filter = (bb_filter *)filter,
                        .bits = filter->bits,
                        .span = filter->span,
                        .salt = filter->salt,
                        .lookup = kernel,
                        .insert = filter->read_only ? BB_INLINE_READ_ONLY : kernel};
    return BB_OK;
}
