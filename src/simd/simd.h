/* The primitives that layouts are written in. Addresses may have any alignment.
 *
 * A key's bits in a 64-byte line are described eight at a time, a byte of a word each:
 *   pattern       byte i is a bit number in the line's 64-bit word i
 *   bytes, bits   byte i of each is a byte number in the line, and a bit number in that byte
 * NO_BIT in a pattern's or bits' byte leaves that position out.
 * In a 32-byte half line, "products" are the top five bits of hash * salts[i], each a bit number
 * in 32-bit word i.
 *
 * Every backend defines line_has_bits, half_has_products and half_set_products; and through
 * blockbloom/sectors.h or by itself, bb_line_has_pattern and bb_line_set_pattern.
 * The rest, in defaults.h, are written in terms of those. A backend that has a faster way defines
 * the function and a macro of the same name. A group_ function does the work of GROUP keys, at
 * `offsets` from `base`, and gives key i's answer in bit i. */
#ifndef BB_SIMD_H
#define BB_SIMD_H

#include "base.h"

enum { GROUP = 8, NO_BIT = 0x80 };

/* Byte i is 1 << i. */
#define BIT_OF_EACH_BYTE UINT64_C(0x8040201008040201)

BB_INLINE uint8_t byte_of(const uint64_t *word, size_t i) {
    return ((const uint8_t *)word)[i];
}

#include BB_BACKEND_HEADER

#include "defaults.h"

#endif
