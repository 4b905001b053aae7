/* The extensions that a compiler may use under some -march, and whether this CPU has them. */
#ifndef BENCH_CPU_FEATURES_H
#define BENCH_CPU_FEATURES_H

#include <stdint.h>

/* X(position, the compiler's macro, where the CPU reports it...) */
// clang-format off
#if defined(__x86_64__) /* CPUID's leaf, subleaf, register and bit */
#define CPU_FEATURES(X) \
    X(0, __SSE3__, 1, 0, ECX, 0)               X(1, __SSSE3__, 1, 0, ECX, 9) \
    X(2, __FMA__, 1, 0, ECX, 12)               X(3, __SSE4_1__, 1, 0, ECX, 19) \
    X(4, __SSE4_2__, 1, 0, ECX, 20)            X(5, __MOVBE__, 1, 0, ECX, 22) \
    X(6, __POPCNT__, 1, 0, ECX, 23)            X(7, __AVX__, 1, 0, ECX, 28) \
    X(8, __F16C__, 1, 0, ECX, 29)              X(9, __BMI__, 7, 0, EBX, 3) \
    X(10, __AVX2__, 7, 0, EBX, 5)              X(11, __BMI2__, 7, 0, EBX, 8) \
    X(12, __AVX512F__, 7, 0, EBX, 16)          X(13, __AVX512DQ__, 7, 0, EBX, 17) \
    X(14, __ADX__, 7, 0, EBX, 19)              X(15, __AVX512IFMA__, 7, 0, EBX, 21) \
    X(16, __AVX512ER__, 7, 0, EBX, 27)         X(17, __AVX512CD__, 7, 0, EBX, 28) \
    X(18, __AVX512BW__, 7, 0, EBX, 30)         X(19, __AVX512VL__, 7, 0, EBX, 31) \
    X(20, __AVX512VBMI__, 7, 0, ECX, 1)        X(21, __AVX512VBMI2__, 7, 0, ECX, 6) \
    X(22, __GFNI__, 7, 0, ECX, 8)              X(23, __AVX512VNNI__, 7, 0, ECX, 11) \
    X(24, __AVX512BITALG__, 7, 0, ECX, 12)     X(25, __AVX512VPOPCNTDQ__, 7, 0, ECX, 14) \
    X(26, __AVX512FP16__, 7, 0, EDX, 23)       X(27, __AVXVNNI__, 7, 1, EAX, 4) \
    X(28, __AVX512BF16__, 7, 1, EAX, 5)        X(29, __AVXIFMA__, 7, 1, EAX, 23) \
    X(30, __AVX10_1__, 7, 1, EDX, 19)          X(31, __APX_F__, 7, 1, EDX, 21) \
    X(32, __LZCNT__, 0x80000001, 0, ECX, 5)    X(33, __SSE4A__, 0x80000001, 0, ECX, 6) \
    X(34, __XOP__, 0x80000001, 0, ECX, 11)     X(35, __FMA4__, 0x80000001, 0, ECX, 16) \
    X(36, __TBM__, 0x80000001, 0, ECX, 21)
#elif defined(__aarch64__) && defined(__linux__) /* getauxval's entry and bit */
#define CPU_FEATURES(X) \
    X(0, __ARM_FEATURE_ATOMICS, AT_HWCAP, 8)   X(1, __ARM_FEATURE_QRDMX, AT_HWCAP, 12) \
    X(2, __ARM_FEATURE_SHA3, AT_HWCAP, 17)     X(3, __ARM_FEATURE_DOTPROD, AT_HWCAP, 20) \
    X(4, __ARM_FEATURE_SVE, AT_HWCAP, 22)      X(5, __ARM_FEATURE_SVE2, AT_HWCAP2, 1)
#else
#define CPU_FEATURES(X)
#endif
// clang-format on

/* A macro that is defined turns into "1" on the way here, and any other keeps its long name. */
#define IS_ONE(expanded) (sizeof(#expanded) == sizeof("1"))
#define BIT_IF_IN_USE(position, macro, ...) | (uint64_t)IS_ONE(macro) << (position)

/* What the flags of the file being compiled allow. */
#define FEATURES_IN_USE (0 CPU_FEATURES(BIT_IF_IN_USE))

uint64_t features_of_this_cpu(void);

#endif
