/* What a layout tells the rest of the library about itself. */
#ifndef BB_LAYOUT_H
#define BB_LAYOUT_H

#include "base.h"

/* One line a layout, the fastest first. A file of the same name is in layouts/. */
#define BB_LAYOUTS(X, arg)                   \
    X(sectorized, BB_LAYOUT_SECTORIZED, arg) \
    X(parquet, BB_LAYOUT_PARQUET, arg)       \
    X(register, BB_LAYOUT_REGISTER, arg)     \
    X(blocked, BB_LAYOUT_BLOCKED, arg)       \
    X(classic, BB_LAYOUT_CLASSIC, arg)

/* A layout's false-positive model: a key takes one block of `sectors` equal sectors, and draws
 * `draws` independent bits in each. */
typedef struct {
    unsigned sectors; /* 0 if the layout does not take this k */
    unsigned draws;
} bb_geometry;

/* The geometry of k bits anywhere in a block. */
bb_geometry bb_one_sector(unsigned k);

typedef struct {
    unsigned block_bytes;
    bb_geometry (*geometry)(unsigned k);
    /* Each of the k bits picks its own block, so the model's one sector is the whole array. */
    bool scattered;
    /* Parquet's rules: XXH64 without a seed or remixing, its halves for block and bits. */
    bool parquet_hash;
    /* BB_LAYOUT_AUTO may choose it. */
    bool automatic;
} bb_layout_spec;

#define BB_DECLARE_SPEC(name, id, arg) extern const bb_layout_spec bb_spec_##name;
BB_LAYOUTS(BB_DECLARE_SPEC, _)

/* NULL if there is no such layout. */
const bb_layout_spec *bb_layout_spec_of(bb_layout layout);

/* Whether a filter of this shape can exist, and if not, why. */
bb_status bb_check_shape(bb_layout layout, unsigned k, uint64_t size_bytes);

#endif
