#include "layout.h"

#include <math.h>

#define SPEC_ROW(name, id, arg) [id] = {#name, &bb_spec_##name},

static const struct {
    const char *name;
    const bb_layout_spec *const *spec;
} layouts[] = {BB_LAYOUTS(SPEC_ROW, _)};

const char *bb_layout_name(bb_layout layout) {
    return (unsigned)layout < BB_COUNT(layouts) ? layouts[layout].name : nullptr;
}

const bb_layout_spec *bb_layout_spec_of(bb_layout layout) {
    return bb_layout_name(layout) ? *layouts[layout].spec : nullptr;
}

const bb_hash_spec *bb_hash_of(const bb_layout_spec *spec, bb_hash_id id) {
    const bb_hash_spec *hash = bb_hash_spec_of(id ? id : spec->hash);
    return hash && (spec->is_ribbon ? hash->id : hash->serves) == spec->hash ? hash : nullptr;
}

bb_status bb_check_options(const bb_options *options) {
    const bb_layout_spec *spec = bb_layout_spec_of(options->layout);
    if (!spec) {
        return BB_ERROR_LAYOUT;
    }
    if (options->k == 0 || options->k > BB_MAX_K || spec->geometry(options->k).sectors == 0) {
        return BB_ERROR_K;
    }
    const bb_hash_spec *hash = bb_hash_of(spec, options->hash);
    if (!hash || (!hash->takes_seed && options->seed)) {
        return hash ? BB_ERROR_SEED : BB_ERROR_HASH;
    }
    if ((unsigned)options->key_form > BB_KEY_FORM_INTEGERS ||
        !bb_all_zero(options->reserved, BB_COUNT(options->reserved)) ||
        (options->lowercased && options->key_form == BB_KEY_FORM_INTEGERS)) {
        return BB_ERROR_ARGUMENT;
    }
    /* A rate just below 1 becomes 1 as a float. */
    if (signbit(options->stated_fpr) || !(options->stated_fpr <= 1)) {
        return BB_ERROR_RATE;
    }
    if (((options->concurrent || options->foldable) && bb_blocks_overlap(spec)) ||
        (options->arrow_sizes && spec->is_ribbon)) {
        return BB_ERROR_UNSUPPORTED;
    }
    uint64_t size = options->size_bytes;
    if (size > BB_MAX_SIZE_BYTES || size >> __builtin_ctz(spec->block_bytes) > hash->most_blocks) {
        return BB_ERROR_TOO_LARGE;
    }
    return size < bb_least_size(spec, options->k) || size & (spec->block_bytes - 1)
               ? BB_ERROR_BUFFER
               : BB_OK;
}
