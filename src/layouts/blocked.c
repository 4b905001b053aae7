/* k bits anywhere in one cache line. */
#include "kernel/kernel.h"

static const bb_layout_spec spec = {.block_bytes = 64,
                                    .stride = 64,
                                    .geometry = bb_one_sector,
                                    .model = &bb_model_blocks,
                                    .hash = BB_HASH_FOLDED};

/* A pair of words for every eight positions: their bytes, and their bits in those bytes. */
BB_INLINE unsigned word_count(unsigned max_k) {
    return 2 * ((max_k + 7) / 8);
}

BB_INLINE unsigned words_in_use(shape s) {
    return word_count(bits_to_cover(s));
}

BB_INLINE void spread(bb_lanes key, shape s, uint64_t *words) {
    for (unsigned i = 0; i < words_in_use(s); i += 2) {
        /* Two shifts, since one cannot be by 64; a condition would keep this inside the loops. */
        const uint64_t half_shift = 4 * bb_min(s.k - 4 * i, 8);
        const uint64_t unused = BB_EACH_BYTE(NO_BIT) << half_shift << half_shift;
        put_word(words, i, key & BB_EACH_BYTE(63));
        key = bb_next_word(key);
        put_word(words, i + 1, (key & BB_EACH_BYTE(7)) | unused);
        key = bb_next_word(key);
    }
}

BB_INLINE bool test(const uint8_t *block, const uint64_t *words, shape s) {
    bool present = true;
    for (unsigned i = 0; i < words_in_use(s); i += 2) {
        present &= line_has_bits(block, word_at(words, i), word_at(words, i + 1));
    }
    return present;
}

BB_INLINE void mark(uint8_t *block, const uint64_t *words, shape s) {
    for (unsigned i = 0; i < words_in_use(s); i += 2) {
        line_set_bits(block, word_at(words, i), word_at(words, i + 1), s.k - 4 * i);
    }
}

BB_INLINE unsigned test_group(uintptr_t base, const uint64_t *offsets, const uint64_t *words,
                              shape s) {
    unsigned present = 0xff;
    for (unsigned i = 0; i < words_in_use(s); i += 2) {
        present &= group_has_bits(base, offsets, word_at(words, i), word_at(words, i + 1));
    }
    return present;
}

BB_INLINE void mark_group(uintptr_t base, const uint64_t *offsets, const uint64_t *words, shape s) {
    for (unsigned i = 0; i < words_in_use(s); i += 2) {
        group_set_bits(base, offsets, word_at(words, i), word_at(words, i + 1), s.k - 4 * i);
    }
}

#define VARIANTS(X) X(8) X(16) X(64)
DEFINE_LAYOUT(blocked, VARIANTS);
