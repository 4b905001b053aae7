/* What a layout's model tells sizing and bb_estimate. A layout's spec points to one. */
#ifndef BB_MODEL_H
#define BB_MODEL_H

#include "layout.h"

/* A filter without its bits. */
typedef struct {
    const bb_layout_spec *layout;
    const struct bb_hash_spec *hash;
    unsigned k;
    uint64_t size;
} bb_design;

typedef struct bb_model {
    /* The expected rate under ideal hashing, never below the true one. */
    double (*rate)(const bb_design *, uint64_t keys);
    bb_stats (*estimate)(const bb_filter *);
} bb_model;

/* A key takes one block, and draws bits in it as the layout's geometry says. */
extern const bb_model bb_model_blocks;
/* Each of a key's k bits lies anywhere in the array. */
extern const bb_model bb_model_classic;

#endif
