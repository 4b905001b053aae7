/* The cuckoo filter of Fan, Andersen, Kaminsky and Mitzenmacher, "Cuckoo Filter: Practically Better
 * Than Bloom" (2014). A key's fingerprint lies in one of two buckets of four slots, and each bucket
 * follows from the other and the fingerprint, so it can be moved, or deleted, without the key. */
#include "rival.h"

#include <math.h>
#include <string.h>

enum { SLOTS = 4, MOST_BUCKETS_SEARCHED = 8192 };

/* The paper reaches 95% before the first insert fails. */
constexpr double LOAD = 0.94;

typedef struct {
    bare_array array;
    uint64_t buckets, salt;
    bool hashed;
} cuckoo;

/* Small tables fill less evenly, so they get a few buckets more. */
static uint64_t buckets_for(uint64_t keys) {
    return (uint64_t)ceil((double)keys / ((double)SLOTS * LOAD) + sqrt((double)keys) / 2) + 4;
}

LOOP uint64_t slot_mask(unsigned bits) {
    return (UINT64_C(1) << bits) - 1;
}

/* The paper's xor needs a power of two of buckets. A subtraction also undoes itself, at any size.
 * With one multiply, the sums would be evenly spaced, and buckets would form closed rings. */
LOOP uint64_t other_bucket(const cuckoo *c, uint64_t bucket, uint64_t fingerprint) {
    uint64_t scattered = fingerprint * 0x9e3779b97f4a7c15;
    uint64_t sum = scale_to(scattered * (scattered >> 32), c->buckets);
    return sum - bucket + (c->buckets & -(uint64_t)(sum < bucket));
}

/* A fingerprint is never 0, which marks a free slot. */
LOOP places locate(const cuckoo *c, uint64_t word, unsigned bits) {
    uint64_t hash = c->hashed ? word : mix_integer(word + c->salt);
    uint64_t fingerprint = 1 + ((hash & UINT32_MAX) * slot_mask(bits) >> 32);
    uint64_t first = scale_to(hash, c->buckets);
    return (places){{(uint32_t)first, (uint32_t)other_bucket(c, first, fingerprint)},
                    (uint32_t)fingerprint};
}

LOOP uint8_t *address_of(const cuckoo *c, uint64_t bucket, unsigned bits) {
    return c->array.bits + bucket * (SLOTS * bits / 8);
}

/* The bucket's slots, first lowest. With 12 bits, part of the next bucket comes above them. */
LOOP uint64_t load(const cuckoo *c, uint64_t bucket, unsigned bits) {
    uint64_t slots = 0;
    memcpy(&slots, address_of(c, bucket, bits), bits == 8 ? 4 : 8);
    return slots;
}

LOOP void toggle(const cuckoo *c, uint64_t bucket, unsigned shift, uint64_t fingerprint,
                 unsigned bits) {
    uint64_t slots = load(c, bucket, bits) ^ fingerprint << shift;
    memcpy(address_of(c, bucket, bits), &slots, bits == 8 ? 4 : 8);
}

LOOP uint64_t in_every_slot(uint64_t value, unsigned bits) {
    return value * (1 | UINT64_C(1) << bits | UINT64_C(1) << 2 * bits | UINT64_C(1) << 3 * bits);
}

/* Not 0 if some slot is. The lowest bit that is set is then the top one of the first such slot. */
LOOP uint64_t zero_slots(uint64_t slots, unsigned bits) {
    return (slots - in_every_slot(1, bits)) & ~slots &
           in_every_slot(UINT64_C(1) << (bits - 1), bits);
}

LOOP bool has(const cuckoo *c, places key, unsigned bits) {
    uint64_t wanted = in_every_slot(key.fingerprint, bits);
    return zero_slots(load(c, key.at[0], bits) ^ wanted, bits) |
           zero_slots(load(c, key.at[1], bits) ^ wanted, bits);
}

LOOP void prefetch(const cuckoo *c, places key, unsigned bits) {
#pragma GCC unroll 2
    for (unsigned i = 0; i < 2; i++) {
        __builtin_prefetch(address_of(c, key.at[i], bits));
        if (bits == 12) { /* the load may reach into the next line */
            __builtin_prefetch(address_of(c, key.at[i], bits) + sizeof(uint64_t) - 1);
        }
    }
}

LOOP unsigned first_zero_shift(uint64_t zeros, unsigned bits) {
    return (unsigned)__builtin_ctzll(zeros) + 1 - bits;
}

/* Frees a slot in one of two full buckets, by the shortest chain of moves. Where the paper walks at
 * random, this searches breadth first: the misses overlap, and a failure moves nothing.
 *
 * Node n of the search has the children 2 + 4n to 5 + 4n: the other bucket of each of its slots. */
