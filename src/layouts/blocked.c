/* k bits anywhere in one cache line. */
#include "layout.h"

#define BLOCK_BYTES 64

#ifndef BB_BACKEND

const bb_layout_spec bb_spec_blocked = {BLOCK_BYTES, bb_one_sector, .automatic = true};

#else
#include "kernel/kernel.h"

#define LAYOUT blocked
#define VARIANTS(X) X(8) X(16) X(64)
#define MAX_WORDS (2 * BB_MAX_K / 8)

/* A pair of words for every eight positions: their bytes, and their bits in those bytes. */
BB_INLINE unsigned word_count(shape s) {
    return 2 * ((bits_to_cover(s) + 7) / 8);
}

BB_INLINE void spread(bb_lanes key, bb_lanes hash, shape s, uint64_t *words) {
    (void)hash;
    for (unsigned i = 0; i < word_count(s); i += 2) {
        unsigned left = s.k - 4 * i;
        uint64_t unused = left < 8 ? BB_EACH_BYTE(NO_BIT) << 8 * left : 0;
        put_word(words, i, key & BB_EACH_BYTE(63));
        key = bb_next_word(key);
        put_word(words, i + 1, (key & BB_EACH_BYTE(7)) | unused);
        key = bb_next_word(key);
    }
}

BB_INLINE bool test(const uint8_t *line, const uint64_t *words, shape s) {
    bool present = true;
    for (unsigned i = 0; i < word_count(s); i += 2) {
        present &= line_has_bits(line, word_at(words, i), word_at(words, i + 1));
    }
    return present;
}

BB_INLINE void mark(uint8_t *line, const uint64_t *words, shape s) {
    for (unsigned i = 0; i < word_count(s); i += 2) {
        line_set_bits(line, word_at(words, i), word_at(words, i + 1), s.k - 4 * i);
    }
}

BB_INLINE unsigned test_group(const uint8_t *bits, const uint64_t *offsets, const uint64_t *words,
                              shape s) {
    unsigned present = 0xff;
    for (unsigned i = 0; i < word_count(s); i += 2) {
        present &= group_has_bits(bits, offsets, word_at(words, i), word_at(words, i + 1));
    }
    return present;
}

#define OWN_MARK_GROUP
BB_INLINE void mark_group(uint8_t *bits, const uint64_t *offsets, const uint64_t *words, shape s) {
    for (unsigned i = 0; i < word_count(s); i += 2) {
        group_set_bits(bits, offsets, word_at(words, i), word_at(words, i + 1), s.k - 4 * i);
    }
}

#include "kernel/build_kernels.h"
#endif
