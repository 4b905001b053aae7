/* The 3-wise binary fuse filter of Graf and Lemire, "Binary Fuse Filters: Fast and Smaller Than Xor
 * Filters" (2022). A key has a slot in each of three neighbouring segments, and the build fills the
 * slots so that those three xor to its fingerprint. */
#include "rival.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_ATTEMPTS = 100, ATTEMPTS_BEFORE_SORTING = 2, LONGEST_SEGMENT_LOG = 18 };
enum { FEW_SEGMENTS = 64 };
constexpr double MOST_KEYS_A_START = 0.9;
#define MOST_KEYS 3500000000 /* so that slots have 32-bit numbers */

typedef struct {
    uint64_t segment; /* slots in each; a power of two */
    uint64_t starts;  /* slots in all but the last two segments */
} shape;

typedef struct {
    bare_array array;
    shape shape;
    uint64_t salt; /* odd; a failed attempt takes another */
    unsigned bits;
    bool hashed;
    bb_subject_memory *memory;
} fuse;

static shape cut_into_segments(double slots, uint64_t segment) {
    return (shape){segment, (larger((uint64_t)ceil(slots / (double)segment), 3) - 2) * segment};
}

/* The paper's formulas. Just after they double the segments' length, the last two segments take so
 * many of the slots that the rest are too crowded to peel: 11,521 keys almost never build. Such
 * sizes keep the shorter segments, which costs no memory. */
static shape shape_for(uint64_t keys) {
    double n = (double)larger(keys, 2);
    uint64_t segment = UINT64_C(1)
                       << smaller((uint64_t)(log(n) / log(3.33) + 2.25), LONGEST_SEGMENT_LOG);
    double slots = n * fmax(1.125, 0.875 + 0.25 * log(1e6) / log(n));
    shape papers = cut_into_segments(slots, segment);
    bool crowded =
        papers.starts < FEW_SEGMENTS * segment && n > MOST_KEYS_A_START * (double)papers.starts;
    return crowded ? cut_into_segments(slots, segment / 2) : papers;
}

static uint64_t slots_of(shape s) {
    return s.starts + 2 * s.segment;
}

LOOP uint64_t hash_of(const fuse *f, uint64_t word) {
    return f->hashed ? word * f->salt : mix_integer(word + f->salt);
}

LOOP uint32_t slot_of(shape s, uint64_t hash, unsigned which) {
    uint64_t within = which == 0 ? 0 : which == 1 ? hash >> LONGEST_SEGMENT_LOG : hash;
    return (uint32_t)((scale_to(hash, s.starts) + which * s.segment) ^ (within & (s.segment - 1)));
}

LOOP places places_of(shape s, uint64_t hash) {
    return (places){{slot_of(s, hash, 0), slot_of(s, hash, 1), slot_of(s, hash, 2)},
                    (uint32_t)(hash ^ hash >> 32)};
}

LOOP places locate(const fuse *f, uint64_t word, unsigned) {
    return places_of(f->shape, hash_of(f, word));
}

/* The fingerprint xor the key's three slots: 0 in the low `bits` for a key that is present. */
LOOP uint32_t residue(const fuse *f, places key, unsigned bits) {
    const uint8_t *narrow = f->array.bits;
    const uint16_t *wide = (const void *)narrow;
    return key.fingerprint ^
           (uint32_t)(bits == 8 ? narrow[key.at[0]] ^ narrow[key.at[1]] ^ narrow[key.at[2]]
                                : wide[key.at[0]] ^ wide[key.at[1]] ^ wide[key.at[2]]);
}

LOOP bool has(const fuse *f, places key, unsigned bits) {
    return (residue(f, key, bits) & ((1U << bits) - 1)) == 0;
}

LOOP void prefetch(const fuse *f, places key, unsigned bits) {
#pragma GCC unroll 3
    for (unsigned which = 0; which < 3; which++) {
        __builtin_prefetch(f->array.bits + (size_t)key.at[which] * (bits / 8));
    }
}

/* ---- Building ---- */

