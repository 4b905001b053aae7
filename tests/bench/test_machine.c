/* Memory limits, read from a folder that stands in for the system's root. */
#include "check.h"
#include "harness/machine.h"

#include <sys/stat.h>

static void put(const char *path, const char *contents) {
    for (const char *slash = path; (slash = strchr(slash + 1, '/'));) {
        mkdir(text("%.*s", (int)(slash - path), path), 0777);
    }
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

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_parent_cgroup_limits_its_children),
        cmocka_unit_test(a_container_sees_its_old_style_cgroup_as_the_root),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
