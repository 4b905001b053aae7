#include "session.h"
#include "commit.h"
#include "harness/disturbance.h"
#include "harness/runner.h"
#include "records/results.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

bool session_start(session *s) {
    *s = (session){0};
    bb_filter *probe;
    bb_status status = bb_create(&(bb_options){.size_bytes = 64}, &probe);
    if (status != BB_OK) {
        const char *forced = getenv("BLOCKBLOOM_BACKEND");
        return fail("BLOCKBLOOM_BACKEND='%s': %s", forced ? forced : "", bb_status_message(status));
    }
    s->backend = bb_options_of(probe).backend;
    bb_destroy(probe);
    if (!topology_load(&s->cpus)) {
        return false;
    }
    s->facts = read_machine_facts(s->cpus.order[0][0]);
    s->sees_lost_time = can_see_lost_time();
    return true;
}

void session_end(session *s) {
    topology_free(&s->cpus);
    key_file_free(&s->loaded);
}

bool scales_frequency(const session *s) {
    return strcmp(s->facts.governor, "performance") != 0 &&
           strcmp(s->facts.governor, "unknown") != 0;
}

json_t *session_warn(const session *s) {
    g_autofree char *governor = g_strdup_printf("the CPU governor is '%s', so the clock will vary; "
                                                "'cpupower frequency-set -g performance' fixes it",
                                                s->facts.governor);
    g_autofree char *load =
        g_strdup_printf("the load average is %.1f on %u CPUs; other work will disturb the timings",
                        s->facts.load, s->cpus.cpus);
    g_autofree char *quota =
        g_strdup_printf("the cgroup's quota is %g of the %u CPUs, which limits the threads",
                        s->cpus.cpu_quota, s->cpus.cpus);
    g_autofree char *policy = g_strdup_printf(
        "memory follows the NUMA policy that this process was given: %s", s->cpus.numa_policy);
    const struct {
        bool applies;
        const char *warning;
    } checks[] = {
        {scales_frequency(s), governor},
        {s->facts.load > 0.5 * s->cpus.cpus + 0.25, load},
        {s->cpus.cpu_quota < s->cpus.cpus, quota},
        {inherits_numa_policy(&s->cpus), policy},
        {!s->sees_lost_time,
         "this system counts CPU time too coarsely to show when a timing lost the CPU"},
        {strcmp(s->facts.huge_pages, "never") == 0,
         "transparent huge pages are off, which slows every filter beyond the L2 cache"},
        {s->cpus.cpus > s->cpus.cores,
         "SMT is on: work on a core's sibling slows it, and threads beyond the cores share them"},
        {s->facts.virtualised,
         "this is a virtual machine: other guests may share its caches and memory bandwidth"},
        {!s->cpus.can_bind, "threads cannot be pinned here, so they may move between CPUs"},
        {!BLOCKBLOOM_OPTIMISED, "this is a debug build; configure with -DCMAKE_BUILD_TYPE=Release"},
    };
    json_t *warnings = json_array();
    for (size_t i = 0; i < COUNT_OF(checks); i++) {
        if (checks[i].applies) {
            note("%s", checks[i].warning);
            json_array_append_new(warnings, json_text(checks[i].warning));
        }
    }
    return warnings;
}

static json_t *describe_caches(const topology *t) {
    json_t *caches = json_array();
    for (int i = 0; i < CACHE_LEVELS; i++) {
        if (t->cache_bytes[i]) {
            json_array_append_new(caches,
                                  json_pack("{ss si sI si}", "type", i ? "Unified" : "Data",
                                            "level", i + 1, "size", (json_int_t)t->cache_bytes[i],
                                            "num_sharing", (int)t->cache_sharing[i]));
        }
    }
    return caches;
}

json_t *session_context(const session *s) {
    char date[32];
    time_t now = time(nullptr);
    strftime(date, sizeof date, "%Y-%m-%dT%H:%M:%SZ", gmtime(&now));
    const struct {
        const char *key;
        json_t *value;
    } items[] = {
        {"generator", json_string("blockbloom")},
        {"format_version", json_integer(RESULTS_FORMAT)},
        {"date", json_string(date)},
        {"version", json_string(BB_VERSION)},
        {"commit", json_string(BLOCKBLOOM_COMMIT)},
        {"compiler", json_string(BLOCKBLOOM_COMPILER)},
        {"library_build_type", json_string(BLOCKBLOOM_OPTIMISED ? "release" : "debug")},
        {"google_benchmark", json_string(runner_version())},
        {"peers", json_string(BLOCKBLOOM_PEERS)},
        {"backend", json_string(s->backend)},
        {"system", json_text(s->facts.system)},
        {"cpu", json_text(s->cpus.cpu_model)},
        {"num_cpus", json_integer(s->cpus.cpus)},
        {"cores", json_integer(s->cpus.cores)},
        {"packages", json_integer(s->cpus.packages)},
        {"numa_nodes", json_integer(s->cpus.numa_nodes)},
        {"cpu_quota", isfinite(s->cpus.cpu_quota) ? json_real(s->cpus.cpu_quota) : json_null()},
        {"numa_policy", json_text(s->cpus.numa_policy)},
        {"caches", describe_caches(&s->cpus)},
        {"governor", json_text(s->facts.governor)},
        {"smt", json_string(s->facts.smt)},
        {"transparent_huge_pages", json_text(s->facts.huge_pages)},
        {"huge_page_bytes", json_integer((json_int_t)s->facts.huge_page_bytes)},
        {"virtualised", json_boolean(s->facts.virtualised)},
        {"load_avg", json_pack("[f]", s->facts.load)},
        {"seed", json_integer((json_int_t)s->seed)},
        {"repetitions", json_integer(s->effort.repetitions)},
        {"min_time_s", json_real(s->effort.min_seconds)},
        {"warnings", session_warn(s)},
    };
    json_t *context = json_object();
    for (size_t i = 0; i < COUNT_OF(items); i++) {
        json_object_set_new(context, items[i].key, items[i].value);
    }
    return context;
}