typedef struct {
    uint64_t *sums;   /* for each slot, the xor of the hashes of the keys that have it */
    uint8_t *tallies; /* 4 times the number of those keys, plus the xor of their `which` */
    uint64_t *sorted; /* the hashes; later, in the same memory, the queue */
    uint32_t *queue;
    uint64_t *bins;
    unsigned bin_bits;
} scratch;

static unsigned bin_bits_for(shape s) {
    return (unsigned)g_bit_storage(s.starts / s.segment);
}

static uint64_t scratch_words(uint64_t keys, shape s) {
    uint64_t slots = slots_of(s);
    return slots + larger(keys, slots / 2 + 1) + (UINT64_C(1) << bin_bits_for(s)) + slots / 8 + 1;
}

static scratch lay_out(uint64_t *words, uint64_t keys, shape s) {
    uint64_t *sorted = words + slots_of(s), *bins = sorted + larger(keys, slots_of(s) / 2 + 1);
    return (scratch){words,  (uint8_t *)(bins + (UINT64_C(1) << bin_bits_for(s))),
                     sorted, (uint32_t *)sorted,
                     bins,   bin_bits_for(s)};
}

/* Orders the hashes roughly by segment, so that the rest of the build moves through the slots
 * instead of jumping about them. */
static void sort_by_segment(const fuse f, const uint64_t *words, size_t count, const scratch s) {
    size_t bins = (size_t)1 << s.bin_bits;
    memset(s.bins, 0, bins * sizeof *s.bins);
    for (size_t i = 0; i < count; i++) {
        s.bins[hash_of(&f, words[i]) >> (64 - s.bin_bits)]++;
    }
    for (uint64_t bin = 0, start = 0; bin < bins; bin++) {
        uint64_t length = s.bins[bin];
        s.bins[bin] = start;
        start += length;
    }
    for (size_t i = 0; i < count; i++) {
        uint64_t hash = hash_of(&f, words[i]);
        s.sorted[s.bins[hash >> (64 - s.bin_bits)]++] = hash;
    }
}

/* False if some slot has too many keys to count, as only repeated keys bring about. */
static bool tally(shape form, size_t count, const scratch s) {
    bool overflowed = false;
    for (size_t i = 0; i < count; i++) {
        uint64_t hash = s.sorted[i];
#pragma GCC unroll 3
        for (unsigned which = 0; which < 3; which++) {
            uint64_t slot = slot_of(form, hash, which);
            unsigned next = (s.tallies[slot] + 4U) ^ which;
            overflowed |= next > UINT8_MAX;
            s.tallies[slot] = (uint8_t)next;
            s.sums[slot] ^= hash;
        }
    }
    return !overflowed;
}

/* A slot with one key can serve that key whatever the others need, so the key is taken out, which
 * may leave its other slots with one. Lists those slots in order, and returns their number. */
static size_t peel(shape form, const scratch s) {
    size_t peeled = 0;
    for (uint64_t scanned = 0; scanned < slots_of(form); scanned++) {
        size_t next = peeled, end = peeled;
        s.queue[end] = (uint32_t)scanned;
        for (end += s.tallies[scanned] / 4 == 1; next < end; next++) {
            uint32_t own = s.queue[next];
            if (s.tallies[own] / 4 != 1) {
                continue; /* its key went by another slot */
            }
            uint64_t hash = s.sums[own];
            unsigned own_which = s.tallies[own] % 4;
            const places key = places_of(form, hash);
            s.tallies[own] = 0;
            s.queue[peeled++] = own;
            for (unsigned step = 1; step < 3; step++) {
                unsigned which = (own_which + step) % 3;
                uint32_t slot = key.at[which];
                s.sums[slot] ^= hash;
                s.tallies[slot] = (uint8_t)((s.tallies[slot] - 4U) ^ which);
                s.queue[end] = slot;
                end +=
                    (s.tallies[slot] / 4 == 1) & (slot < scanned); /* the scan finds later ones */
            }
        }
    }
    return peeled;
}

/* Last peeled, first served: no later key then changes a slot that an earlier one relies on. */
static void assign(const fuse f, size_t count, const scratch s) {
    for (size_t i = count; i-- > 0;) {
        uint32_t slot = s.queue[i];
        places key = places_of(f.shape, s.sums[slot]);
        if (f.bits == 8) {
            f.array.bits[slot] ^= (uint8_t)residue(&f, key, 8);
        } else {
            ((uint16_t *)(void *)f.array.bits)[slot] ^= (uint16_t)residue(&f, key, 16);
        }
    }
}

