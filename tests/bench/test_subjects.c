/* Subjects, the keys that they are given, and the harness's guard against false negatives. */
#include "check.h"
#include "measure/accuracy.h"
#include "subjects/baselines/textbook.h"

static bb_bytes string(const char *characters) {
    return (bb_bytes){characters, strlen(characters)};
}

static point planned(const char *name, uint64_t size_bytes) {
    record r = usual_record();
    r.at.size_bytes = size_bytes;
    assert_null(plan_point(find_subject(name, 0), &r));
    return r.at;
}

TEST(textbook_hashes_match_their_vectors) {
    const struct {
        const char *key;
        uint64_t poly6[6], bytes3[3];
    } vectors[] = {
        {"a", {97, 97, 97, 97, 97, 97}, {97, 649470159, 902917054}},
        {"A happy day",
         {13010061, 21913333, 3647369, 32537917, 385369, 26258217},
         {256315999, 1300149760, 2067729758}},
    };
    for (size_t i = 0; i < LENGTH(vectors); i++) {
        uint64_t hashes[6];
        textbook_poly6_hashes(string(vectors[i].key), hashes);
        for (size_t j = 0; j < 6; j++) {
            assert_int_equal(hashes[j] % (1 << 25), vectors[i].poly6[j]);
        }
        textbook_bytes3_hashes(string(vectors[i].key), hashes);
        assert_memory_equal(hashes, vectors[i].bytes3, sizeof vectors[i].bytes3);
    }
}

TEST(the_textbook_example_holds_with_the_empty_key_too) {
    const bb_bytes keys[] = {string("hello,bloom filter!"), string("A happy day"),
                             string("Greate wall"), string(""), string("blockchain technology")};
    const stream all = {.keys = bb_keys_bytes(keys, LENGTH(keys))};
    point p = planned("textbook-poly6", 4 * MIB);
    instance in;
    assert_true(instance_open(&in, &p, 0, false));
    instance_run(&in, ACTION_INSERT, &all, 0, 4);
    assert_int_equal(instance_run(&in, ACTION_LOOKUP, &all, 0, 4), 4);
    assert_int_equal(instance_run(&in, ACTION_LOOKUP, &all, 4, 1), 0);
    instance_close(&in);
}

TEST(a_lost_byte_fails_the_run_for_every_subject) {
    for (size_t i = 0; registry_at(i); i++) {
        const subject *s = find_subject(registry_at(i)->name, 0);
        if (!s || s->is.is_no_filter || !s->calls.data) {
            continue;
        }
        point p = planned(registry_at(i)->name, 4 * KIB);
        const key_source source = {&p, nullptr, 0, point_members(&p)};
        instance in;
        assert_true(instance_open(&in, &p, 0, false));
        fill_instances(&in, 1, &source);
        assert_true(check_members(&in, &p, &source));
        uint8_t *byte = (uint8_t *)instance_data(&in) + 2 * KIB;
        while (!*byte) {
            byte++;
        }
        *byte = 0;
        assert_false(check_members(&in, &p, &source));
        instance_close(&in);
    }
}

/* How many different keys a stream of absent probes has, given a file with so many absent keys. */
static size_t distinct_probes(size_t absent, bool strings) {
    enum { PROBES = 1 << 16, LENGTH_OF_STRINGS = 8 };
    point p = planned("sectorized", 256 * KIB);
    p.keys = strings ? KEYS_FILE_STRINGS : KEYS_FILE_INTEGERS;
    key_file file = {.count = p.capacity + absent};
    g_autofree uint64_t *integers = g_new(uint64_t, file.count);
    g_autofree bb_bytes *views = g_new(bb_bytes, file.count);
    for (size_t i = 0; i < file.count; i++) {
        integers[i] = i;
        views[i] = (bb_bytes){&integers[i], LENGTH_OF_STRINGS};
    }
    file.strings = strings ? views : nullptr;
    file.integers = strings ? nullptr : integers;
    stream probes = {0};
    stream_probes(&probes, &(key_source){&p, &file, 0, p.capacity}, 0, PROBES_UNIFORM, PROBES);
    g_autoptr(GHashTable) seen = g_hash_table_new(g_int64_hash, g_int64_equal);
    for (size_t i = 0; i < PROBES; i++) {
        const uint64_t *key = strings ? probes.strings[i].data : &probes.words[i];
        assert_true(*key >= p.capacity);
        g_hash_table_add(seen, (void *)key);
    }
    stream_free(&probes);
    return g_hash_table_size(seen);
}

