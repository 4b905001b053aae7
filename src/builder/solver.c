#include "solver.h"

/* An equation takes its first row if that is free, and else has the row's own added to it. The
 * number of steps is a matter of luck, so a loop for each would end in a mispredicted branch. */
static bool eliminate(bb_band *band, bb_equation *equations, size_t *count) {
    uint64_t *const ring = band->ring;
    const uint64_t last = band->ring_rows - 1, unsolved = band->unsolved;
    bb_equation *const end = equations + *count, *kept = equations;
    for (bb_equation *next = equations; next < end; next++) {
        const uint64_t skipped = (uint64_t)__builtin_ctzll(next->mask);
        const uint64_t row = next->row + skipped, mask = next->mask >> skipped;
        if (row >= unsolved) {
            return false;
        }
        const uint64_t held = ring[row & last];
        const uint64_t stays = held | (mask & -(uint64_t)(held == 0));
        ring[row & last] = stays;
        *next = (bb_equation){row, mask ^ stays};
    }
    /* In the same loop, each step would wait to learn where the one before stores. */
    _Pragma("GCC unroll 4") for (const bb_equation *next = equations; next < end; next++) {
        const bb_equation equation = *next;
        *kept = equation;
        kept += equation.mask != 0;
    }
    *count = (size_t)(kept - equations);
    return true;
}

/* A row that no equation has gets random bits. They are what rules other keys out. */
static void work_out(bb_band *band, uint64_t end) {
    const size_t width = band->width;
    for (uint64_t first = band->unsolved; first > end;) {
        first -= BB_BLOCK_ROWS;
        uint64_t *held = band->ring + (first & (band->ring_rows - 1));
        uint64_t later[BB_BLOCK_ROWS], free_rows = 0;
        BB_UNROLL
        for (unsigned row = 0; row < BB_BLOCK_ROWS; row++) {
            later[row] = held[row] >> 1;
            free_rows |= (~held[row] & 1) << row;
            held[row] = 0;
        }
        uint64_t random = bb_stirred(first, band->salt) & BB_EACH_BYTE(free_rows);
        uint8_t *block = band->bits + first / BB_BLOCK_ROWS * width;
        /* A bit waits for the one before in its column, so four columns advance together. */
        for (size_t i = 0; i < width; i += 4, random >>= 32) {
            uint64_t columns[4];
            memcpy(columns, band->columns + i, sizeof columns);
            BB_UNROLL
            for (unsigned row = BB_BLOCK_ROWS; row-- > 0;) {
                BB_UNROLL
                for (unsigned j = 0; j < 4; j++) {
                    const uint64_t ones = (uint64_t)__builtin_popcountll(columns[j] & later[row]);
                    columns[j] = 2 * columns[j] + ((ones ^ random >> (8 * j + row)) & 1);
                    __asm__ volatile("" : "+r"(columns[j])); /* or gcc does a column at a time */
                }
            }
            BB_UNROLL
            for (unsigned j = 0; j < 4; j++) {
                band->columns[i + j] = columns[j];
                if (i + j < width) {
                    block[i + j] = (uint8_t)columns[j];
                }
            }
        }
    }
    band->unsolved = end;
}

const bb_solver BB_JOIN(bb_solver, BB_BACKEND) = {eliminate, work_out};
