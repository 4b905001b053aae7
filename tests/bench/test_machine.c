/* Limits and counters, read from a folder that stands in for the system's root. */
#include "check.h"
#include "harness/machine.h"

#include <unistd.h>

static void put(const char *path, const char *contents) {
    g_autofree char *folder = g_path_get_dirname(path);
    assert_int_equal(g_mkdir_with_parents(folder, 0777), 0);
    write_file(path, contents, strlen(contents));
}

static void assert_limit(const char *root, uint64_t bytes, const char *name) {
    assert_int_equal(available_memory(root).bytes, bytes);
    assert_string_equal(available_memory(root).name, name);
}

TEST(a_parent_cgroup_limits_its_children) {
    put("v2/proc/meminfo", "MemTotal: 900000 kB\nMemAvailable:   300000 kB\n");
    put("v2/proc/self/cgroup", "0::/jobs/one\n");
    put("v2/sys/fs/cgroup/jobs/one/memory.max", "max\n");
    put("v2/sys/fs/cgroup/jobs/memory.max", "max\n");
    assert_limit("v2", 300000 * KIB, "the available memory");
    put("v2/sys/fs/cgroup/jobs/memory.max", "104857600\n");
    assert_limit("v2", 100 * MIB, "the cgroup memory limit");
}

TEST(a_container_sees_its_old_style_cgroup_as_the_root) {
    put("v1/proc/self/cgroup", "5:cpu:/\n4:memory:/docker/abc\n");
    put("v1/sys/fs/cgroup/memory/memory.limit_in_bytes", "52428800\n");
    assert_limit("v1", 50 * MIB, "the cgroup memory limit");
}

TEST(memory_in_use_counts_but_cached_files_do_not) {
    put("used/proc/self/cgroup", "0::/\n");
    put("used/sys/fs/cgroup/memory.max", "104857600\n");
    put("used/sys/fs/cgroup/memory.high", "max\n");
    put("used/sys/fs/cgroup/memory.current", "73400320\n");
    put("used/sys/fs/cgroup/memory.stat", "anon 1\ninactive_file 20971520\nactive_file 10485760\n");
    assert_limit("used", 60 * MIB, "the cgroup memory limit");
    put("used/sys/fs/cgroup/memory.high", "52428800\n");
    assert_limit("used", 10 * MIB, "the cgroup's memory.high");
    put("used/sys/fs/cgroup/memory.high", "1048576\n");
    assert_limit("used", 0, "the cgroup's memory.high");
}

TEST(the_tightest_cpu_quota_binds) {
    put("cpu2/proc/self/cgroup", "0::/jobs/one\n");
    put("cpu2/sys/fs/cgroup/jobs/one/cpu.max", "max 100000\n");
    put("cpu2/sys/fs/cgroup/jobs/cpu.max", "max 100000\n");
    assert_true(isinf(cpu_quota("cpu2")));
    put("cpu2/sys/fs/cgroup/jobs/cpu.max", "75000 50000\n");
    assert_near(cpu_quota("cpu2"), 1.5, 0);

    put("cpu1/proc/self/cgroup", "5:cpuset:/other\n4:cpu,cpuacct:/job\n");
    put("cpu1/sys/fs/cgroup/cpu/cpu.cfs_quota_us", "-1\n");
    put("cpu1/sys/fs/cgroup/cpu/job/cpu.cfs_quota_us", "50000\n");
    put("cpu1/sys/fs/cgroup/cpu/job/cpu.cfs_period_us", "100000\n");
    assert_near(cpu_quota("cpu1"), 0.5, 0);
}

TEST(steal_and_throttling_are_read) {
    put("lost/proc/stat", "cpu  11 12 13 14 15 16 17 300 19 20\ncpu0 1 2 3 4 5 6 7 8 9 10\n");
    put("lost/proc/self/cgroup", "0::/\n");
    put("lost/sys/fs/cgroup/cpu.stat", "nr_periods 90\nnr_throttled 7\nthrottled_usec 5000\n");
    assert_near(read_cpu_losses("lost").throttled_periods, 7, 0);
    assert_near(read_cpu_losses("lost").stolen_seconds, 300.0 / (double)sysconf(_SC_CLK_TCK), 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_parent_cgroup_limits_its_children),
        cmocka_unit_test(a_container_sees_its_old_style_cgroup_as_the_root),
        cmocka_unit_test(memory_in_use_counts_but_cached_files_do_not),
        cmocka_unit_test(the_tightest_cpu_quota_binds),
        cmocka_unit_test(steal_and_throttling_are_read),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