TEST(a_short_probe_file_is_varied_and_a_long_one_is_not) {
    for (int strings = 0; strings < 2; strings++) {
        assert_true(distinct_probes(100, strings) > 50000);
        assert_in_range(distinct_probes(10000, strings), 9900, 10000);
    }
}

TEST(every_shape_of_keys_is_distinct_and_as_described) {
    const struct {
        int keys;
        uint64_t number_1025;
    } shapes[] = {{KEYS_SEQUENTIAL, 1025},
                  {KEYS_STRIDES, 1025 << 16},
                  {KEYS_TIMESTAMPS, 1700000001025000000},
                  {KEYS_PAIRS, 0x100000001},
                  {KEYS_DOUBLES, 0x4090040000000000}};
    for (size_t i = 0; i < LENGTH(shapes); i++) {
        point p = usual_point();
        p.keys = shapes[i].keys;
        stream keys = {0};
        stream_range(&keys, &(key_source){&p, nullptr, 0, 3000}, 0, 5000);
        assert_int_equal(keys.words[1025], shapes[i].number_1025);
        for (size_t j = 1; j < keys.keys.count; j++) {
            assert_true(keys.words[j] > keys.words[j - 1]);
        }
        stream_free(&keys);
    }
}

/* Keys that only the last filter of a fan-out holds, with that filter beyond the wrap. */
TEST(a_fan_out_reaches_exactly_its_filters) {
    const uint64_t keys[] = {1, 2, 3};
    const uint32_t in_second[] = {1, 1, 1}, from_last[] = {7, 7, 7};
    EACH_LAYOUT(layout) {
        point p = planned(bb_layout_name(layout), 64 * KIB);
        p.filters = 8;
        instance in;
        assert_true(instance_open(&in, &p, 5, false));
        request r = {bb_keys_u64(keys, 3), ACCESS_SINGLE, .filter_of = in_second};
        run_subject(in.subject, ACTION_INSERT, in.handles, &r);
        r.filter_of = from_last;
        for (r.access = ACCESS_DEPENDENT; r.access <= ACCESS_EACH; r.access++) {
            for (r.fan_out = 1; r.fan_out <= 8; r.fan_out++) {
                assert_int_equal(run_subject(in.subject, ACTION_LOOKUP, in.handles, &r),
                                 r.fan_out < 3 ? 0 : 3);
            }
        }
        instance_close(&in);
    }
}

TEST(a_size_for_a_rate_is_the_least_that_meets_it) {
    record r = usual_record();
    r.at.capacity = 100000;
    record fuse = r, too_strict = r;
    bb_plan expected;
    assert_int_equal(
        bb_plan_filter(&(bb_options){r.at.capacity, 0.001, .layout = BB_LAYOUT_BLOCKED}, &expected),
        BB_OK);
    assert_null(plan_point_for_rate(find_subject("blocked", 0), 0.001, &r));
    assert_int_equal(r.real_bytes, expected.size_bytes);
    assert_null(plan_point_for_rate(find_subject("fuse8", 0), 0.01, &fuse));
    assert_true(fuse.real_bits_per_key > 9 && fuse.real_bits_per_key < 10);
    assert_non_null(plan_point_for_rate(find_subject("fuse8", 0), 0.001, &too_strict));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(textbook_hashes_match_their_vectors),
        cmocka_unit_test(the_textbook_example_holds_with_the_empty_key_too),
        cmocka_unit_test(a_lost_byte_fails_the_run_for_every_subject),
        cmocka_unit_test(a_short_probe_file_is_varied_and_a_long_one_is_not),
        cmocka_unit_test(every_shape_of_keys_is_distinct_and_as_described),
        cmocka_unit_test(a_fan_out_reaches_exactly_its_filters),
        cmocka_unit_test(a_size_for_a_rate_is_the_least_that_meets_it),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
