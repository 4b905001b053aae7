/* What the findings say of runs whose right answer is known. */
#include "made_up_run.h"
#include "report/classic.h"
#include "report/figures.h"
#include "report/listings.h"
#include "report/opponents.h"

#define SIZE (256 * KIB)

static void assert_finds(const results *run, const char *words, bool expected) {
    g_autoptr(GPtrArray) sentences = new_sentences();
    tell_peers(sentences, run);
    tell_caveats(sentences, run);
    g_ptr_array_add(sentences, nullptr);
    g_autofree char *found = g_strjoinv(" ", (char **)sentences->pdata);
    if ((strstr(found, words) != nullptr) != expected) {
        fail_with("'%s' is %s:\n%s", words, expected ? "not in" : "in", found);
    }
}

static void assert_row(const table *t, size_t row, const char *expected) {
    g_autoptr(GString) cells = g_string_new("");
    for (size_t column = 0; table_cell(t, row, column); column++) {
        g_string_append_printf(cells, "%s%s", column ? " | " : "",
                               table_cell(t, row, column)->text);
    }
    assert_string_equal(cells->str, expected);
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

    g_autoptr(GPtrArray) tables = peer_tables(&run);
    assert_row(tables->pdata[0], 0, "way of calling | 256 KiB (L2)");
    assert_row(tables->pdata[0], 1, "lookup, long batch, avx2 | 1.50 sectorized");
    assert_row(tables->pdata[0], 2, "lookup, one key, a library call, avx2 | 0.50 sectorized");
    assert_int_equal(table_cell(tables->pdata[0], 2, 1)->tone, TONE_BAD);
    assert_finds(&run, "ahead in 1 and behind in 1 of 2 comparisons. At worst we run at 0.50x",
                 true);
    results_free(&run);
}

/* Sized for the rate, in that many times the memory of a classic filter. */
static record *at_rate(record *r, uint64_t size_bytes, double rate, double memory) {
    r->at.size_bytes = size_bytes;
    r->at.target_fpr = r->fpr_model = rate;
    r->at.bits_per_key = -log(rate) / (G_LN2 * G_LN2);
    r->real_bits_per_key = memory * r->at.bits_per_key;
    set_rate(r, rate);
    return r;
}

static record *add_ours(results *run, const char *name, double ns) {
    return add_record(run, made_up(name, KIND_LAYOUT, SIZE, 12, ns));
}

TEST(at_a_rate_each_side_brings_its_fastest_that_is_about_as_small_as_classic) {
    results run = empty_run();
    const double rates[] = {1e-6, 0.01, 1e-3, 1e-4};
    for (size_t i = 0; i < LENGTH(rates); i++) {
        for (uint64_t size = SIZE; size <= (rates[i] == 1e-3 ? SIZE : 8 * MIB); size *= 32) {
            at_rate(add_ours(&run, "classic", 5), size, rates[i], 1);
            at_rate(add_ours(&run, "window", 2), size, rates[i], 1.09);
            at_rate(add_ours(&run, "parquet", 1), size, rates[i], 1.2);
            at_rate(add_ours(&run, "fixed", 0.5), size, rates[i], 0.8)->at.updates = UPDATES_STATIC;
            at_rate(add_peer(&run, "small", ACCESS_BATCH, 1, (double)(3 + i)), size, rates[i],
                    1.05);
            at_rate(add_peer(&run, "large", ACCESS_BATCH, 1, 0.1), size, rates[i], 1.3);
        }
    }
    g_autoptr(GPtrArray) tables = peer_tables(&run);
    const char *const expected[][2] = {{"1%", "2.00"}, {"0.01%", "3.00"}, {"1e-06", "1.50"}};
    for (size_t i = 0; i < LENGTH(expected); i++) {
        g_autofree char *title = g_strconcat("Our speed-up over the best of Theirs, at a rate of ",
                                             expected[i][0], nullptr);
        g_autofree char *row = g_strdup_printf("lookup, long batch, avx2 | %s window | %s window",
                                               expected[i][1], expected[i][1]);
        assert_string_equal(((table *)tables->pdata[i])->title, title);
        assert_row(tables->pdata[i], 1, row);
    }
    assert_int_equal(table_length(tables->pdata[3]), LENGTH(rates));
    assert_row(tables->pdata[3], 2, "0.1% | 2.50 window");
    results_free(&run);
}

TEST(a_loss_in_an_unusual_setting_is_listed) {
    results run = empty_run();
    for (int keys = KEYS_RANDOM; keys <= KEYS_SEQUENTIAL; keys++) {
        add_ours(&run, "sectorized", 1 + 3 * keys)->at.keys = keys;
        add_peer(&run, "theirs", ACCESS_BATCH, 0.0042, 2)->at.keys = keys;
    }
    g_autoptr(GPtrArray) tables = peer_tables(&run);
    assert_row(tables->pdata[1], 1,
               "sequential keys, 12 bits a key | lookup, long batch, avx2 | 256 KiB (L2) | 0.50 | "
               "sectorized | theirs");
    results_free(&run);
}

TEST(a_filter_for_fixed_sets_meets_ours_for_those) {
    results run = empty_run();
    add_ours(&run, "sectorized", 1);
    add_ours(&run, "fixed", 1.5)->at.updates = UPDATES_STATIC;
    add_fuse_filter(&run, SIZE, 12, 3)->build_ns_per_key = 30;
    g_autoptr(GArray) duels = list_duels(&run, KIND_RIVAL);
    assert_near(g_array_index(duels, duel, 0).speed_up.value, 2, 1e-9);
    g_auto(study) s = study_runs(&run, 1, 0);
    g_autoptr(table) t = fixed_sets_table(&s);
    assert_row(t, 3, "175k keys, L2 | fuse8 | 0.391% | 9 | 3 | 2.00x | 30");
    results_free(&run);
}

