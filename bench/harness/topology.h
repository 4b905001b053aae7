/* The CPUs that this process may use, and where its threads and memory go. */
#ifndef BENCH_TOPOLOGY_H
#define BENCH_TOPOLOGY_H

#include "base/support.h"

enum { CACHE_LEVELS = 3 };

typedef struct {
    struct hwloc_topology *hwloc;
    unsigned cpus, cores, packages, numa_nodes;
    double cpu_quota;                   /* CPUs' worth of time; infinite without a quota */
    unsigned usable_cpus;               /* how many threads the quota keeps running; at least 1 */
    uint64_t cache_bytes[CACHE_LEVELS]; /* as the first thread sees them; 0 if absent */
    unsigned cache_sharing[CACHE_LEVELS];
    const char *cpu_model;
    const char *numa_policy; /* what the process inherited, as from numactl; or "default" */
    bool can_bind;           /* false on a described machine, and where the system has no binding */
    unsigned *order[2];      /* compact, then spread: the CPU number of thread 0, 1, ... */
} topology;

bool topology_load(topology *t);

/* Drops the CPUs outside the set, and the sockets and nodes that then have none. */
struct hwloc_bitmap_s;
bool topology_restrict(topology *t, const struct hwloc_bitmap_s *allowed);

/* Fills in the rest from a loaded t->hwloc, which may describe another machine. */
void topology_describe(topology *t);

void topology_free(topology *t);

/* The data cache at level 1, 2 or 3. Where the system lists none, a typical size, with a note. */
uint64_t cache_size(const topology *t, int level);

/* The size beyond which no cache holds a filter. An unlisted L3 is not taken to be absent. */
uint64_t last_cache_bytes(const topology *t);

/* Binds the calling thread, and reads the binding back. Threads fill one socket at a time, or
 * with `spread`, take each in turn. */
bool topology_pin(const topology *t, bool spread, unsigned thread);
void topology_unpin(const topology *t);

/* "0,1,2": the CPUs of that many threads. Interned. */
const char *topology_cpu_list(const topology *t, bool spread, unsigned threads);

/* Whether the user set a memory policy, which is then never replaced. */
bool inherits_numa_policy(const topology *t);

/* Fails if interleaving would replace it. */
bool can_interleave(const topology *t);

/* Where the memory that the calling thread touches next will be. */
bool topology_place_memory(const topology *t, bool interleave);

#endif
