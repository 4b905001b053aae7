/* The two inner loops of building a ribbon. Each backend has them, built with its flags. */
#ifndef BB_SOLVER_H
#define BB_SOLVER_H

#include "bands.h"

/* The rows from `row` on that the mask chooses add up to zero. The mask is not 0. */
typedef struct {
    uint64_t row, mask;
} bb_equation;

typedef struct {
    uint8_t *bits;
    unsigned width;
    uint64_t salt;
    uint64_t *ring;      /* the mask of the equation that has each row, or 0 */
    size_t ring_rows;    /* a power of two */
    uint64_t unsolved;   /* the rows from here on are worked out */
    uint64_t columns[8]; /* each bit of the first 64 of those */
} bb_band;

typedef struct bb_solver {
    /* Takes each equation one step, and keeps those that have no row yet. False if one reached a
     * row that is worked out. */
    bool (*eliminate)(bb_band *, bb_equation *equations, size_t *count);
    /* Works out the rows down to `end`, a multiple of 8, and clears them from the ring. */
    void (*work_out)(bb_band *, uint64_t end);
} bb_solver;

#endif
