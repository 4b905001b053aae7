/* The keys that a builder has collected, as the words that bb_insert_hash would take. */
#ifndef BB_KEY_SET_H
#define BB_KEY_SET_H

#include "base.h"

/* Keys are in order when the top `bits` of their addresses in that round ascend. */
typedef struct {
    uint64_t salt;
    unsigned round, bits;
} bb_key_order;

typedef struct {
    uint64_t *keys;
    size_t count, room;
    bb_key_order order; /* that they are in; with no bits, none */
    bool small_pages;
} bb_key_set;

/* For the folded hash. */
BB_INLINE uint64_t bb_mixed_in_round(uint64_t key, bb_key_order order) {
    uint64_t mixed = bb_folded(key, order.salt);
    for (unsigned round = 0; round < order.round; round++) {
        mixed = bb_next_round(mixed, mixed * BB_BLOCK_MULTIPLIER);
    }
    return mixed;
}

/* The bits that split so many things into buckets of at most BB_BUCKET each. */
enum { BB_BUCKET = 4096 };
unsigned bb_bucket_bits(uint64_t things);

/* Makes room for `more` keys. False, with nothing changed, if there is no memory. */
bool bb_key_set_reserve(bb_key_set *set, size_t more);
void bb_key_set_free(bb_key_set *set);

/* In place, and only if they are not in that order yet. */
void bb_key_set_sort(bb_key_set *set, bb_key_order order);

/* Leaves each key once, in the order of the first round under this salt. False, with no key lost,
 * if there is no memory. */
bool bb_key_set_drop_repeats(bb_key_set *set, uint64_t salt);

#endif
