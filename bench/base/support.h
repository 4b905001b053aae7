/* Messages, time and small sums for the command. The library itself never prints or exits. */
#ifndef BENCH_SUPPORT_H
#define BENCH_SUPPORT_H

#include <glib.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __clang_analyzer__
/* The analyzer knows g_new but not g_autofree, so it would report each pair as a leak. */
void *unmodelled_memory(size_t count, size_t size) __attribute__((returns_nonnull));
void *unmodelled_memory_or_null(size_t count, size_t size);
#define g_malloc_n unmodelled_memory
#define g_malloc0_n unmodelled_memory
#define g_malloc(size) unmodelled_memory(1, size)
#define g_malloc0(size) unmodelled_memory(1, size)
#define g_try_malloc0_n unmodelled_memory_or_null
#define g_try_malloc0(size) unmodelled_memory_or_null(1, size)
#endif

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))
#define PRINTF_LIKE(at) __attribute__((format(printf, at, (at) + 1)))
#define KIB UINT64_C(1024)
#define MIB (KIB * KIB)

/* One line on standard error. `fail` returns false, for `return fail(...)`. */
void complain(const char *format, ...) PRINTF_LIKE(1);
#define fail(...) (complain(__VA_ARGS__), false)

/* Says each distinct text once. */
void note(const char *format, ...) PRINTF_LIKE(1);

/* Shows a line on a terminal until the next message or status replaces it. */
void show_status(const char *line);

const char *base_name(const char *path);

double now_seconds(void);

static inline uint64_t smaller(uint64_t a, uint64_t b) {
    return a < b ? a : b;
}

static inline uint64_t larger(uint64_t a, uint64_t b) {
    return a > b ? a : b;
}

static inline uint64_t clamp(uint64_t value, uint64_t low, uint64_t high) {
    return smaller(larger(value, low), high);
}

/* Maps a random word onto [0, range). */
static inline uint64_t scale_to(uint64_t random, uint64_t range) {
    __extension__ typedef unsigned __int128 wide;
    return (uint64_t)((wide)random * range >> 64);
}

#endif
