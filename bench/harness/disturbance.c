#define _GNU_SOURCE /* NOLINT: the C library's name, for RUSAGE_THREAD */
#include "disturbance.h"

#include <math.h>
#include <sys/resource.h>
#include <time.h>

constexpr double MOST_LOST_SHARE = 0.05;
constexpr double CLOCK_SLACK_SECONDS = 2e-6;
constexpr double MOST_CROWDING = 1.15;

/* The lowest readings are those of an unshared core, bar the few in which an interrupt struck the
 * slow loop. */
constexpr double UNSHARED_QUANTILE = 0.02;
constexpr double BINS_PER_DOUBLING = 32.0;

#ifndef RUSAGE_THREAD
#define RUSAGE_THREAD RUSAGE_SELF
#endif

disturbance judge_slice(slice_facts facts) {
    bool lost = facts.lost_seconds > MOST_LOST_SHARE * facts.timed_seconds + CLOCK_SLACK_SECONDS;
    if (lost && facts.preemptions > 0) {
        return CPU_PREEMPTED;
    }
    /* A subject that chooses to wait, as for a lock, pays for it. */
    if (lost && facts.waits == 0) {
        return CPU_WITHHELD;
    }
    return facts.crowding > MOST_CROWDING ? CORE_SHARED : UNDISTURBED;
}

core_gauge *gauge_of_cpu(unsigned cpu) {
    static GPtrArray *gauges;
    gauges = gauges ? gauges : g_ptr_array_new();
    while (gauges->len <= cpu) {
        g_ptr_array_add(gauges, g_new0(core_gauge, 1));
    }
    return g_ptr_array_index(gauges, cpu);
}

double gauge_add(core_gauge *gauge, double reading) {
    double bin =
        fmin(fmax(0, BINS_PER_DOUBLING * log2(reading) + (double)GAUGE_BINS / 2.0), GAUGE_BINS - 1);
    gauge->counts[(size_t)bin]++;
    gauge->readings++;
    uint64_t strays = (uint64_t)(UNSHARED_QUANTILE * (double)gauge->readings) + 2;
    size_t level = 0;
    for (uint64_t below = 0; level < GAUGE_BINS; level++) {
        below += gauge->counts[level];
        if (below > strays) {
            break;
        }
    }
    return exp2((bin - (double)level - 0.5) / BINS_PER_DOUBLING);
}

/* Makes the compiler compute the value in a register, and forget what it is. */
#define KEEP(value) __asm__ volatile("" : "+r"(value))

/* Each loop takes about a microsecond. */
[[gnu::noinline]] static double read_gauge(void) {
    uint64_t a = 3, b = 5, c = 7, d = 9, e = 11, f = 13, g = 15, h = 17, step = 19;
    KEEP(step);
    double start = now_seconds();
#pragma GCC unroll 4
    for (int i = 0; i < 1400; i++) {
        a *= a;
        KEEP(a);
    }
    double middle = now_seconds();
#pragma GCC unroll 4
    for (int i = 0; i < 2800; i++) {
        a += step, b ^= step, c += step, d ^= step, e += step, f ^= step, g += step, h ^= step;
        __asm__ volatile(""
                         : "+r"(a), "+r"(b), "+r"(c), "+r"(d), "+r"(e), "+r"(f), "+r"(g), "+r"(h));
    }
    return (now_seconds() - middle) / (middle - start);
}

static double crowding_now(core_gauge *gauge) {
#ifndef __OPTIMIZE__
    gauge = nullptr; /* the loops would run through memory, and gauge nothing */
#endif
    return gauge ? gauge_add(gauge, read_gauge()) : 1;
}

static double thread_seconds(void) {
    struct timespec used = {0};
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &used);
    return (double)used.tv_sec + 1e-9 * (double)used.tv_nsec;
}

/* Some sandboxes count in ticks of 10 ms, by which every slice would seem lost. */
static bool cpu_clock_is_fine = true;

bool can_see_lost_time(void) {
    unsigned advances = 0;
    for (int i = 0; i < 8; i++) {
        double before = thread_seconds(), until = now_seconds() + 10e-6;
        while (now_seconds() < until) {
        }
        advances += thread_seconds() > before;
    }
    cpu_clock_is_fine = advances > 4;
    return cpu_clock_is_fine;
}

/* The CPU clock is read outside the wall clock, so that reading it never counts as a loss. */
watch watch_start(core_gauge *gauge) {
    watch w = {.gauge = gauge, .crowding = crowding_now(gauge)};
    struct rusage usage = {0};
    getrusage(RUSAGE_THREAD, &usage);
    w.preemptions = usage.ru_nivcsw;
    w.waits = usage.ru_nvcsw;
    w.cpu_seconds = thread_seconds();
    w.wall_seconds = now_seconds();
    return w;
}

disturbance watch_stop(const watch *started, double timed_seconds) {
    double wall = now_seconds() - started->wall_seconds;
    double cpu = thread_seconds() - started->cpu_seconds;
    struct rusage usage = {0};
    getrusage(RUSAGE_THREAD, &usage);
    return judge_slice(
        (slice_facts){.timed_seconds = timed_seconds,
                      .lost_seconds = cpu_clock_is_fine ? wall - cpu : 0,
                      .preemptions = usage.ru_nivcsw - started->preemptions,
                      .waits = usage.ru_nvcsw - started->waits,
                      .crowding = fmax(started->crowding, crowding_now(started->gauge))});
}
