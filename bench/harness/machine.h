/* Facts about the running system. All of the command's Linux-only knowledge is here: it comes
 * from /proc and /sys, and where those are missing, a fact is unknown or POSIX supplies it. */
#ifndef BENCH_MACHINE_H
#define BENCH_MACHINE_H

#include "base/support.h"

typedef struct {
    const char *system;                /* "Linux x86_64" */
    const char *governor, *huge_pages; /* "unknown" if the system does not tell */
    const char *smt;                   /* "on", "off" or "unknown" */
    bool virtualised;
    double load;
} machine_facts;

machine_facts read_machine_facts(unsigned cpu);

typedef struct {
    uint64_t bytes;
    const char *name;
} memory_limit;

/* The tightest limit on what this process may allocate. `root` is "" outside tests. */
memory_limit available_memory(const char *root);

/* The share of the mapping around that address that is on huge pages, or NaN. */
double huge_page_share(const void *address);

/* How often other processes have taken a CPU from this one. */
long preemptions(void);

#endif
