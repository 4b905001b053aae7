#include "topology.h"
#include "base/units.h"
#include "machine.h"

#include <errno.h>
#include <hwloc.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

static const char default_policy[] = "default";

typedef struct {
    int rank[4]; /* compared in order */
    unsigned cpu;
} ranked_cpu;

static int by_rank(const void *a, const void *b) {
    const ranked_cpu *x = a, *y = b;
    for (size_t i = 0; i < COUNT_OF(x->rank); i++) {
        if (x->rank[i] != y->rank[i]) {
            return x->rank[i] < y->rank[i] ? -1 : 1;
        }
    }
    return 0;
}

/* The CPU's position within the enclosing object of that type, if there is one. */
static int position_in(hwloc_topology_t hwloc, hwloc_obj_type_t type, hwloc_obj_t cpu) {
    hwloc_obj_t outer = hwloc_get_ancestor_obj_by_type(hwloc, type, cpu);
    return outer ? hwloc_get_obj_index_inside_cpuset(hwloc, outer->cpuset, cpu) : 0;
}

/* Every core before any sibling, the fastest kind first; then one package at a time, or to
 * spread, each package in turn. */
static unsigned *order_cpus(const topology *t, bool spread) {
    g_autofree ranked_cpu *ranked = g_new(ranked_cpu, t->cpus);
    for (unsigned i = 0; i < t->cpus; i++) {
        hwloc_obj_t cpu = hwloc_get_obj_by_type(t->hwloc, HWLOC_OBJ_PU, i);
        int kind = hwloc_cpukinds_get_by_cpuset(t->hwloc, cpu->cpuset, 0);
        int turn = spread ? position_in(t->hwloc, HWLOC_OBJ_PACKAGE, cpu) : 0;
        ranked[i] = (ranked_cpu){{position_in(t->hwloc, HWLOC_OBJ_CORE, cpu), -kind, turn, (int)i},
                                 cpu->os_index};
    }
    qsort(ranked, t->cpus, sizeof *ranked, by_rank);
    unsigned *order = g_new(unsigned, t->cpus);
    for (unsigned i = 0; i < t->cpus; i++) {
        order[i] = ranked[i].cpu;
    }
    return order;
}

static unsigned count_of(const topology *t, hwloc_obj_type_t type, unsigned otherwise) {
    int count = hwloc_get_nbobjs_by_type(t->hwloc, type);
    return count > 0 ? (unsigned)count : otherwise;
}

void topology_describe(topology *t) {
    t->cpus = count_of(t, HWLOC_OBJ_PU, 1);
    t->cores = count_of(t, HWLOC_OBJ_CORE, t->cpus);
    t->packages = count_of(t, HWLOC_OBJ_PACKAGE, 1);
    t->numa_nodes = count_of(t, HWLOC_OBJ_NUMANODE, 1);
    t->can_bind = hwloc_topology_is_thissystem(t->hwloc) &&
                  hwloc_topology_get_support(t->hwloc)->cpubind->set_thisthread_cpubind;
    t->cpu_quota = hwloc_topology_is_thissystem(t->hwloc) ? cpu_quota("") : INFINITY;
    t->usable_cpus = (unsigned)fmax(1, fmin(t->cpus, t->cpu_quota));
    t->numa_policy = t->numa_policy ? t->numa_policy : default_policy;
    t->order[0] = order_cpus(t, false);
    t->order[1] = order_cpus(t, true);
    t->cpu_model = "unknown CPU";
    for (hwloc_obj_t object = hwloc_get_pu_obj_by_os_index(t->hwloc, t->order[0][0]); object;
         object = object->parent) {
        const char *model = hwloc_obj_get_info_by_name(object, "CPUModel");
        const char *family = hwloc_obj_get_info_by_name(object, "CPUFamilyNumber");
        const char *number = hwloc_obj_get_info_by_name(object, "CPUModelNumber");
        if (model) { /* virtual machines often hide the generation in the name */
            g_autofree char *full = family && number ? g_strdup_printf("%s (family %s, model %s)",
                                                                       model, family, number)
                                                     : nullptr;
            t->cpu_model = g_intern_string(full ? full : model);
        }
        if (hwloc_obj_type_is_dcache(object->type) && object->attr->cache.depth <= CACHE_LEVELS) {
            t->cache_bytes[object->attr->cache.depth - 1] = object->attr->cache.size;
            t->cache_sharing[object->attr->cache.depth - 1] =
                (unsigned)hwloc_bitmap_weight(object->cpuset);
        }
    }
}

static const char *read_numa_policy(hwloc_topology_t hwloc) {
    hwloc_bitmap_t nodes = hwloc_bitmap_alloc();
    hwloc_membind_policy_t policy;
    const char *name = default_policy;
    if (hwloc_get_membind(hwloc, nodes, &policy, HWLOC_MEMBIND_BYNODESET | HWLOC_MEMBIND_THREAD) ==
            0 &&
        (policy == HWLOC_MEMBIND_BIND || policy == HWLOC_MEMBIND_INTERLEAVE)) {
        char list[256];
        hwloc_bitmap_list_snprintf(list, sizeof list, nodes);
        g_autofree char *words =
            g_strconcat(policy == HWLOC_MEMBIND_BIND ? "bind " : "interleave ", list, nullptr);
        name = g_intern_string(words);
    }
    hwloc_bitmap_free(nodes);
    return name;
}

