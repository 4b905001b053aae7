/* Chooses a backend at run time. This file is built for the baseline CPU. */
#include "backend.h"
#include "builder/solver.h"
#include "layout.h"

#include <stdatomic.h>
#include <stdlib.h>

enum { ANY_CPU = 1, HAS_AVX2 = 2, HAS_AVX512 = 4 };
enum { KIB = 1024 };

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
        return ANY_CPU;
    }
    __asm__ volatile("xgetbv" : "=a"(saved), "=d"(d) : "c"(0));
    if (!has_all(saved, SAVES_256_BITS) || !has_all(b, bit_AVX2 | bit_BMI | bit_BMI2)) {
        return ANY_CPU;
    }
    bool avx512 = has_all(saved, SAVES_512_BITS) && has_all(c, bit_AVX512VBMI | bit_GFNI) &&
                  has_all(b, bit_AVX512F | bit_AVX512BW | bit_AVX512DQ | bit_AVX512IFMA) &&
                  has_all(b, (unsigned)bit_AVX512VL);
    return ANY_CPU | HAS_AVX2 | (avx512 ? HAS_AVX512 : 0);
}

/* The AVX-512 kernels are so short that the core overlaps many probes even just past L2. */
#define BACKENDS(X) \
    X(avx512, HAS_AVX512, 2048 * KIB) X(avx2, HAS_AVX2, 512 * KIB) X(portable, ANY_CPU, 512 * KIB)
#else
static unsigned read_features(void) {
    return ANY_CPU;
}

#if defined(__aarch64__)
#define BACKENDS(X) X(neon, ANY_CPU, 512 * KIB) X(portable, ANY_CPU, 512 * KIB)
#else
#define BACKENDS(X) X(portable, ANY_CPU, 512 * KIB)
#endif
#endif

#define DECLARE_KERNELS(name, id, backend)                           \
    extern const bb_key_kernels bb_key_kernels_##name##_##backend[]; \
    extern const bb_batch_kernels bb_batch_kernels_##name##_##backend[];
#define KERNELS_ROW(name, id, backend) \
    [id] = {bb_key_kernels_##name##_##backend, bb_batch_kernels_##name##_##backend},
#define DECLARE_BACKEND(backend, ...)           \
    BB_LAYOUTS(DECLARE_KERNELS, backend)        \
    extern const bb_solver bb_solver_##backend; \
    extern const bb_bulk bb_bulk_##backend;     \
    extern const bb_arrays bb_arrays_##backend; \
    static const bb_layout_kernels backend##_kernels[] = {BB_LAYOUTS(KERNELS_ROW, backend)};
#define BACKEND_ROW(backend, ...) \
    {                             \
        #backend,                 \
        __VA_ARGS__,              \
        &bb_bulk_##backend,       \
        &bb_arrays_##backend,     \
        &bb_solver_##backend,     \
        backend##_kernels},

BACKENDS(DECLARE_BACKEND)
static const bb_backend backends[] = {BACKENDS(BACKEND_ROW)};

/* In a virtual machine, asking the CPU takes microseconds. */
static bool runs_here(const bb_backend *backend) {
    static atomic_uint known;
    unsigned features = atomic_load_explicit(&known, memory_order_relaxed);
    if (!features) {
        features = read_features();
        atomic_store_explicit(&known, features, memory_order_relaxed);
    }
    return features & backend->needs;
}

const char *bb_backend_name(unsigned index) {
    for (size_t i = 0; i < BB_COUNT(backends); i++) {
        if (runs_here(&backends[i]) && index-- == 0) {
            return backends[i].name;
        }
    }
    return NULL;
}

const bb_backend *bb_find_backend(const char *name) {
    if (!name) {
        name = getenv("BLOCKBLOOM_BACKEND");
    }
    for (size_t i = 0; i < BB_COUNT(backends); i++) {
        if ((!name || !*name || strcmp(name, backends[i].name) == 0) && runs_here(&backends[i])) {
            return &backends[i];
        }
    }
    return NULL;
}
