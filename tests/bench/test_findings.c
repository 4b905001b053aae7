/* What the findings say of runs whose right answer is known. */
#include "made_up_run.h"
#include "report/findings.h"
#include "report/opponents.h"

#define SIZE (256 * KIB)

static char *all_findings(const results *run, double rate) {
    g_auto(study) s = study_run(run);
    g_auto(findings) f = list_findings(&s, rate, true);
    g_ptr_array_extend_and_steal(f.answer, g_steal_pointer(&f.elsewhere));
    g_ptr_array_extend_and_steal(f.answer, g_steal_pointer(&f.caveats));
    g_ptr_array_add(f.answer, NULL);
    return g_strjoinv("\n", (char **)f.answer->pdata);
}

static void assert_finds(const results *run, double rate, const char *words, bool expected) {
    g_autofree char *found = all_findings(run, rate);
    if ((strstr(found, words) != NULL) != expected) {
        fail_with("'%s' is %s:\n%s", words, expected ? "not in" : "in", found);
    }
}

TEST(subjects_are_compared_at_an_equal_rate) {
    results run = empty_run();
    add_record(&run, made_up("sectorized", KIND_LAYOUT, SIZE, 12, 1.01));
    add_record(&run, made_up("parquet", KIND_LAYOUT, SIZE, 12, 1));
    add_record(&run, made_up("register", KIND_LAYOUT, SIZE, 12, 0.5));
    assert_finds(&run, 0.01, "Use register with k = 5: at a rate of 1% it needs 12.1 bits a key",
                 true);
    assert_finds(&run, 0.01,
                 "the next, parquet, takes 2.00x (2.00-2.00) as long and needs 13% less", true);
    assert_finds(&run, 0.001, "Use sectorized with k = 8: at a rate of 0.1% it needs 15.7 bits",
                 true);
    assert_finds(&run, 0.001, "cannot separate sectorized from the fastest, parquet", true);
    assert_finds(&run, 0.001, "not measured near this rate: register.", true);
    assert_finds(&run, 1e-6, "Nothing was measured near a rate of 0.0001%", true);
    results_free(&run);
}

TEST(a_plugin_competes_and_is_interpolated) {
    results run = empty_run();
    add_record(&run, made_up("parquet", KIND_LAYOUT, SIZE, 12, 2.75));
    set_rate(add_record(&run, made_up("mine", KIND_PLUGIN, SIZE, 8, 1)), 0.02);
    set_rate(add_record(&run, made_up("mine", KIND_PLUGIN, SIZE, 12, 4)), 0.005);
    assert_finds(&run, 0.01, "Use mine: at a rate of 1% it needs 10 bits a key", true);
    assert_finds(&run, 0.01, "and takes 2 ns a key", true);
    assert_finds(&run, 0.005, "Use parquet", true);
    results_free(&run);
}

TEST(a_rival_is_named_with_its_price_and_never_recommended) {
    results run = empty_run();
    add_record(&run, made_up("sectorized", KIND_LAYOUT, SIZE, 12, 1))->build_ns_per_key = 2;
    add_fuse_filter(&run, SIZE, 12, 0.5)->build_ns_per_key = 60;
    assert_finds(&run, 0.004, "Use sectorized", true);
    assert_finds(
        &run, 0.004,
        "If the set never changes, a binary fuse filter, fuse8, wins on speed and memory: it takes "
        "0.50x (0.50-0.50) as long and needs 26% less memory, and its build takes 30x as long.",
        true);
    assert_finds(&run, 0.003, "binary fuse", false);
    assert_finds(&run, 0.003, "Left out, as not measured near this rate: fuse8.", true);
    results_free(&run);
}

static record *add_peer(results *run, const char *name, int access, double rate, double ns) {
    record *r = add_record(run, made_up(name, KIND_PEER, SIZE, 12, ns));
    r->at.family = "Theirs";
    r->at.access = access;
    set_rate(r, rate);
    return r;
}

