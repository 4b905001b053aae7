/* What every part of the library assumes of the compiler and the machine. */
#ifndef BB_BASE_H
#define BB_BASE_H

/* In batch kernels, the hash takes as many keys at once as suits the backend. */
#if defined(BB_BATCH) && BB_BATCH > 1
#define BB_LANES uint64_t __attribute__((vector_size(8 * BB_BATCH)))
#define BB_PATTERNS_IN_MEMORY
#endif

#include "blockbloom.h"
#include "blockbloom/hash.h"

#include <string.h>

#if __BYTE_ORDER__ != __ORDER_LITTLE_ENDIAN__ || __SIZEOF_POINTER__ != 8
#error "blockbloom needs a 64-bit little-endian target"
#endif

#ifdef BB_DEBUG_BUILD
#define BB_UNROLL
#define BB_FLATTEN
#else
#ifdef __clang__ /* given a count, clang leaves some shorter loops as they are */
#define BB_UNROLL _Pragma("unroll")
#else
#define BB_UNROLL _Pragma("GCC unroll 16")
#endif
#define BB_FLATTEN [[gnu::flatten]]
#endif
#define BB_NO_UNROLL _Pragma("GCC unroll 1")
#define BB_JOIN_TOKENS(a, b) a##_##b
#define BB_JOIN(a, b) BB_JOIN_TOKENS(a, b)
#define BB_COUNT(array) (sizeof(array) / sizeof((array)[0]))

enum { BB_LINE_BYTES = 64 };

BB_INLINE size_t bb_bitmap_bytes(size_t bits) {
    return (bits + 7) / 8;
}

BB_INLINE uint64_t bb_min(uint64_t a, uint64_t b) {
    return a < b ? a : b;
}

BB_INLINE bool bb_all_zero(const uint64_t *words, size_t count) {
    uint64_t any = 0;
    for (size_t i = 0; i < count; i++) {
        any |= words[i];
    }
    return !any;
}

/* Views may sit at any address. */
BB_INLINE uint64_t bb_load_word(const uint8_t *from) {
    uint64_t word;
    memcpy(&word, from, sizeof word);
    return word;
}

BB_INLINE void bb_or_word(uint8_t *to, uint64_t mask) {
    uint64_t word = bb_load_word(to) | mask;
    memcpy(to, &word, sizeof word);
}

/* The bits carry no other data with them, so relaxed order is enough. */
BB_INLINE uint64_t bb_load_shared(const uint8_t *from) {
    return __atomic_load_n((const uint64_t *)(const void *)from, __ATOMIC_RELAXED);
}

/* Returns the bits that were missing. A locked write costs many loads, so it is skipped if it can
 * change nothing. */
BB_INLINE uint64_t bb_or_shared(void *to, uint64_t mask) {
    uint64_t missing = mask & ~bb_load_shared(to);
    if (missing) {
        __atomic_fetch_or((uint64_t *)to, mask, __ATOMIC_RELAXED);
    }
    return missing;
}

#endif
