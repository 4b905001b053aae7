/* The textbook baselines, and the harness's guard against false negatives. */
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
        const key_source source = {&p, NULL, 0, point_members(&p)};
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

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(textbook_hashes_match_their_vectors),
        cmocka_unit_test(the_textbook_example_holds_with_the_empty_key_too),
        cmocka_unit_test(a_lost_byte_fails_the_run_for_every_subject),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
