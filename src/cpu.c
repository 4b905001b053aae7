#include "cpu.h"

#include <stdatomic.h>

#if defined(__x86_64__)
#include <cpuid.h>

static bool has_all(unsigned bits, unsigned wanted) {
    return (bits & wanted) == wanted;
}

/* These tests must cover the flags in cmake/Backends.cmake. They ask the CPU itself, because gcc's
 * __builtin_cpu_supports says no on every vendor that it does not know, such as Hygon. */
static unsigned read_features(void) {
    enum { SAVES_256_BITS = 0x06, SAVES_512_BITS = 0xe6 };
    unsigned a, b, c, d, saved;
    if (!__get_cpuid(1, &a, &b, &c, &d) ||
        !has_all(c, bit_OSXSAVE | bit_AVX | bit_POPCNT | bit_CMPXCHG16B) ||
        !__get_cpuid_count(7, 0, &a, &b, &c, &d)) {
        return BB_ANY_CPU;
    }
    __asm__ volatile("xgetbv" : "=a"(saved), "=d"(d) : "c"(0));
    if (!has_all(saved, SAVES_256_BITS) || !has_all(b, bit_AVX2 | bit_BMI | bit_BMI2)) {
        return BB_ANY_CPU;
    }
    bool avx512 = has_all(saved, SAVES_512_BITS) && has_all(c, bit_AVX512VBMI | bit_GFNI) &&
                  has_all(b, bit_AVX512F | bit_AVX512BW | bit_AVX512DQ | bit_AVX512IFMA) &&
                  has_all(b, (unsigned)bit_AVX512VL);
    return BB_ANY_CPU | BB_HAS_AVX2 | (avx512 ? BB_HAS_AVX512 : 0);
}
#else
static unsigned read_features(void) {
    return BB_ANY_CPU;
}
#endif

/* In a virtual machine, asking the CPU takes microseconds. */
unsigned bb_cpu_features(void) {
    static atomic_uint known;
    unsigned features = atomic_load_explicit(&known, memory_order_relaxed);
    if (!features) {
        features = read_features();
        atomic_store_explicit(&known, features, memory_order_relaxed);
    }
    return features;
}
