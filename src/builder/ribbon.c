/* Each key is an equation: the rows that its mask chooses add up to zero. Gaussian elimination
 * gives each equation a row of its own, the first that it chooses, and then the rows are worked out
 * from the last to the first. This is the homogeneous ribbon of Dillinger and Walzer.
 *
 * An equation ends up a few rows after its window's start, and hardly ever more than some hundred.
 * So keys are taken from the last to the first too, and only the equations of a ring of rows are
 * kept: rows far behind the keys are already worked out. */
#include "ribbon.h"
#include "solver.h"

#include <stdlib.h>

enum { RING_ROWS = 8 * BB_BUCKET, AT_ONCE = 1024 };

typedef struct {
    const bb_filter *filter;
    bb_band band;
    size_t waiting;
    bb_equation unplaced[AT_ONCE];
} solver;

/* Takes steps until at most `left` equations wait. False if one ran into rows that are worked out.
 */
static bool place(solver *s, size_t left) {
    while (s->waiting > left) {
        if (!s->filter->backend->solver->eliminate(&s->band, s->unplaced, &s->waiting)) {
            return false;
        }
    }
    return true;
}

/* Makes room in the ring for the rows from `lowest` on. */
static bool turn_ring(solver *s, uint64_t lowest) {
    const uint64_t end = lowest + s->band.ring_rows;
    if (end < s->band.unsolved) {
        if (!place(s, 0)) {
            return false;
        }
        s->filter->backend->solver->work_out(&s->band, end);
    }
    return true;
}

static bool solve_band(solver *s, const bb_key_set *set, bb_key_order order) {
    const uint64_t span = s->filter->span, bucket_mask = ~(UINT64_MAX >> order.bits);
    uint64_t lowest = UINT64_MAX; /* no address of the present bucket is lower */
    for (size_t i = set->count; i-- > 0;) {
        const uint64_t mask = bb_mixed_in_round(set->keys[i], order);
        const uint64_t address = mask * BB_BLOCK_MULTIPLIER;
        if (address < lowest || i + 1 == set->count) {
            lowest = address & bucket_mask;
            if (!turn_ring(s, BB_BLOCK_ROWS * bb_block_offset(lowest, span, 1))) {
                return false;
            }
        }
        s->unplaced[s->waiting] =
            (bb_equation){BB_BLOCK_ROWS * bb_block_offset(address, span, 1), mask};
        s->waiting += mask != 0;
        if (s->waiting == AT_ONCE && !place(s, AT_ONCE / 2)) {
            return false;
        }
    }
    if (!place(s, 0)) {
        return false;
    }
    s->filter->backend->solver->work_out(&s->band, 0);
    return true;
}

bb_status bb_solve_ribbon(bb_filter *ribbon, bb_key_set *set) {
    const uint64_t blocks = bb_ribbon_blocks(ribbon->k, ribbon->size),
                   rows = BB_BLOCK_ROWS * blocks;
    size_t ring_rows = RING_ROWS;
    while (ring_rows / 2 >= rows) {
        ring_rows /= 2;
    }
    solver *s = malloc(sizeof *s + ring_rows * sizeof(uint64_t));
    if (!s) {
        return BB_ERROR_MEMORY;
    }
    uint64_t *ring = memset(s + 1, 0, ring_rows * sizeof *ring);
    uint8_t *bits = ribbon->bits + BB_RIBBON_MARGIN;
    bb_key_order order = {.salt = ribbon->salt, .bits = bb_bucket_bits(rows)};
    bool solved = true;
    s->filter = ribbon;
    for (; solved && order.round < ribbon->rounds; order.round++) {
        s->waiting = 0;
        s->band = (bb_band){.bits = bits,
                            .width = bb_band_width(ribbon->k, order.round),
                            .salt = ribbon->salt + order.round,
                            .ring = ring,
                            .ring_rows = ring_rows,
                            .unsolved = rows};
        bb_key_set_sort(set, order);
        solved = solve_band(s, set, order);
        bits += blocks * s->band.width;
    }
    free(s);
    const uint64_t count = set->count; /* the rows look random, so they cannot tell it */
    memcpy(ribbon->bits, &count, sizeof count);
    return solved ? BB_OK : BB_ERROR_UNREACHABLE;
}
