/* The CPUs that this process may use, and where its threads and memory go. */
#ifndef BENCH_TOPOLOGY_H
#define BENCH_TOPOLOGY_H

#include "records/record.h"

enum { CACHE_LEVELS = 3 };

typedef struct {
    struct hwloc_topology *hwloc;
    unsigned cpus, cores, packages, numa_nodes;
    uint64_t cache_bytes[CACHE_LEVELS]; /* as the first thread sees them; 0 if absent */
    unsigned cache_sharing[CACHE_LEVELS];
    const char *cpu_model;
    bool can_bind;      /* false on a described machine, and where the system has no binding */
    unsigned *order[2]; /* for each placement, the CPU number of thread 0, 1, ... */
} topology;

bool topology_load(topology *t);

/* Fills in the rest from a loaded t->hwloc, which may describe another machine. */
void topology_describe(topology *t);

void topology_free(topology *t);

/* The largest cache, or a typical size where the system names none. */
uint64_t last_cache_bytes(const topology *t);

/* Binds the calling thread, and reads the binding back. */
bool topology_pin(const topology *t, int placement, unsigned thread);
void topology_unpin(const topology *t);

/* "0,1,2": the CPUs of that many threads. */
const char *topology_cpu_list(const topology *t, int placement, unsigned threads);

/* Where the memory that the calling thread touches next will be. */
bool topology_place_memory(const topology *t, int numa);

#endif
