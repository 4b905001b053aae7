/* Chooses a backend at run time. This file is built for the baseline CPU. */
#include "backend.h"
#include "layout.h"

#include <stdlib.h>

static bool always(void) {
    return true;
}

#if defined(__x86_64__)

/* These tests must cover the flags in cmake/Backends.cmake. */
static bool has_avx2(void) {
    __builtin_cpu_init();
    return __builtin_cpu_supports("avx2") && __builtin_cpu_supports("bmi") &&
           __builtin_cpu_supports("bmi2") && __builtin_cpu_supports("popcnt");
}

static bool has_avx512(void) {
    return has_avx2() && __builtin_cpu_supports("avx512f") && __builtin_cpu_supports("avx512bw") &&
           __builtin_cpu_supports("avx512dq") && __builtin_cpu_supports("avx512vl") &&
           __builtin_cpu_supports("avx512vbmi") && __builtin_cpu_supports("avx512ifma") &&
           __builtin_cpu_supports("gfni");
}

#define BACKENDS(X) X(avx512, has_avx512) X(avx2, has_avx2) X(portable, always)
#elif defined(__aarch64__)
#define BACKENDS(X) X(neon, always) X(portable, always)
#else
#define BACKENDS(X) X(portable, always)
#endif

#define DECLARE_KERNELS(name, id, backend)                           \
    extern const bb_key_kernels bb_key_kernels_##name##_##backend[]; \
    extern const bb_batch_kernels bb_batch_kernels_##name##_##backend[];
#define KERNELS_ROW(name, id, backend) \
    [id] = {bb_key_kernels_##name##_##backend, bb_batch_kernels_##name##_##backend},
#define DECLARE_BACKEND(backend, test)          \
    BB_LAYOUTS(DECLARE_KERNELS, backend)        \
    extern const bb_bulk bb_bulk_##backend;     \
    extern const bb_arrays bb_arrays_##backend; \
    static const bb_layout_kernels backend##_kernels[] = {BB_LAYOUTS(KERNELS_ROW, backend)};
#define BACKEND_ROW(backend, test) \
    {#backend, test, &bb_bulk_##backend, &bb_arrays_##backend, backend##_kernels},

BACKENDS(DECLARE_BACKEND)
static const bb_backend backends[] = {BACKENDS(BACKEND_ROW)};

const char *bb_backend_name(unsigned index) {
    for (size_t i = 0; i < BB_COUNT(backends); i++) {
        if (backends[i].runs_here() && index-- == 0) {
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
        if ((!name || !*name || strcmp(name, backends[i].name) == 0) && backends[i].runs_here()) {
            return &backends[i];
        }
    }
    return NULL;
}
