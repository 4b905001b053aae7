/* Thread placement and presets on machines that hwloc only describes. */
#include "check.h"
#include "measure/measure.h"
#include "plan/sweep.h"
#include "subjects/subject.h"

#include <hwloc.h>

static topology describe(const char *machine, unsigned cpus) {
    topology t = {0};
    assert_int_equal(hwloc_topology_init(&t.hwloc), 0);
    assert_int_equal(hwloc_topology_set_synthetic(t.hwloc, machine), 0);
    assert_int_equal(hwloc_topology_load(t.hwloc), 0);
    assert_int_equal(hwloc_get_nbobjs_by_type(t.hwloc, HWLOC_OBJ_PU), cpus);
    return t;
}

static void assert_order(topology *t, const char *compact, const char *spread) {
    topology_describe(t);
    assert_string_equal(topology_cpu_list(t, PLACEMENT_COMPACT, t->cpus), compact);
    assert_string_equal(topology_cpu_list(t, PLACEMENT_SPREAD, t->cpus), spread);
    assert_false(topology_pin(t, PLACEMENT_COMPACT, 0));
    topology_free(t);
}

static void set_kind(const topology *t, const char *cpus, int efficiency) {
    hwloc_bitmap_t set = hwloc_bitmap_alloc();
    hwloc_bitmap_list_sscanf(set, cpus);
    assert_int_equal(hwloc_cpukinds_register(t->hwloc, set, efficiency, 0, nullptr, 0), 0);
    hwloc_bitmap_free(set);
}

static void allow(topology *t, const char *cpus) {
    hwloc_bitmap_t set = hwloc_bitmap_alloc();
    hwloc_bitmap_list_sscanf(set, cpus);
    assert_true(topology_restrict(t, set));
    hwloc_bitmap_free(set);
}

TEST(cores_come_before_their_siblings) {
    topology t = describe("package:2 core:2 pu:2", 8);
    assert_order(&t, "0,2,4,6,1,3,5,7", "0,4,2,6,1,5,3,7");
}

TEST(fast_cores_come_first) {
    topology t = describe("package:1 core:4 pu:2", 8);
    allow(&t, "0,2,4-7");
    set_kind(&t, "0,2", 0);
    set_kind(&t, "4-7", 1);
    assert_order(&t, "4,6,0,2,5,7", "4,6,0,2,5,7");
}

TEST(only_allowed_cpus_are_used) {
    topology t = describe("package:2 core:2 pu:2", 8);
    allow(&t, "1,2,3,7");
    assert_order(&t, "1,2,7,3", "1,7,2,3");
}

TEST(a_socket_without_allowed_cpus_is_not_counted) {
    topology t = describe("package:2 [numa] core:2 pu:2", 8);
    allow(&t, "4-7");
    topology_describe(&t);
    assert_int_equal(t.packages, 1);
    assert_int_equal(t.numa_nodes, 1);
    topology_free(&t);
}

TEST(an_unlisted_l3_is_not_taken_to_be_absent) {
    topology t = describe("package:1 l2:2(size=1048576) l1d:1(size=32768) core:1 pu:1", 2);
    topology_describe(&t);
    assert_int_equal(t.cache_bytes[2], 0);
    assert_int_equal(last_cache_bytes(&t), 32 * MIB);
    topology_free(&t);
}

TEST(an_inherited_memory_policy_is_kept) {
    topology outer, t;
    assert_true(topology_load(&outer));
    const int flags = HWLOC_MEMBIND_BYNODESET | HWLOC_MEMBIND_THREAD;
    hwloc_const_nodeset_t nodes = hwloc_topology_get_topology_nodeset(outer.hwloc);
    if (hwloc_set_membind(outer.hwloc, nodes, HWLOC_MEMBIND_INTERLEAVE, flags) != 0) {
        topology_free(&outer);
        skip(); /* containers often forbid it */
    }
    assert_true(topology_load(&t));
    t.numa_nodes = 2;
    assert_true(topology_place_memory(&t, false));
    assert_false(topology_place_memory(&t, true));
    topology_free(&t);
    assert_true(topology_load(&t));
    assert_true(g_str_has_prefix(t.numa_policy, "interleave "));
    hwloc_set_membind(outer.hwloc, nodes, HWLOC_MEMBIND_DEFAULT, flags);
    topology_free(&t);
    topology_free(&outer);
}

