/* Tells whether a thread had its CPU to itself while it timed something. The verdict never looks
 * at the time that was measured, so it is the same whatever the subject. */
#ifndef BENCH_DISTURBANCE_H
#define BENCH_DISTURBANCE_H

#include "base/support.h"

/* From the mildest to the worst. */
typedef enum {
    UNDISTURBED,
    CORE_SHARED,   /* the core's other hardware thread was busy, perhaps with another guest */
    CPU_WITHHELD,  /* time passed that the system gave to nobody: the hypervisor, or interrupts */
    CPU_PREEMPTED, /* the scheduler ran something else, or nothing for want of quota */
    DISTURBANCES
} disturbance;

/* What happened during a slice. */
typedef struct {
    double timed_seconds;
    double lost_seconds; /* wall-clock time less the thread's CPU time */
    long preemptions, waits;
    double crowding; /* the gauge's reading over that of an unshared core */
} slice_facts;

disturbance judge_slice(slice_facts facts);

/* A busy sibling costs no CPU time, and a guest cannot see it. But it slows a loop that fills the
 * core's ports far more than one that waits on itself. The gauge reads the ratio of the two, which
 * the clock rate leaves alone, and remembers the readings to learn what an unshared core gives. */
enum { GAUGE_BINS = 256 };
typedef struct {
    uint64_t readings, counts[GAUGE_BINS];
} core_gauge;

/* The gauge of that CPU, which lasts as long as the process. Only for the main thread to call. */
core_gauge *gauge_of_cpu(unsigned cpu);

/* Adds a reading, and returns it over the level of an unshared core. */
double gauge_add(core_gauge *gauge, double reading);

typedef struct {
    core_gauge *gauge;
    double wall_seconds, cpu_seconds, crowding;
    long preemptions, waits;
} watch;

/* Both on the watched thread. With no gauge, a shared core goes unnoticed. */
watch watch_start(core_gauge *gauge);
disturbance watch_stop(const watch *started, double timed_seconds);

/* Whether the system counts a thread's CPU time finely enough to show a loss. */
bool can_see_lost_time(void);

#endif
