/* Families of integer keys that programs really use, or that break weak hashes. */
#ifndef TEST_KEY_SHAPES_H
#define TEST_KEY_SHAPES_H

#include "random.h"

#include <string.h>

enum { SHIFTS = 42, STRIDES = 32, PAIRS = 12, SCATTERS = 12, DOUBLES = 6, OTHERS = 10 };
enum { KEY_SHAPES = SHIFTS + STRIDES + PAIRS + SCATTERS + DOUBLES + OTHERS };

static inline uint64_t into_bits(uint64_t value, uint64_t places) {
    uint64_t result = 0;
    for (; value; value >>= 1, places &= places - 1) {
        result |= places & -places & -(value & 1);
    }
    return result;
}

static inline uint64_t in_decimal_digits(uint64_t value, unsigned digit_bits) {
    uint64_t result = 0;
    for (unsigned shift = 0; value; value /= 10, shift += digit_bits) {
        result |= value % 10 << shift;
    }
    return result;
}

static inline uint64_t other_key(unsigned which, uint64_t i) {
    const uint64_t keys[OTHERS] = {__builtin_bswap64(i),
                                   UINT64_C(1700000000000000000) + i * 1000000, /* a clock in ns */
                                   UINT64_C(1700000000) + 60 * i,
                                   (UINT64_C(1700000000000) + i / 4) << 22 | i % 4, /* Snowflake */
                                   UINT64_C(0x7f3a5c000000) + 48 * i,               /* pointers */
                                   i << 32 | (uint32_t)~i,
                                   i * i,
                                   i ^ i >> 1,
                                   which == 8 ? in_decimal_digits(i, 4) : 0,
                                   which == 9 ? in_decimal_digits(i, 8) | 0x3030303030303030 : 0};
    return keys[which];
}

/* Every shape gives distinct keys for i below 2^22. */
static inline uint64_t shaped_key(unsigned shape, uint64_t i) {
    static const int64_t strides[STRIDES] = {3,
                                             5,
                                             7,
                                             10,
                                             12,
                                             24,
                                             60,
                                             100,
                                             1000,
                                             1001,
                                             3600,
                                             4097,
                                             10000,
                                             65535,
                                             65537,
                                             86400,
                                             100000,
                                             1000000,
                                             1000003,
                                             86400000,
                                             1000000000,
                                             2654435761,
                                             60000000000,
                                             0xffffffff,
                                             0x100000001,
                                             0x101010101,
                                             0x5555555555,
                                             0x1000100010001,
                                             -1,
                                             -1000,
                                             -65536,
                                             -0x61c8864680b583eb};
    static const double steps[DOUBLES] = {1, 0.1, 0.01, 0.5, 1e6, -0.25};
    if (shape < SHIFTS) {
        return i << shape;
    }
    if ((shape -= SHIFTS) < STRIDES) {
        return i * (uint64_t)strides[shape];
    }
    if ((shape -= STRIDES) < PAIRS) {
        return i >> (shape + 1) << 32 | i % (UINT64_C(2) << shape);
    }
    if ((shape -= PAIRS) < SCATTERS) { /* one bit of every two, so there are enough */
        uint64_t state = shape, even = next_random(&state) & 0x5555555555555555;
        return into_bits(i, even | (even ^ 0x5555555555555555) << 1);
    }
    if ((shape -= SCATTERS) < DOUBLES) {
        double value = (double)i * steps[shape];
        memcpy(&i, &value, sizeof i);
        return i;
    }
    return other_key(shape - DOUBLES, i);
}

#endif