bool topology_restrict(topology *t, hwloc_const_bitmap_t allowed) {
    return hwloc_topology_restrict(t->hwloc, allowed, HWLOC_RESTRICT_FLAG_REMOVE_CPULESS) == 0 ||
           fail("hwloc cannot keep to this process's allowed CPUs: %s", strerror(errno));
}

bool topology_load(topology *t) {
    *t = (topology){0};
    if (hwloc_topology_init(&t->hwloc) != 0 || hwloc_topology_load(t->hwloc) != 0) {
        return fail("hwloc cannot read this machine's topology: %s", strerror(errno));
    }
    bool ok = true;
    if (hwloc_topology_is_thissystem(t->hwloc)) {
        t->numa_policy = read_numa_policy(t->hwloc);
        /* hwloc's own allowed set ignores taskset. */
        hwloc_bitmap_t allowed = hwloc_bitmap_alloc();
        ok = hwloc_get_cpubind(t->hwloc, allowed, HWLOC_CPUBIND_PROCESS) != 0 ||
             topology_restrict(t, allowed);
        hwloc_bitmap_free(allowed);
    }
    if (ok) {
        topology_describe(t);
    }
    return ok;
}

void topology_free(topology *t) {
    if (t->hwloc) {
        hwloc_topology_destroy(t->hwloc);
    }
    g_free(t->order[0]);
    g_free(t->order[1]);
    *t = (topology){0};
}

uint64_t cache_size(const topology *t, int level) {
    static const uint64_t typical[CACHE_LEVELS] = {32 * KIB, MIB, 32 * MIB};
    if (t->cache_bytes[level - 1]) {
        return t->cache_bytes[level - 1];
    }
    note("the system lists no L%d cache, so sizes and warm-ups assume one of %s", level,
         as_bytes((double)typical[level - 1]).text);
    return typical[level - 1];
}

uint64_t last_cache_bytes(const topology *t) {
    return larger(t->cache_bytes[1], cache_size(t, CACHE_LEVELS));
}

bool topology_pin(const topology *t, bool spread, unsigned thread) {
    if (!t->can_bind) {
        return false;
    }
    hwloc_const_cpuset_t wanted =
        hwloc_get_pu_obj_by_os_index(t->hwloc, t->order[spread][thread])->cpuset;
    hwloc_bitmap_t actual = hwloc_bitmap_alloc();
    bool pinned = actual && hwloc_set_cpubind(t->hwloc, wanted, HWLOC_CPUBIND_THREAD) == 0 &&
                  hwloc_get_cpubind(t->hwloc, actual, HWLOC_CPUBIND_THREAD) == 0 &&
                  hwloc_bitmap_isequal(wanted, actual);
    hwloc_bitmap_free(actual);
    return pinned;
}

void topology_unpin(const topology *t) {
    if (t->can_bind) {
        hwloc_set_cpubind(t->hwloc, hwloc_topology_get_topology_cpuset(t->hwloc),
                          HWLOC_CPUBIND_THREAD);
    }
}

const char *topology_cpu_list(const topology *t, bool spread, unsigned threads) {
    g_autoptr(GString) list = g_string_new("");
    for (unsigned i = 0; i < threads; i++) {
        g_string_append_printf(list, "%s%u", i ? "," : "", t->order[spread][i]);
    }
    return g_intern_string(list->str);
}

bool inherits_numa_policy(const topology *t) {
    return strcmp(t->numa_policy, default_policy) != 0;
}

bool can_interleave(const topology *t) {
    return !inherits_numa_policy(t) ||
           fail("--numa interleave would undo the NUMA policy that this process was given (%s)",
                t->numa_policy);
}

bool topology_place_memory(const topology *t, bool interleave) {
    if (inherits_numa_policy(t)) {
        return !interleave || can_interleave(t);
    }
    if (t->numa_nodes == 1) {
        if (interleave) {
            note("this machine has one NUMA node, so interleaved memory is the same as local");
        }
        return true;
    }
    /* The default policy puts a page on the node of the thread that first touches it. */
    int failed =
        hwloc_set_membind(t->hwloc, hwloc_topology_get_topology_nodeset(t->hwloc),
                          interleave ? HWLOC_MEMBIND_INTERLEAVE : HWLOC_MEMBIND_DEFAULT,
                          HWLOC_MEMBIND_BYNODESET | HWLOC_MEMBIND_THREAD | HWLOC_MEMBIND_STRICT);
    return !failed || !interleave ||
           fail("cannot interleave memory over %u NUMA nodes: %s", t->numa_nodes, strerror(errno));
}
