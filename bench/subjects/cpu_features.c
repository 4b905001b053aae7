#include "cpu_features.h"

#if defined(__x86_64__)
#include <cpuid.h>
#include <string.h>

enum { EAX, EBX, ECX, EDX };

static bool has_bit(unsigned leaf, unsigned subleaf, int where, int bit) {
    unsigned r[4] = {0};
    return __get_cpuid_count(leaf, subleaf, &r[EAX], &r[EBX], &r[ECX], &r[EDX]) &&
           r[where] >> bit & 1;
}

/* Wide registers need the system to save them. __builtin_cpu_supports would check that, but gcc
 * 12's denies every feature of a vendor that it does not know, such as Hygon. */
static bool system_saves(unsigned states) {
    unsigned saved = 0;
    if (has_bit(1, 0, ECX, 27)) { /* OSXSAVE: xgetbv may be used */
        __asm__ volatile("xgetbv" : "=a"(saved) : "c"(0) : "edx");
    }
    return (saved & states) == states;
}

static bool reports(const char *macro, unsigned leaf, unsigned subleaf, int where, int bit) {
    const unsigned ymm_states = 0x06, zmm_states = 0xe6;
    unsigned states = strstr(macro, "AVX512") || strstr(macro, "AVX10") ? zmm_states
                      : strstr(macro, "AVX")                            ? ymm_states
                                                                        : 0;
    return system_saves(states) && has_bit(leaf, subleaf, where, bit);
}
#define BIT_IF_PRESENT(position, macro, ...) | (uint64_t)reports(#macro, __VA_ARGS__) << (position)

#elif defined(__aarch64__) && defined(__linux__)
#include <sys/auxv.h>
#define BIT_IF_PRESENT(position, macro, entry, bit) | (getauxval(entry) >> (bit) & 1) << (position)
#endif

uint64_t features_of_this_cpu(void) {
    return 0 CPU_FEATURES(BIT_IF_PRESENT);
}
