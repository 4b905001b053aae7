#ifndef BENCH_MIX_H
#define BENCH_MIX_H

#include <stdint.h>

/* SplitMix64's finaliser, a bijection: what a careful caller would put before a filter that wants
 * hashes. */
static inline uint64_t mix_integer(uint64_t key) {
    key = (key ^ key >> 30) * 0xbf58476d1ce4e5b9;
    key = (key ^ key >> 27) * 0x94d049bb133111eb;
    return key ^ key >> 31;
}

#endif
