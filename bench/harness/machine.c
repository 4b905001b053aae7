#include "machine.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/utsname.h>
#include <unistd.h>

/* What follows `marker` on the first line that has it, or NULL. */
static const char *read_after(const char *path, const char *marker) {
    FILE *in = fopen(path, "r");
    const char *rest = NULL;
    for (char line[4096]; in && !rest && fgets(line, sizeof line, in);) {
        const char *found = strstr(line, marker);
        if (found) {
            found += strlen(marker);
            rest = text("%.*s", (int)strcspn(found, "\n"), found);
        }
    }
    if (in) {
        fclose(in);
    }
    return rest;
}

machine_facts read_machine_facts(unsigned cpu) {
    struct utsname name;
    const char *governor =
        read_after(text("/sys/devices/system/cpu/cpu%u/cpufreq/scaling_governor", cpu), "");
    const char *pages = read_after("/sys/kernel/mm/transparent_hugepage/enabled", "[");
    const char *smt = read_after("/sys/devices/system/cpu/smt/active", "");
    machine_facts facts = {
        .system = uname(&name) == 0 ? text("%s %s", name.sysname, name.machine) : "unknown",
        .governor = governor ? governor : "unknown",
        .huge_pages = pages ? text("%.*s", (int)strcspn(pages, "]"), pages) : "unknown",
        .smt = !smt          ? "unknown"
               : *smt == '1' ? "on"
                             : "off",
        .virtualised =
            read_after("/proc/cpuinfo", " hypervisor") || read_after("/sys/hypervisor/type", "")};
    getloadavg(&facts.load, 1);
    return facts;
}

static void tighten(memory_limit *limit, const char *number, uint64_t unit_bytes,
                    const char *name) {
    uint64_t bytes = number ? strtoull(number, NULL, 10) * unit_bytes : 0;
    if (bytes && bytes < limit->bytes) {
        *limit = (memory_limit){bytes, name};
    }
}

/* A parent's limit binds too, and a container sees its own group as the root. */
static void tighten_by_cgroup(memory_limit *limit, const char *mount, const char *group,
                              const char *file) {
    for (int length = group ? (int)strlen(group) : -1; length >= 0; length--) {
        if (length == 0 || group[length] == '/' || group[length] == '\0') {
            tighten(limit, read_after(text("%s/%.*s/%s", mount, length, group, file), ""), 1,
                    "the cgroup memory limit");
        }
    }
}

memory_limit available_memory(const char *root) {
    memory_limit limit = {(uint64_t)sysconf(_SC_PHYS_PAGES) * (uint64_t)sysconf(_SC_PAGESIZE),
                          "the physical memory"};
    tighten(&limit, read_after(text("%s/proc/meminfo", root), "MemAvailable:"), KIB,
            "the available memory");
    const char *groups = text("%s/proc/self/cgroup", root);
    tighten_by_cgroup(&limit, text("%s/sys/fs/cgroup", root), read_after(groups, "0::"),
                      "memory.max");
    tighten_by_cgroup(&limit, text("%s/sys/fs/cgroup/memory", root), read_after(groups, ":memory:"),
                      "memory.limit_in_bytes");
    struct rlimit address_space;
    if (getrlimit(RLIMIT_AS, &address_space) == 0 && address_space.rlim_cur < limit.bytes) {
        limit = (memory_limit){address_space.rlim_cur, "the address-space limit (ulimit -v)"};
    }
    return limit;
}

double huge_page_share(const void *address) {
    static const char field[] = "AnonHugePages:";
    FILE *in = fopen("/proc/self/smaps", "r");
    double share = NAN, size = 0;
    for (char line[4096]; in && isnan(share) && fgets(line, sizeof line, in);) {
        char *rest;
        uintptr_t start = strtoull(line, &rest, 16);
        if (*rest == '-') {
            uintptr_t end = strtoull(rest + 1, NULL, 16);
            size =
                start <= (uintptr_t)address && (uintptr_t)address < end ? (double)(end - start) : 0;
        } else if (size > 0 && strncmp(line, field, strlen(field)) == 0) {
            share = strtod(line + strlen(field), NULL) * 1024 / size;
        }
    }
    if (in) {
        fclose(in);
    }
    return share;
}

long preemptions(void) {
    struct rusage usage;
    return getrusage(RUSAGE_SELF, &usage) == 0 ? usage.ru_nivcsw : 0;
}
