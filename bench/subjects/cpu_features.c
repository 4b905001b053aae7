#include "cpu_features.h"

#include <stdbool.h>

#if defined(__x86_64__)
#include <cpuid.h>
#include <string.h>

enum { EAX, EBX, ECX, EDX };

static bool reports(const char *macro, unsigned leaf, unsigned subleaf, int where, int bit) {
    /* Wide registers also need the system's support, which the builtin checks. */
    if ((strstr(macro, "AVX") && !__builtin_cpu_supports("avx")) ||
        (strstr(macro, "AVX512") && !__builtin_cpu_supports("avx512f"))) {
        return false;
    }
    unsigned r[4] = {0};
    return __get_cpuid_count(leaf, subleaf, &r[EAX], &r[EBX], &r[ECX], &r[EDX]) &&
           r[where] >> bit & 1;
}
#define BIT_IF_PRESENT(position, macro, ...) | (uint64_t)reports(#macro, __VA_ARGS__) << (position)

#elif defined(__aarch64__) && defined(__linux__)
#include <sys/auxv.h>
#define BIT_IF_PRESENT(position, macro, entry, bit) | (getauxval(entry) >> (bit)&1) << (position)
#endif

uint64_t features_of_this_cpu(void) {
    return 0 CPU_FEATURES(BIT_IF_PRESENT);
}
