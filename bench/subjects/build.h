/* A file of subjects may be compiled several times: for each instruction set, and by each compiler.
 * Each such build describes itself in constant data, which any CPU can read. C and C++. */
#ifndef BENCH_BUILD_H
#define BENCH_BUILD_H

#include "cpu_features.h"

#include <blockbloom_subject.h>

typedef struct {
    const char *backend, *compiler;
    uint64_t needs; /* of the CPU */
    bb_plugin contents;
} subject_build;

/* cmake/Peers.cmake defines BUILD_NAME, and for code that has no choice, BUILD_BACKEND. */
#if defined(BUILD_BACKEND)
#elif defined(__AVX512F__)
#define BUILD_BACKEND "avx512"
#elif defined(__AVX2__)
#define BUILD_BACKEND "avx2"
#elif defined(__aarch64__)
#define BUILD_BACKEND "neon"
#else
#define BUILD_BACKEND "portable"
#endif

#ifdef __clang__
#define BUILD_COMPILER "clang"
#else
#define BUILD_COMPILER "gcc"
#endif

#ifdef BUILD_NAME
extern const subject_build BUILD_NAME;
#endif

/* Ends a file of subjects. */
#define EXPORT_SUBJECTS(list)          \
    const subject_build BUILD_NAME = { \
        BUILD_BACKEND,                 \
        BUILD_COMPILER,                \
        FEATURES_IN_USE,               \
        {BB_SUBJECT_VERSION, sizeof(list) / sizeof(bb_subject), list}}

#endif
