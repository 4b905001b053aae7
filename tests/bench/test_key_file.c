#include "check.h"
#include "keys/key_file.h"

static key_file load(const char *keys, const char *probes, bool integers) {
    key_file file;
    key_input members = {write_file("keys.txt", keys, strlen(keys)), .integers = integers};
    key_input others = {probes ? write_file("probes.txt", probes, strlen(probes)) : nullptr,
                        .integers = integers};
    assert_true(key_file_load(&members, probes ? &others : nullptr, 0, &file));
    return file;
}

static void assert_same_keys(const char *const *files, bool integers) {
    key_file clean = load(files[0], nullptr, integers);
    assert_int_equal(clean.count, 3);
    while (*++files) {
        key_file other = load(*files, nullptr, integers);
        assert_int_equal(other.count, clean.count);
        assert_int_equal(other.fingerprint, clean.fingerprint);
        key_file_free(&other);
    }
    key_file_free(&clean);
}

TEST(files_as_people_save_them_give_the_clean_keys) {
    const char *const files[] = {"10\n20\n30\n",
                                 "10\r\n20\r\n30\r\n",
                                 "10\r20\r30\r",
                                 "\357\273\27710\n20\n30\n",
                                 "\n10\n\n \t\n20\n30\n\n",
                                 "10\n20\n30",
                                 "10\n20\n10\n30\n20\n",
                                 nullptr};
    assert_same_keys(files, false);
    assert_same_keys(files, true);
}

TEST(integers_have_many_spellings) {
    assert_same_keys(
        (const char *const[]){"10\n255\n18446744073709551615\n", " 010 \n0xFF\n-1\n+10\n", nullptr},
        true);
}

TEST(probes_that_are_keys_count_as_hits_and_the_rest_as_absent) {
    key_file file = load("a\nb\nc\n", "a\nx\na\nx\ny\n", false);
    assert_true(file.distinct == 3 && file.usable == 3 && file.count == 5);
    assert_near(file.probe_hit_rate, 0.4, 0);
    assert_true(file.probe_lines == 5 && file.distinct_probes == 3 && file.distinct_hits == 1);
    for (size_t i = 0; i < file.count; i++) {
        assert_int_equal(*(const char *)file.strings[i].data >= 'x', i >= file.usable);
    }
    key_file_free(&file);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(files_as_people_save_them_give_the_clean_keys),
        cmocka_unit_test(integers_have_many_spellings),
        cmocka_unit_test(probes_that_are_keys_count_as_hits_and_the_rest_as_absent),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
