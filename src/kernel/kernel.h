/* The one include of a layout's file. That defines what layout_contract.h declares, and ends with
 *     DEFINE_LAYOUT(name, VARIANTS)
 * where VARIANTS(X) lists X(max_k), ascending, for each copy of the kernels that it wants. */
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

#define VARIANT_FUNCTIONS(max_k) \
    KERNEL_FUNCTIONS(plain_##max_k, false, max_k) KERNEL_FUNCTIONS(shared_##max_k, true, max_k)
#define VARIANT_ROWS(max_k) KERNEL_ROW(plain_##max_k, max_k), KERNEL_ROW(shared_##max_k, max_k),

#define DEFINE_LAYOUT(name, VARIANTS) \
    EXPORT_SPEC(name)                 \
    VARIANTS(VARIANT_FUNCTIONS)       \
    const KERNEL_TABLE BB_JOIN(BB_JOIN(KERNEL_TABLE, name), BB_BACKEND)[] = {VARIANTS(VARIANT_ROWS)}

#endif