LOOP bool make_room(const cuckoo *c, uint64_t first, uint64_t second, unsigned bits) {
    uint32_t nodes[MOST_BUCKETS_SEARCHED];
    nodes[0] = (uint32_t)first;
    nodes[1] = (uint32_t)second;
    size_t node = 0, end = 2;
    for (; node < end; node++) {
        uint64_t slots = load(c, nodes[node], bits);
        if (zero_slots(slots, bits)) {
            break;
        }
        for (unsigned i = 0; i < SLOTS && end < MOST_BUCKETS_SEARCHED; i++, end++) {
            nodes[end] =
                (uint32_t)other_bucket(c, nodes[node], slots >> i * bits & slot_mask(bits));
            __builtin_prefetch(address_of(c, nodes[end], bits));
        }
    }
    if (node == end) {
        return false;
    }
    for (; node >= 2; node = (node - 2) / SLOTS) {
        uint64_t from = nodes[(node - 2) / SLOTS], to = nodes[node];
        unsigned shift = (unsigned)((node - 2) % SLOTS) * bits;
        uint64_t moved = load(c, from, bits) >> shift & slot_mask(bits);
        toggle(c, to, first_zero_shift(zero_slots(load(c, to, bits), bits), bits), moved, bits);
        toggle(c, from, shift, moved, bits);
    }
    return true;
}

/* Kept out of the loops, whose registers it would crowd. */
[[gnu::noinline]] static bool make_room_apart(cuckoo c, uint64_t first, uint64_t second,
                                              unsigned bits) {
    return bits == 8    ? make_room(&c, first, second, 8)
           : bits == 12 ? make_room(&c, first, second, 12)
                        : make_room(&c, first, second, 16);
}

/* Returns whether the key found no room. As in the paper, a key that comes again takes another
 * slot, so that each copy can be deleted; once there is none, being present is enough. */
LOOP bool lacks_room(const cuckoo *c, places key, unsigned bits) {
    uint64_t first = key.at[0], second = key.at[1], fingerprint = key.fingerprint;
    for (;;) {
        uint64_t free_first = zero_slots(load(c, first, bits), bits);
        uint64_t free_second = zero_slots(load(c, second, bits), bits);
        /* Slots fill from the lowest, so the larger mask is the emptier bucket. Choosing that one
         * puts off the day when both are full. */
        bool takes_second = free_second > free_first;
        uint64_t zeros = takes_second ? free_second : free_first;
        if (zeros) {
            toggle(c, takes_second ? second : first, first_zero_shift(zeros, bits), fingerprint,
                   bits);
            return false;
        }
        if (!make_room_apart(*c, first, second, bits)) {
            return !has(c, key, bits);
        }
    }
}

/* ---- As subjects ---- */

static const char *plan(bb_subject_spec *spec, unsigned bits) {
    uint64_t buckets = buckets_for(spec->capacity);
    double fingerprints_met = 2 * (double)spec->keys / (double)buckets;
    spec->k = 2;
    spec->size_bytes = buckets * SLOTS * bits / 8;
    spec->fpr = -expm1(fingerprints_met * log1p(-1 / (double)slot_mask(bits)));
    return spec->keys > spec->capacity ? "it cannot hold more than its capacity"
           : buckets > UINT32_MAX      ? "it takes up to 16 billion keys"
                                       : nullptr;
}

static void *create(const bb_subject_spec *spec) {
    cuckoo c = {.buckets = buckets_for(spec->capacity), mix_integer(spec->seed), spec->hashed};
    return bare_array_open(&c.array, spec, sizeof(uint64_t)) ? g_memdup2(&c, sizeof c) : nullptr;
}

/* Until there are misses to hide, a plain loop is faster than chunks. */
#define CUCKOO(bits)                                                             \
    RIVAL_LOOP(lookup##bits, cuckoo, bits, has, PREFETCH_FROM_BYTES)             \
    RIVAL_LOOP(insert_many##bits, cuckoo, bits, lacks_room, PREFETCH_FROM_BYTES) \
    static const char *plan##bits(bb_subject_spec *spec) {                       \
        return plan(spec, bits);                                                 \
    }                                                                            \
    static bool insert##bits(void *filter, uint64_t word) {                      \
        return !insert_many##bits##_one(filter, word);                           \
    }                                                                            \
    static bool may_contain##bits(const void *filter, uint64_t word) {           \
        return has(filter, locate(filter, word, bits), bits);                    \
    }

CUCKOO(8)
CUCKOO(12)
CUCKOO(16)

enum { FLAGS = BB_SUBJECT_MIXES | BB_SUBJECT_SIZES_ITSELF | BB_SUBJECT_DELETES };

#define DESCRIBE(bits)                 \
    {"cuckoo" #bits,                   \
     FLAGS,                            \
     plan##bits,                       \
     create,                           \
     BARE_ARRAY_UPKEEP,                \
     .insert = insert##bits,           \
     .may_contain = may_contain##bits, \
     .lookup_loop = lookup##bits,      \
     .insert_loop = insert_many##bits}

static const bb_subject subjects[] = {DESCRIBE(8), DESCRIBE(12), DESCRIBE(16)};
EXPORT_SUBJECTS(subjects);
