/* Facts about the running system, from /proc and /sys. Where those are missing, a fact is unknown
 * or POSIX supplies it. A `root` is "" outside tests. */
#ifndef BENCH_MACHINE_H
#define BENCH_MACHINE_H

#include "base/support.h"

typedef struct {
    const char *system;                /* "Linux x86_64" */
    const char *governor, *huge_pages; /* "unknown" if the system does not tell */
    const char *smt;                   /* "on", "off" or "unknown" */
    uint64_t huge_page_bytes;
    bool virtualised;
    double load;
} machine_facts;

machine_facts read_machine_facts(unsigned cpu);

/* The size of a transparent huge page, or of an ordinary one on a system that has none. */
uint64_t huge_page_bytes(void);

/* The share of the mapping around that address that is on huge pages, or NaN. */
double huge_page_share(const void *address);

typedef struct {
    uint64_t bytes;
    const char *name;
} memory_limit;

/* What this process may still allocate under its tightest limit. */
memory_limit available_memory(const char *root);

/* How many CPUs' worth of time the cgroup allows; infinite without a quota. */
double cpu_quota(const char *root);

/* Counters that only grow, and tell who took a CPU away. */
typedef struct {
    double throttled_periods; /* in which the cgroup ran out of its quota */
    double stolen_seconds;    /* by the hypervisor, over all CPUs */
} cpu_losses;

cpu_losses read_cpu_losses(const char *root);

#endif
