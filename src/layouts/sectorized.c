/* One bit in each of k equal sectors of a cache line. */
#include "layout.h"

#define BLOCK_BYTES 64

#ifndef BB_BACKEND

static bb_geometry geometry(unsigned k) {
    return (bb_geometry){.sectors = k == 4 || k == 8 || k == 16 ? k : 0, .draws = 1};
}

const bb_layout_spec bb_spec_sectorized = {BLOCK_BYTES, geometry, .automatic = true};

#else
#include "kernel.h"

#define LAYOUT sectorized
#define VARIANTS(X) X(4) X(8) X(16)
#define MAX_WORDS 2

BB_INLINE unsigned word_count(shape s) {
    return s.max_k == 16 ? 2 : 1;
}

/* Every k is expressed as patterns of one bit in each 64-bit word. */
BB_INLINE void spread(uint64_t key, uint64_t hash, shape s, uint64_t *patterns, size_t stride) {
    (void)hash;
    if (s.max_k == 4) {
        /* A sector is two words: both get the bit number, and the hash rules one of them out. */
        uint64_t even = key & UINT64_C(0x00bf00bf00bf00bf);
        patterns[0] = (even | even << 8) ^ UINT64_C(0x8000800080008000);
    } else if (s.max_k == 16) {
        /* A word is two sectors: a pattern for the low halves, and one for the high. */
        patterns[0] = key & BB_EACH_BYTE(31);
        patterns[stride] = (bb_next_word(key) & BB_EACH_BYTE(31)) | BB_EACH_BYTE(32);
    } else {
        patterns[0] = key & BB_EACH_BYTE(63);
    }
}

BB_INLINE bool test(const uint8_t *line, key_words patterns, shape s) {
    return (unsigned)line_has_pattern(line, patterns[0]) &
           (unsigned)(word_count(s) == 1 || line_has_pattern(line, patterns[1]));
}

BB_INLINE void mark(uint8_t *line, key_words patterns, shape s) {
    for (unsigned i = 0; i < word_count(s); i++) {
        line_set_pattern(line, patterns[i]);
    }
}

BB_INLINE unsigned test_group(const uint8_t *bits, const uint64_t *offsets, group_words patterns,
                              shape s) {
    return group_has_pattern(bits, offsets, patterns[0]) &
           (word_count(s) == 1 ? 0xff : group_has_pattern(bits, offsets, patterns[1]));
}

#include "pipeline.h"
#endif
