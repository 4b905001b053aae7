/* The public face of the models, and the arithmetic that they share. */
#include "model.h"

#include <math.h>

double bb_with_collisions(double rate, double keys, double chance_a_key) {
    return rate - (1 - rate) * expm1(-keys * chance_a_key);
}

bb_design bb_design_of(const bb_filter *filter) {
    return (bb_design){filter->layout, filter->spec, filter->k, filter->size};
}

double bb_predict_fpr(bb_layout layout, unsigned k, uint64_t size_bytes, uint64_t keys) {
    if (bb_check_shape(layout, k, size_bytes) != BB_OK) {
        return NAN;
    }
    bb_design design = {layout, bb_layout_spec_of(layout), k, size_bytes};
    return MODEL(design.spec)->rate(&design, keys);
}

bb_stats bb_estimate(const bb_filter *filter) {
    bb_design design = bb_design_of(filter);
    bb_reader reader;
    bb_reader_start(&reader, filter);
    return MODEL(design.spec)->estimate(&design, &reader);
}
