/* One bit in each of k equal sectors of a cache line. */
#include "layout.h"

#define BLOCK_BYTES 64

#ifndef BB_BACKEND

static bb_geometry geometry(unsigned k) {
    return (bb_geometry){.sectors = k == 4 || k == 8 || k == 16 ? k : 0, .draws = 1};
}

const bb_layout_spec bb_spec_sectorized = {BLOCK_BYTES, geometry, .automatic = true};

#else
#include "kernel/kernel.h"

#define LAYOUT sectorized
#define VARIANTS(X) X(4) X(8) X(16)
#define MAX_WORDS 2

BB_INLINE void spread(bb_lanes key, bb_lanes hash, shape s, uint64_t *patterns) {
    (void)hash;
    put_word(patterns, 0, bb_sector_pattern(key, s.max_k, false));
    if (s.max_k == 16) {
        put_word(patterns, 1, bb_sector_pattern(key, s.max_k, true));
    }
}

BB_INLINE bool test(const uint8_t *line, const uint64_t *patterns, shape s) {
    bool second = s.max_k < 16 || bb_line_has_pattern(line, word_at(patterns, 1));
    return second & bb_line_has_pattern(line, patterns);
}

BB_INLINE void mark(uint8_t *line, const uint64_t *patterns, shape s) {
    bb_line_set_pattern(line, patterns);
    if (s.max_k == 16) {
        bb_line_set_pattern(line, word_at(patterns, 1));
    }
}

BB_INLINE unsigned test_group(const uint8_t *bits, const uint64_t *offsets,
                              const uint64_t *patterns, shape s) {
    unsigned second = s.max_k < 16 ? 0xff : group_has_pattern(bits, offsets, word_at(patterns, 1));
    return second & group_has_pattern(bits, offsets, patterns);
}

/* Every address is read before the first write, which the core might fear has changed it. */
#define OWN_MARK_GROUP
BB_INLINE void mark_group(uint8_t *bits, const uint64_t *offsets, const uint64_t *patterns,
                          shape s) {
    uint8_t *lines[GROUP];
    BB_UNROLL
    for (unsigned i = 0; i < GROUP; i++) {
        lines[i] = bits + offsets[i];
    }
    BB_UNROLL
    for (unsigned i = 0; i < GROUP; i++) {
        mark(lines[i], patterns + i, s);
    }
}

#include "kernel/build_kernels.h"
#endif
