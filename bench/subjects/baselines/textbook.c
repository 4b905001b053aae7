/* Two classic filters as introductory articles teach them, less their two bugs: here the empty
 * key is a key like any other, and the absolute value of INT32_MIN is 2^31. */
#include "textbook.h"
#include "subjects/bare_array.h"
#include "subjects/build.h"
#include "subjects/loops.h"

void textbook_poly6_hashes(bb_bytes key, uint64_t hashes[6]) {
    static const uint64_t multipliers[6] = {7, 11, 13, 31, 37, 61};
    for (size_t i = 0; i < 6; i++) {
        uint64_t hash = 0;
        for (size_t j = 0; j < key.len; j++) {
            hash = hash * multipliers[i] + ((const uint8_t *)key.data)[j];
        }
        hashes[i] = hash;
    }
}

/* The original's integers are signed, so its right shifts copy the sign. */
static uint32_t shift_down(uint32_t value, unsigned bits) {
    return value >> bits | (value >> 31 ? ~(UINT32_MAX >> bits) : 0);
}

static uint32_t magnitude(uint32_t value) {
    return value >> 31 ? 0 - value : value;
}

void textbook_bytes3_hashes(bb_bytes key, uint64_t hashes[3]) {
    uint32_t times33 = 0, fnv = 2166136261U, jenkins = 0;
    for (size_t i = 0; i < key.len; i++) {
        uint8_t byte = ((const uint8_t *)key.data)[i];
        times33 = 33 * times33 + byte;
        fnv = (fnv ^ byte) * 16777619;
        jenkins += byte;
        jenkins += jenkins << 10;
        jenkins ^= shift_down(jenkins, 6);
    }
    fnv += fnv << 13;
    fnv ^= shift_down(fnv, 7);
    fnv += fnv << 3;
    fnv ^= shift_down(fnv, 17);
    fnv += fnv << 5;
    jenkins += jenkins << 3;
    jenkins ^= shift_down(jenkins, 11);
    jenkins += jenkins << 15;
    hashes[0] = magnitude(times33);
    hashes[1] = magnitude(fnv);
    hashes[2] = magnitude(jenkins);
}

/* Their model is what the same slots and k would give with ideal hashes. */
static const char *plan_slots(bb_subject_spec *spec, unsigned k, uint64_t slots) {
    spec->k = k;
    spec->fpr = bb_predict_fpr(BB_LAYOUT_CLASSIC, k, slots / 64 * 8, spec->keys);
    return nullptr;
}

static const char *plan_poly6(bb_subject_spec *spec) {
    return spec->size_bytes & (spec->size_bytes - 1) ? "its size must be a power of two"
                                                     : plan_slots(spec, 6, 8 * spec->size_bytes);
}

static const char *plan_bytes3(bb_subject_spec *spec) {
    return spec->size_bytes > INT32_MAX ? "its size must be under 2 GiB"
                                        : plan_slots(spec, 3, spec->size_bytes);
}

/* Returns what the loops count: a key that is present, or one that found no room. */
LOOP bool visit(const bare_array *array, bb_bytes key, bool poly6, bool insert) {
    uint64_t hashes[6];
    (poly6 ? textbook_poly6_hashes : textbook_bytes3_hashes)(key, hashes);
    for (size_t i = 0; i < (poly6 ? 6U : 3U); i++) {
        uint8_t *slot = array->bits + (poly6 ? hashes[i] / 8 & (array->size - 1)
                                             : (uint32_t)hashes[i] % (uint32_t)array->size);
        uint8_t mask = (uint8_t)(poly6 ? 1U << hashes[i] % 8 : 1);
        if (insert) {
            *slot |= mask;
        } else if (!(*slot & mask)) {
            return false;
        }
    }
    return !insert;
}

#define ACTION(name, poly6, insert)                    \
    LOOP bool name##_one(void *filter, bb_bytes key) { \
        return visit(filter, key, poly6, insert);      \
    }                                                  \
    BYTES_LOOP(name, name##_one)

ACTION(poly6_lookup, true, false)
ACTION(poly6_insert, true, true)
ACTION(bytes3_lookup, false, false)
ACTION(bytes3_insert, false, true)

enum { FLAGS = BB_SUBJECT_MIXES | BB_SUBJECT_STRINGS };

static const bb_subject subjects[] = {{"textbook-poly6", FLAGS, plan_poly6, BARE_ARRAY_LIFE,
                                       .lookup_loop = poly6_lookup, .insert_loop = poly6_insert},
                                      {"textbook-bytes3", FLAGS, plan_bytes3, BARE_ARRAY_LIFE,
                                       .lookup_loop = bytes3_lookup, .insert_loop = bytes3_insert}};
EXPORT_SUBJECTS(subjects);
