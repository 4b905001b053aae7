#include "machine.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/utsname.h>
#include <unistd.h>

#define HUGE_PAGE_FOLDER "/sys/kernel/mm/transparent_hugepage"

/* The first group of the pattern's first match in the file, or NULL. */
static char *find_in_file(const char *folder, const char *file, const char *pattern) {
    g_autofree char *path = g_strconcat(folder, "/", file, nullptr), *contents = nullptr;
    if (!g_file_get_contents(path, &contents, nullptr, nullptr)) {
        return nullptr;
    }
    g_autoptr(GRegex) regex = g_regex_new(pattern, G_REGEX_MULTILINE | G_REGEX_RAW, 0, nullptr);
    g_autoptr(GMatchInfo) match = nullptr;
    return g_regex_match(regex, contents, 0, &match) ? g_match_info_fetch(match, 1) : nullptr;
}

/* The number that follows `label` at the start of a line. "max" and "-1" are none. */
static double number_in_file(const char *folder, const char *file, const char *label,
                             double otherwise) {
    g_autofree char *pattern = g_strconcat("^", label, "[ \t]*([0-9]+)", nullptr);
    g_autofree char *digits = find_in_file(folder, file, pattern);
    return digits ? g_ascii_strtod(digits, nullptr) : otherwise;
}

static const char *word_in_file(const char *folder, const char *file, const char *pattern) {
    g_autofree char *word = find_in_file(folder, file, pattern);
    return word ? g_intern_string(word) : "unknown";
}

machine_facts read_machine_facts(unsigned cpu) {
    struct utsname name;
    g_autofree char *system =
        uname(&name) == 0 ? g_strconcat(name.sysname, " ", name.machine, nullptr) : nullptr;
    g_autofree char *clock = g_strdup_printf("/sys/devices/system/cpu/cpu%u/cpufreq", cpu);
    g_autofree char *flag = find_in_file("/proc", "cpuinfo", " (hypervisor)");
    double smt = number_in_file("/sys/devices/system/cpu/smt", "active", "", -1);
    machine_facts facts = {.system = system ? g_intern_string(system) : "unknown",
                           .governor = word_in_file(clock, "scaling_governor", "(.+)"),
                           .huge_pages = word_in_file(HUGE_PAGE_FOLDER, "enabled", "\\[(.+)\\]"),
                           .smt = smt < 0 ? "unknown" : (smt > 0 ? "on" : "off"),
                           .huge_page_bytes = huge_page_bytes(),
                           .virtualised =
                               flag || g_file_test("/sys/hypervisor/type", G_FILE_TEST_EXISTS)};
    getloadavg(&facts.load, 1);
    return facts;
}

uint64_t huge_page_bytes(void) {
    static uint64_t bytes;
    if (!bytes) {
        bytes = (uint64_t)number_in_file(HUGE_PAGE_FOLDER, "hpage_pmd_size", "",
                                         (double)sysconf(_SC_PAGESIZE));
    }
    return bytes;
}

double huge_page_share(const void *address) {
    static const char field[] = "AnonHugePages:";
    FILE *in = fopen("/proc/self/smaps", "r");
    double share = NAN, size = 0;
    for (char line[4096]; in && isnan(share) && fgets(line, sizeof line, in);) {
        char *rest;
        uintptr_t start = strtoull(line, &rest, 16);
        if (*rest == '-') {
            uintptr_t end = strtoull(rest + 1, nullptr, 16);
            size =
                start <= (uintptr_t)address && (uintptr_t)address < end ? (double)(end - start) : 0;
        } else if (size > 0 && strncmp(line, field, strlen(field)) == 0) {
            share = strtod(line + strlen(field), nullptr) * 1024 / size;
        }
    }
    if (in) {
        fclose(in);
    }
    return share;
}

/* Adds a group's folder and its parents': their limits bind too, and a container sees its own
 * group as the root. */
static void add_with_parents(GPtrArray *folders, const char *mount, const char *group) {
    for (int length = group ? (int)strlen(group) : -1; length >= 0; length--) {
        if (length == 0 || group[length] == '/' || (group[length] == '\0' && length > 1)) {
            g_ptr_array_add(folders, g_strdup_printf("%s%.*s", mount, length, group));
        }
    }
}

