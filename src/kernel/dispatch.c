/* Chooses a backend at run time. This file is built for the baseline CPU. */
#include "backend.h"
#include "builder/solver.h"
#include "cpu.h"
#include "layout.h"

#include <stdlib.h>

/* Each with the size from which a filter is far, in KiB. The AVX-512 kernels are so short that the
 * core overlaps many probes by itself even just past L2. */
#if defined(__x86_64__)
#define BACKENDS(X) \
    X(avx512, BB_HAS_AVX512, 2048) X(avx2, BB_HAS_AVX2, 512) X(portable, BB_ANY_CPU, 512)
#elif defined(__aarch64__)
#define BACKENDS(X) X(neon, BB_ANY_CPU, 512) X(portable, BB_ANY_CPU, 512)
#else
#define BACKENDS(X) X(portable, BB_ANY_CPU, 512)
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
    {#backend,                    \
     __VA_ARGS__ << 10,           \
     &bb_bulk_##backend,          \
     &bb_arrays_##backend,        \
     &bb_solver_##backend,        \
     backend##_kernels},

BACKENDS(DECLARE_BACKEND)
static const bb_backend backends[] = {BACKENDS(BACKEND_ROW)};

const char *bb_backend_name(unsigned index) {
    for (size_t i = 0; i < BB_COUNT(backends); i++) {
        if ((bb_cpu_features() & backends[i].needs) && index-- == 0) {
            return backends[i].name;
        }
    }
    return nullptr;
}

const bb_backend *bb_find_backend(const char *name) {
    if (!name) {
        name = getenv("BLOCKBLOOM_BACKEND");
    }
    for (size_t i = 0; i < BB_COUNT(backends); i++) {
        if ((!name || !*name || strcmp(name, backends[i].name) == 0) &&
            (bb_cpu_features() & backends[i].needs)) {
            return &backends[i];
        }
    }
    return nullptr;
}
