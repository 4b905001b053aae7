#include "key_set.h"
#include "storage/pages.h"

enum { FIRST_ROOM = 64, MOVED_AT_ONCE = 1 << 19, MOST_BITS_A_PASS = 8 };

unsigned bb_bucket_bits(uint64_t things) {
    unsigned bits = 0;
    while (things >> bits > BB_BUCKET) {
        bits++;
    }
    return bits;
}

void bb_key_set_free(bb_key_set *set) {
    bb_free_bits((uint8_t *)set->keys, 8 * set->room);
}

/* Room that is never written takes no memory. The keys move from the end, and their old pages go
 * as they do, so that they are never held twice. */
bool bb_key_set_reserve(bb_key_set *set, size_t more) {
    if (more <= set->room - set->count) {
        return true;
    }
    if (more > SIZE_MAX / 64) {
        return false; /* its bytes would overflow */
    }
    const size_t needed = set->count + more, grown = 2 * set->room + FIRST_ROOM;
    const size_t room = needed > grown ? needed : grown;
    uint64_t *keys = (void *)bb_allocate_bits(8 * room, set->small_pages);
    if (!keys) {
        return false;
    }
    size_t left = set->count;
    for (; left > MOVED_AT_ONCE && bb_can_trim_bits(8 * (left - MOVED_AT_ONCE)); set->room = left) {
        left -= MOVED_AT_ONCE;
        memcpy(keys + left, set->keys + left, 8 * MOVED_AT_ONCE);
        bb_trim_bits((uint8_t *)set->keys, 8 * set->room, 8 * left);
    }
    if (left) {
        memcpy(keys, set->keys, 8 * left);
    }
    bb_key_set_free(set);
    set->keys = keys;
    set->room = room;
    return true;
}

BB_INLINE uint64_t address_of(uint64_t key, bb_key_order order) {
    return bb_mixed_in_round(key, order) * BB_BLOCK_MULTIPLIER;
}

/* Sorts by `bits` bits of the address, after its first `done`. Each swap puts one key in its place
 * for good, and does not wait for the key that it takes out. */
BB_INLINE void partition(uint64_t *keys, size_t count, bb_key_order order, unsigned done,
                         unsigned bits, size_t *ends) {
#define PART_OF(key) (address_of(key, order) << done >> (64 - bits))
    const size_t parts = (size_t)1 << bits;
    size_t next[1 << MOST_BITS_A_PASS];
    memset(ends, 0, parts * sizeof *ends);
    for (size_t i = 0; i < count; i++) {
        ends[PART_OF(keys[i])]++;
    }
    for (size_t part = 0, total = 0; part < parts; part++) {
        next[part] = total;
        ends[part] = total += ends[part];
    }
    for (size_t left = count; left;) {
        for (size_t part = 0; part < parts; part++) {
            const size_t first = next[part], end = ends[part];
            for (size_t i = first; i < end; i++) {
                const uint64_t key = keys[i];
                uint64_t *place = keys + next[PART_OF(key)]++;
                __builtin_prefetch((const void *)((uintptr_t)place + BB_LINE_BYTES), 1);
                keys[i] = *place;
                *place = key;
            }
            left -= end - first;
        }
    }
}

// NOLINTNEXTLINE(misc-no-recursion): each level takes several of at most 40 bits
static void sort_from(uint64_t *keys, size_t count, bb_key_order order, unsigned done) {
    if (done == order.bits || count < 2) {
        return;
    }
    const unsigned passes = (order.bits - done + MOST_BITS_A_PASS - 1) / MOST_BITS_A_PASS;
    const unsigned bits = (order.bits - done) / passes;
    size_t ends[1 << MOST_BITS_A_PASS];
    if (order.round == 0) { /* a copy without the loop of rounds */
        partition(keys, count, (bb_key_order){.salt = order.salt}, done, bits, ends);
    } else {
        partition(keys, count, order, done, bits, ends);
    }
    for (size_t part = 0, first = 0; part < (size_t)1 << bits; first = ends[part++]) {
        sort_from(keys + first, ends[part] - first, order, done + bits);
    }
}

void bb_key_set_sort(bb_key_set *set, bb_key_order order) {
    if (order.salt != set->order.salt || order.round != set->order.round ||
        order.bits > set->order.bits) {
        sort_from(set->keys, set->count, order, 0);
        set->order = order;
    }
}

/* An open-addressed table of the keys that are kept, as their positions plus one. A position before
 * the bucket's first is a free slot, so the table needs no clearing between buckets. */
typedef struct {
    size_t *slots;
    unsigned bits;
} seen_keys;

BB_INLINE size_t *slot_for(seen_keys seen, const uint64_t *keys, size_t first, uint64_t key) {
    size_t at = bb_stirred(key, 0) >> (64 - seen.bits);
    while (seen.slots[at] > first && keys[seen.slots[at] - 1] != key) {
        at = (at + 1) & (((size_t)1 << seen.bits) - 1);
    }
    return &seen.slots[at];
}

static void free_table(seen_keys seen) {
    if (seen.slots) {
        bb_free_bits((uint8_t *)seen.slots, sizeof(size_t) << seen.bits);
    }
}

static bool make_table(seen_keys *seen, unsigned bits, const uint64_t *keys, size_t first,
                       size_t kept) {
    free_table(*seen);
    *seen = (seen_keys){(void *)bb_allocate_bits(sizeof(size_t) << bits, false), bits};
    if (!seen->slots) {
        return false;
    }
    for (size_t i = first; i < kept; i++) {
        *slot_for(*seen, keys, first, keys[i]) = i + 1;
    }
    return true;
}

bool bb_key_set_drop_repeats(bb_key_set *set, uint64_t salt) {
    /* Few keys then meet another, each of which costs a mispredicted branch. */
    enum { SPARE_BITS = 4 };
    const bb_key_order order = {.salt = salt, .bits = bb_bucket_bits(set->count + set->count / 4)};
    bb_key_set_sort(set, order);
    uint64_t *keys = set->keys, bucket = 0;
    const uint64_t bucket_mask = ~(UINT64_MAX >> order.bits);
    const unsigned bits = 64 - (unsigned)__builtin_clzll(set->count >> order.bits | 1);
    const size_t count = set->count;
    seen_keys seen = {0};
    size_t kept = 0, first = 0, i = 0;
    bool has_table = make_table(&seen, bits + SPARE_BITS, keys, 0, 0);
    for (; has_table && i < count; i++) {
        const uint64_t key = keys[i], own_bucket = address_of(key, order) & bucket_mask;
        first = own_bucket == bucket ? first : kept;
        bucket = own_bucket;
        size_t *slot = slot_for(seen, keys, first, key);
        if (*slot <= first) {
            keys[kept] = key;
            *slot = ++kept;
            if ((kept - first) >> (seen.bits - 1)) { /* only keys that were chosen to collide */
                has_table = make_table(&seen, seen.bits + 1, keys, first, kept);
            }
        }
    }
    free_table(seen);
    if (i < count) {
        memmove(keys + kept, keys + i, 8 * (count - i));
    }
    set->count = kept + (count - i);
    return has_table;
}