TEST(a_rival_that_takes_inserts_is_met_though_only_a_ribbon_is_as_accurate) {
    results run = empty_run();
    add_ours(&run, "sectorized", 1);
    record *fixed = add_ours(&run, "fixed", 1.5);
    fixed->at.updates = UPDATES_STATIC;
    set_rate(fixed, fixed->fpr_model = 5e-4);
    record *cuckoo = add_record(&run, made_up("cuckoo12", KIND_RIVAL, SIZE, 12, 3));
    set_rate(cuckoo, cuckoo->fpr_model = 2e-3);
    g_autoptr(GArray) duels = list_duels(&run, KIND_RIVAL);
    assert_int_equal(duels->len, 1);
    assert_string_equal(g_array_index(duels, duel, 0).ours->at.layout, "sectorized");
    results_free(&run);
}

TEST(layouts_and_threads_are_given_as_ratios) {
    results run = empty_run();
    add_ours(&run, "classic", 6);
    add_ours(&run, "blocked", 2);
    add_ours(&run, "classic", 4)->at.threads = 4;
    add_ours(&run, "blocked", 0.5)->at.threads = 4;
    g_autoptr(table) over_classic = speed_up_over_classic(&run),
                     over_one = speed_up_of_threads(&run);
    assert_row(over_classic, 1, "classic | 0.314% | 6 / 4");
    assert_row(over_classic, 2, "blocked | 0.413% | 3.00x / 8.00x");
    assert_row(over_one, 2, "blocked | 0.413% | 4.00x");
    results_free(&run);
}

TEST(a_modelled_rate_is_marked) {
    results run = empty_run();
    at_rate(add_ours(&run, "classic", 2), SIZE, 1e-4, 1);
    record *r = at_rate(add_ours(&run, "classic", 3), SIZE, 1e-7, 1);
    r->fpr_is_modelled = 1;
    assert_string_equal(as_measured_rate(r).text, "~1e-07");
    g_autoptr(GPtrArray) guests = g_ptr_array_new();
    g_autoptr(machine) m = machine_new(&run, 1, 0, (question){0}, guests);
    const chart *curve = m->figures->pdata[0];
    assert_true(shades_rates(curve) && curve->counted_from > 1e-7 && curve->counted_from < 1e-6);
    results_free(&run);
}

TEST(machines_are_compared_on_the_layouts_whatever_their_labels) {
    results runs[] = {empty_run(), empty_run()};
    runs[1].path = "portable.json";
    add_ours(&runs[0], "blocked", 1);
    record *r = add_ours(&runs[1], "blocked", 4);
    r->at.subject = "blocked@portable";
    r->at.backend = "portable";
    r->at.backend_asked = 1;
    g_autoptr(GPtrArray) guests = g_ptr_array_new(), sentences = new_sentences();
    g_autoptr(GPtrArray) machines = g_ptr_array_new_with_free_func((GDestroyNotify)machine_free);
    for (size_t i = 0; i < LENGTH(runs); i++) {
        add_record(&runs[i], made_up("mine", KIND_PLUGIN, SIZE, 12, (double)(3 - i)));
    }
    for (size_t i = 0; i < LENGTH(runs); i++) {
        g_ptr_array_add(machines, machine_new(runs, LENGTH(runs), i, (question){0}, guests));
    }
    tell_machine_speeds(sentences, machines);
    assert_non_null(strstr(sentences->pdata[1], "portable) runs the layouts at 0.25x its speed"));
    results_free(&runs[0]);
    results_free(&runs[1]);
}

TEST(no_two_series_look_alike) {
    g_autoptr(GHashTable) seen = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, nullptr);
    for (unsigned i = 0; i < 100; i++) {
        const look looks[] = {layout_look(i + 1, false), layout_look(i + 1, true), guest_look(i)};
        for (size_t j = 0; j < LENGTH(looks); j++) {
            assert_true(
                g_hash_table_add(seen, g_strdup_printf("%s %d", looks[j].colour, looks[j].marker)));
        }
    }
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
    need n = need_of(200000, 0.01);
    n.workload.keys = KEYS_FILE_INTEGERS;
    g_autoptr(inquiry) kept = ask(&run, 1, n);
    assert_says(&kept->advice, "Use sectorized", true);
    assert_finds(&run, "Warning", false);
    set_rate(run.records, 0.059);
    g_autoptr(inquiry) broken = ask(&run, 1, n);
    assert_says(&broken->advice, "Use sectorized", false);
    assert_finds(&run,
                 "Warning: sectorized misses its rate on your keys: 5.9%, where it promises 0.422%",
                 true);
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
        cmocka_unit_test(a_peer_brings_its_best_at_about_the_same_rate),
        cmocka_unit_test(at_a_rate_each_side_brings_its_fastest_that_is_about_as_small_as_classic),
        cmocka_unit_test(a_loss_in_an_unusual_setting_is_listed),
        cmocka_unit_test(a_filter_for_fixed_sets_meets_ours_for_those),
        cmocka_unit_test(a_rival_that_takes_inserts_is_met_though_only_a_ribbon_is_as_accurate),
        cmocka_unit_test(layouts_and_threads_are_given_as_ratios),
        cmocka_unit_test(a_modelled_rate_is_marked),
        cmocka_unit_test(machines_are_compared_on_the_layouts_whatever_their_labels),
        cmocka_unit_test(no_two_series_look_alike),
        cmocka_unit_test(a_narrower_backend_meets_only_its_like),
        cmocka_unit_test(a_broken_promise_is_told_and_ends_trust_in_the_model),
        cmocka_unit_test(only_a_size_beyond_a_listed_l3_is_dram),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
