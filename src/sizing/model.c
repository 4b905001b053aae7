/* The public face of the models, and the arithmetic that they share. */
#include "model.h"

#include <math.h>

double bb_with_collisions(const bb_design *design, double rate, double keys, double other_words) {
    double blocks = (double)design->size / design->spec->block_bytes;
    double hashes =
        design->hash->inner_bits < 64 ? ldexp(blocks, (int)design->hash->inner_bits) : 0x1p64;
    rate -= (1 - rate) * expm1(-keys / hashes);
    /* Strings can collide in the byte hash, and then again in the mix. */
    double rarer = (other_words + (design->hash->mix_collides ? keys : 0)) * 0x1p-64 * (1 - rate);
    /* These count only beyond a thousandth of the rate, so that away from the floor every hash,
     * and every release, gives the same plan. */
    return fmin(1, rate + fmax(0, rarer - rate / 1000));
}

bb_design bb_design_of(const bb_filter *filter) {
    return (bb_design){filter->layout, filter->spec, filter->hash, filter->k, filter->size};
}

double bb_predict_fpr(bb_layout layout, unsigned k, uint64_t size_bytes, uint64_t keys) {
    if (bb_check_options(&(bb_options){.layout = layout, .k = k, .size_bytes = size_bytes}) !=
        BB_OK) {
        return NAN;
    }
    const bb_layout_spec *spec = bb_layout_spec_of(layout);
    bb_design design = {layout, spec, bb_hash_of(spec, BB_HASH_DEFAULT), k, size_bytes};
    return design.spec->model->rate(&design, keys);
}

void bb_estimate_ptr(const bb_filter *filter, bb_stats *stats) {
    bb_design design = bb_design_of(filter);
    bb_reader reader;
    bb_reader_start(&reader, filter);
    *stats = design.spec->model->estimate(&design, &reader);
}