TEST(this_machine_pins_its_threads) {
    topology t;
    assert_true(topology_load(&t));
    for (unsigned thread = 0; thread < t.cpus; thread++) {
        assert_int_equal(topology_pin(&t, PLACEMENT_COMPACT, thread), t.can_bind);
    }
    topology_unpin(&t);
    topology_free(&t);
}

static bool plans(const results *plan, axis a, double value) {
    size_t i = 0;
    while (i < plan->count && field_number(&fields[a], &plan->records[i]) != value) {
        i++;
    }
    return i < plan->count;
}

TEST(presets_follow_a_large_server_and_stay_bounded) {
    session s = {.backend = bb_backend_name(0),
                 .cpus = describe("package:2 [numa] l3:8(size=33554432) l2:8(size=2097152) "
                                  "l1d:1(size=65536) core:1 pu:2",
                                  256),
                 .effort = find_preset("full")->effort};
    topology_describe(&s.cpus);
    results plan = {0};
    assert_int_equal(plan_sweep(&s, find_preset("full"), &(sweep_block){0}, &plan), SWEEP_OK);
    assert_true(plans(&plan, AXIS_THREADS, 128) && plans(&plan, AXIS_THREADS, 256));
    assert_true(plans(&plan, AXIS_NUMA, NUMA_INTERLEAVE));
    assert_true(plans(&plan, AXIS_PLACEMENT, PLACEMENT_SPREAD));
    assert_true(plans(&plan, AXIS_SIZE, 32768) && plans(&plan, AXIS_SIZE, 0x1p28));
    double seconds = 0;
    for (size_t first = 0, length; first < plan.count; first += length) {
        length = group_length(plan.records + first, plan.count - first);
        group_cost cost = estimate_group(&s, plan.records + first, length);
        assert_true(cost.bytes < UINT64_C(32) << 30);
        seconds += cost.seconds;
    }
    assert_true(seconds < 3600);
    results_free(&plan);
    session_end(&s);
}

static group_cost cost_of(session *s, uint64_t key_bytes, uint64_t iterations) {
    record r = usual_record();
    r.at.size_bytes = MIB;
    r.at.keys = KEYS_STRINGS;
    r.at.key_bytes = key_bytes;
    assert_null(plan_point(find_subject("sectorized", 0), &r));
    s->effort = (effort){
        .repetitions = 9, .min_seconds = 0.001, .iterations = iterations, .probe_budget = 1 << 22};
    return estimate_group(s, &r, 1);
}

TEST(estimates_count_long_keys_and_iterations) {
    session s = {.cpus = describe("package:1 l3:1(size=33554432) core:2 pu:1", 2)};
    topology_describe(&s.cpus);
    group_cost usual = cost_of(&s, 16, 0), long_keys = cost_of(&s, 4096, 0);
    assert_true(long_keys.seconds > 20 * usual.seconds && long_keys.bytes > 512 * MIB);
    assert_true(cost_of(&s, 16, 100000).seconds > 9 * 1e5 * 16384 * 1e-9);
    session_end(&s);
}

TEST(threads_keep_within_the_cpu_quota) {
    session s = {.cpus = describe("package:1 core:4 pu:1", 4)};
    topology_describe(&s.cpus);
    s.cpus.cpu_quota = 2.5;
    s.cpus.usable_cpus = 2;
    assert_true(check_placement(&s, &(point){.threads = 2}));
    assert_false(check_placement(&s, &(point){.threads = 3}));
    session_end(&s);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(cores_come_before_their_siblings),
        cmocka_unit_test(fast_cores_come_first),
        cmocka_unit_test(only_allowed_cpus_are_used),
        cmocka_unit_test(a_socket_without_allowed_cpus_is_not_counted),
        cmocka_unit_test(an_unlisted_l3_is_not_taken_to_be_absent),
        cmocka_unit_test(an_inherited_memory_policy_is_kept),
        cmocka_unit_test(estimates_count_long_keys_and_iterations),
        cmocka_unit_test(threads_keep_within_the_cpu_quota),
        cmocka_unit_test(this_machine_pins_its_threads),
        cmocka_unit_test(presets_follow_a_large_server_and_stay_bounded),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
