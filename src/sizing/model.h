/* What a layout's model tells sizing and bb_estimate. A layout's spec points to one. */
#ifndef BB_MODEL_H
#define BB_MODEL_H

#include "filter.h"

/* A filter without its bits. */
typedef struct {
    bb_layout layout;
    const bb_layout_spec *spec;
    const bb_hash_spec *hash;
    unsigned k;
    uint64_t size;
} bb_design;

typedef struct bb_model {
    /* The expected rate under ideal hashing. */
    double (*rate)(const bb_design *, uint64_t keys);
    /* Roughly the k with the lowest rate, where the search for it starts. */
    double (*likely_k)(const bb_design *, uint64_t keys);
    /* The number of keys that are expected to set this share of the bits. */
    double (*keys_at_fill)(const bb_design *, double fill);
    /* bb_estimate of the bits that the reader gives. */
    bb_stats (*estimate)(const bb_design *, bb_reader *);
} bb_model;

/* A key takes one block, and draws bits in it as the layout's geometry says: any number of bits
 * in one sector, or one bit in each of several. */
extern const bb_model bb_model_blocks;
/* Each of a key's k bits lies anywhere in the array. */
extern const bb_model bb_model_classic;
/* One bit in each 32-bit word of 32 bytes that start anywhere. */
extern const bb_model bb_model_window;
/* Eight bits in each of k / 8 lines or windows. */
extern const bb_model bb_model_rounds;
/* Rows of k bits, in bands of up to eight. */
extern const bb_model bb_model_ribbon;

bb_design bb_design_of(const bb_filter *filter);

/* Adds the probes that pass for sharing all that the layout uses of their hash with some key, and
 * those that have one of `other_words` more mixed keys. */
double bb_with_collisions(const bb_design *design, double rate, double keys, double other_words);

#endif
