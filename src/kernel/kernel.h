/* The one include of a layout's file. That defines what layout_contract.h declares, and ends with
 *     DEFINE_LAYOUT(name, VARIANTS)
 * where VARIANTS(X) lists X(max_k), ascending, for each copy of the kernels that it wants. One
 * more copy, with a max_k of BB_MAX_K, serves rare filters of every k, such as concurrent ones. */
#ifndef BB_KERNEL_H
#define BB_KERNEL_H

#include "sizing/model.h"

#ifdef BB_BATCH
#include "pipeline.h"
#else
#include "one_key.h"
#endif

/* Any one build could export the spec; this one exists on every target. */
#ifdef BB_EXPORTS_SPEC
#define EXPORT_SPEC(name) const bb_layout_spec *const bb_spec_##name = &spec;
#else
#define EXPORT_SPEC(name)
#endif

#define DEFINE_LAYOUT(name, VARIANTS)                       \
    EXPORT_SPEC(name)                                       \
    RARE_FUNCTIONS                                          \
    VARIANTS(VARIANT_FUNCTIONS)                             \
    const KERNEL_TABLE BB_JOIN(BB_JOIN(KERNEL_TABLE, name), \
                               BB_BACKEND)[] = {RARE_ROW VARIANTS(VARIANT_ROW)}

#endif