/* The folders that may limit this process, in version 2 and under version 1's controller. */
static GStrv cgroup_folders(const char *root, const char *controller) {
    g_autofree char *unified = g_strconcat(root, "/sys/fs/cgroup", nullptr);
    g_autofree char *separate = g_strconcat(unified, "/", controller, nullptr);
    g_autofree char *pattern = g_strdup_printf("[:,]%s(?:,[^:]*)?:(/.*)", controller);
    g_autofree char *new_group = find_in_file(root, "proc/self/cgroup", "^0::(.*)");
    g_autofree char *old_group = find_in_file(root, "proc/self/cgroup", pattern);
    GPtrArray *folders = g_ptr_array_new();
    add_with_parents(folders, unified, new_group);
    add_with_parents(folders, separate, old_group);
    g_ptr_array_add(folders, nullptr);
    return (GStrv)g_ptr_array_free(folders, false);
}

static void tighten(memory_limit *limit, double bytes, const char *name) {
    if (bytes < (double)limit->bytes) {
        *limit = (memory_limit){(uint64_t)fmax(0, bytes), name};
    }
}

static void tighten_by_cgroup(memory_limit *limit, const char *folder) {
    static const struct {
        const char *ceiling, *usage, *active_cache, *inactive_cache, *name;
    } kinds[] = {
        {"memory.max", "memory.current", "active_file", "inactive_file", "the cgroup memory limit"},
        {"memory.high", "memory.current", "active_file", "inactive_file",
         "the cgroup's memory.high"},
        {"memory.limit_in_bytes", "memory.usage_in_bytes", "total_active_file",
         "total_inactive_file", "the cgroup memory limit"},
    };
    for (size_t i = 0; i < COUNT_OF(kinds); i++) {
        /* The usage counts cached files, which the kernel gives up on demand. */
        double used = number_in_file(folder, kinds[i].usage, "", 0) -
                      number_in_file(folder, "memory.stat", kinds[i].active_cache, 0) -
                      number_in_file(folder, "memory.stat", kinds[i].inactive_cache, 0);
        tighten(limit, number_in_file(folder, kinds[i].ceiling, "", INFINITY) - fmax(0, used),
                kinds[i].name);
    }
}

static void tighten_by_rlimit(memory_limit *limit, const char *root, int resource,
                              const char *usage, const char *name) {
    struct rlimit ceiling;
    if (getrlimit(resource, &ceiling) == 0) {
        double used = 1024 * number_in_file(root, "proc/self/status", usage, 0);
        tighten(limit, (double)ceiling.rlim_cur - used, name);
    }
}

memory_limit available_memory(const char *root) {
    memory_limit limit = {(uint64_t)sysconf(_SC_PHYS_PAGES) * (uint64_t)sysconf(_SC_PAGESIZE),
                          "the physical memory"};
    tighten(&limit, 1024 * number_in_file(root, "proc/meminfo", "MemAvailable:", INFINITY),
            "the available memory");
    g_auto(GStrv) folders = cgroup_folders(root, "memory");
    for (char **folder = folders; *folder; folder++) {
        tighten_by_cgroup(&limit, *folder);
    }
    tighten_by_rlimit(&limit, root, RLIMIT_AS, "VmSize:", "the address-space limit (ulimit -v)");
    tighten_by_rlimit(&limit, root, RLIMIT_DATA, "VmData:", "the data limit (ulimit -d)");
    return limit;
}

double cpu_quota(const char *root) {
    double cpus = INFINITY;
    g_auto(GStrv) folders = cgroup_folders(root, "cpu");
    for (char **folder = folders; *folder; folder++) {
        cpus = fmin(cpus, number_in_file(*folder, "cpu.max", "", INFINITY) /
                              number_in_file(*folder, "cpu.max", "[0-9]+ ", 1));
        cpus = fmin(cpus, number_in_file(*folder, "cpu.cfs_quota_us", "", INFINITY) /
                              number_in_file(*folder, "cpu.cfs_period_us", "", 1));
    }
    return cpus;
}

cpu_losses read_cpu_losses(const char *root) {
    double ticks = number_in_file(root, "proc/stat", "cpu(?: +[0-9]+){7} ", 0); /* column 8 */
    cpu_losses losses = {.stolen_seconds = ticks / (double)sysconf(_SC_CLK_TCK)};
    g_auto(GStrv) folders = cgroup_folders(root, "cpu");
    for (char **folder = folders; *folder; folder++) {
        losses.throttled_periods += number_in_file(*folder, "cpu.stat", "nr_throttled", 0);
    }
    return losses;
}