TEST(a_peer_brings_its_best_at_about_the_same_rate) {
    results run = empty_run();
    add_record(&run, made_up("sectorized", KIND_LAYOUT, SIZE, 12, 1));
    add_record(&run,
               made_up("register", KIND_LAYOUT, SIZE, 12, 0.5)); /* faster, but less accurate */
    add_record(&run, made_up("sectorized", KIND_LAYOUT, SIZE, 12, 3))->at.access = ACCESS_SINGLE;
    add_record(&run, made_up("sectorized", KIND_LAYOUT, SIZE, 12, 1))->at.batch =
        24; /* unanswered */
    add_peer(&run, "in-batches", ACCESS_BATCH, 0.0042, 2);
    add_peer(&run, "one-by-one", ACCESS_SINGLE, 0.0044, 1.5);
    add_peer(&run, "inaccurate", ACCESS_BATCH, 0.007, 0.8);
    g_autoptr(GArray) duels = list_duels(&run, KIND_PEER);
    assert_int_equal(duels->len, 2);
    const duel *batch = &g_array_index(duels, duel, 0);
    assert_string_equal(batch->ours->at.subject, "sectorized");
    assert_string_equal(batch->theirs->at.subject, "one-by-one");

    g_autoptr(GPtrArray) tables = speed_up_tables(&run);
    const char *const expected[][2] = {{"way of calling", "256 KiB (L2)"},
                                       {"long batch, avx2", "1.50 / -"},
                                       {"  with", "sectorized"},
                                       {"one key, a library call, avx2", "0.50 / -"}};
    for (size_t i = 0; i < 2 * LENGTH(expected); i++) {
        assert_string_equal(table_cell(tables->pdata[0], i / 2, i % 2)->text,
                            expected[i / 2][i % 2]);
    }
    assert_finds(&run, 0, "ahead in 1 and behind in 1 of 2 comparisons. At worst we run at 0.50x",
                 true);
    results_free(&run);
}

TEST(a_narrower_backend_meets_only_its_like) {
    results run = empty_run();
    json_object_set_new(run.context, "backend", json_string("avx512"));
    add_record(&run, made_up("sectorized", KIND_LAYOUT, SIZE, 12, 1));
    add_peer(&run, "narrow", ACCESS_BATCH, 0.0042, 2);
    add_peer(&run, "wide", ACCESS_BATCH, 0.0042, 0.5)->at.backend = "avx512";
    g_autoptr(GArray) duels = list_duels(&run, KIND_PEER);
    assert_int_equal(duels->len, 1);
    assert_near(g_array_index(duels, duel, 0).speed_up.value, 2, 1e-9);
    results_free(&run);
}

TEST(a_broken_promise_is_told_and_ends_trust_in_the_model) {
    results run = empty_run();
    add_record(&run, made_up("sectorized", KIND_LAYOUT, SIZE, 12, 1))->at.keys = KEYS_FILE_INTEGERS;
    assert_finds(&run, 0.01, "Warning", false);
    set_rate(run.records, 0.059);
    assert_finds(&run, 0.01,
                 "Warning: sectorized misses its rate on your keys: 5.9%, where it promises 0.422%",
                 true);
    assert_finds(&run, 0.01, "Use sectorized", false);
    results_free(&run);
}

TEST(only_a_size_beyond_a_listed_l3_is_dram) {
    results run = empty_run();
    assert_string_equal(as_size_and_level(&run, 64 * MIB).text, "64 MiB (DRAM)");
    json_t *caches = json_object_get(run.context, "caches");
    json_array_remove(caches, 2);
    assert_string_equal(as_size_and_level(&run, 8 * MIB).text, "8 MiB (beyond L2)");
    json_array_remove(caches, 0);
    assert_string_equal(as_size_and_level(&run, 16 * KIB).text, "16 KiB");
    results_free(&run);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(subjects_are_compared_at_an_equal_rate),
        cmocka_unit_test(a_plugin_competes_and_is_interpolated),
        cmocka_unit_test(a_rival_is_named_with_its_price_and_never_recommended),
        cmocka_unit_test(a_peer_brings_its_best_at_about_the_same_rate),
        cmocka_unit_test(a_narrower_backend_meets_only_its_like),
        cmocka_unit_test(a_broken_promise_is_told_and_ends_trust_in_the_model),
        cmocka_unit_test(only_a_size_beyond_a_listed_l3_is_dram),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