static bool attempt(fuse *f, const uint64_t *words, size_t count, scratch s) {
    sort_by_segment(*f, words, count, s);
    if (tally(f->shape, count, s) && peel(f->shape, s) == count) {
        assign(*f, count, s);
        return true;
    }
    memset(s.sums, 0, slots_of(f->shape) * sizeof *s.sums);
    memset(s.tallies, 0, slots_of(f->shape));
    f->salt = mix_integer(f->salt + 1) | 1;
    return false;
}

static int compare_words(const void *a, const void *b) {
    uint64_t x = *(const uint64_t *)a, y = *(const uint64_t *)b;
    return (x > y) - (x < y);
}

static size_t drop_repeats(uint64_t *words, size_t count) {
    qsort(words, count, sizeof *words, compare_words);
    size_t kept = 0;
    for (size_t i = 0; i < count; i++) {
        if (kept == 0 || words[i] != words[kept - 1]) {
            words[kept++] = words[i];
        }
    }
    return kept;
}

/* A key that comes twice can never be peeled. Sorting finds such keys but is slow, so it waits
 * until bad luck has become an unlikely cause. */
static bool build(void *filter, const uint64_t *words, size_t count) {
    fuse *f = filter;
    bb_subject_memory *memory = f->memory;
    uint64_t *room = memory->allocate(memory, 8 * scratch_words(count, f->shape)),
             *distinct = nullptr;
    const size_t given = count;
    bool built = false;
    for (unsigned i = 0; room && !built && i < MOST_ATTEMPTS; i++) {
        if (i == ATTEMPTS_BEFORE_SORTING && (distinct = memory->allocate(memory, 8 * count))) {
            words = memcpy(distinct, words, 8 * count);
            count = drop_repeats(distinct, count);
        }
        built = attempt(f, words, count, lay_out(room, given, f->shape));
    }
    memory->release(memory, distinct);
    memory->release(memory, room);
    return built;
}

/* ---- As subjects ---- */

static const char *plan(bb_subject_spec *spec, unsigned bits) {
    shape form = shape_for(spec->keys);
    spec->k = 3;
    spec->size_bytes = slots_of(form) * bits / 8;
    spec->scratch_bytes = 8 * scratch_words(spec->keys, form);
    spec->fpr = ldexp(1, -(int)bits);
    return spec->keys > MOST_KEYS ? "it takes up to 3.5 billion keys" : nullptr;
}

static void *create(const bb_subject_spec *spec, unsigned bits) {
    fuse f = {.shape = shape_for(spec->keys),
              mix_integer(spec->seed + 1) | 1,
              bits,
              spec->hashed,
              spec->memory};
    return bare_array_open(&f.array, spec, 0) ? g_memdup2(&f, sizeof f) : nullptr;
}

#define FUSE(bits)                                                     \
    RIVAL_LOOP(lookup##bits, fuse, bits, has, 0)                       \
    static const char *plan##bits(bb_subject_spec *spec) {             \
        return plan(spec, bits);                                       \
    }                                                                  \
    static void *create##bits(const bb_subject_spec *spec) {           \
        return create(spec, bits);                                     \
    }                                                                  \
    static bool may_contain##bits(const void *filter, uint64_t word) { \
        return has(filter, locate(filter, word, bits), bits);          \
    }

FUSE(8)
FUSE(16)

#define DESCRIBE(bits)                           \
    {"fuse" #bits,                               \
     BB_SUBJECT_MIXES | BB_SUBJECT_SIZES_ITSELF, \
     plan##bits,                                 \
     create##bits,                               \
     BARE_ARRAY_UPKEEP,                          \
     .build = build,                             \
     .may_contain = may_contain##bits,           \
     .lookup_loop = lookup##bits}

static const bb_subject subjects[] = {DESCRIBE(8), DESCRIBE(16)};
EXPORT_SUBJECTS(subjects);
