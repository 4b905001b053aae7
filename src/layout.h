/* What a layout tells the rest of the library about itself. */
#ifndef BB_LAYOUT_H
#define BB_LAYOUT_H

#include "bands.h"
#include "hash.h"

/* One line a layout. A file of the same name is in layouts/. */
#define BB_LAYOUTS(X, arg)                   \
    X(window, BB_LAYOUT_WINDOW, arg)         \
    X(sectorized, BB_LAYOUT_SECTORIZED, arg) \
    X(parquet, BB_LAYOUT_PARQUET, arg)       \
    X(register, BB_LAYOUT_REGISTER, arg)     \
    X(blocked, BB_LAYOUT_BLOCKED, arg)       \
    X(multiline, BB_LAYOUT_MULTILINE, arg)   \
    X(ribbon, BB_LAYOUT_RIBBON, arg)         \
    X(classic, BB_LAYOUT_CLASSIC, arg)

/* A key draws `draws` independent bits in each of `sectors` equal sectors of a block, and takes
 * `rounds` blocks. */
typedef struct {
    unsigned sectors; /* 0 if the layout does not take this k */
    unsigned draws;
    unsigned rounds;
} bb_geometry;

/* The geometry of k bits anywhere in a block. */
static inline bb_geometry bb_one_sector(unsigned k) {
    return (bb_geometry){.sectors = 1, .draws = k, .rounds = 1};
}

/* The geometry of one bit in each of eight sectors, in as many blocks as k needs. */
static inline bb_geometry bb_eight_sectors_a_round(unsigned k) {
    return (bb_geometry){.sectors = k % 8 ? 0 : 8, .draws = 1, .rounds = k / 8};
}

typedef struct {
    unsigned block_bytes; /* 8, 32 or 64; a size is a multiple of it */
    unsigned stride;      /* a block starts at a multiple of this */
    bb_geometry (*geometry)(unsigned k);
    const struct bb_model *model;
    bb_hash_id hash; /* the default, which is compiled into the kernels */
    bool is_ribbon;  /* read-only, and in bands as bands.h describes */
} bb_layout_spec;

static inline bool bb_blocks_overlap(const bb_layout_spec *spec) {
    return spec->stride < spec->block_bytes;
}

static inline uint64_t bb_least_size(const bb_layout_spec *spec, unsigned k) {
    return spec->is_ribbon ? bb_ribbon_size(k, BB_WINDOW_BLOCKS) : spec->block_bytes;
}

/* The hash of that id, or the layout's default. NULL if the layout does not take it. */
const bb_hash_spec *bb_hash_of(const bb_layout_spec *spec, bb_hash_id id);

#define BB_DECLARE_SPEC(name, id, arg) extern const bb_layout_spec *const bb_spec_##name;
BB_LAYOUTS(BB_DECLARE_SPEC, _)

/* NULL if there is no such layout. */
const bb_layout_spec *bb_layout_spec_of(bb_layout layout);

/* Whether a filter of exactly this layout, k and size can have these options, and if not, why. */
bb_status bb_check_options(const bb_options *options);

static inline uint64_t bb_round_up(uint64_t value, uint64_t unit) {
    return (value + unit - 1) / unit * unit;
}

#endif
