#include "base/units.h"
#include "check.h"

TEST(values_are_read_as_people_type_them) {
    const struct {
        const char *typed;
        unit kind;
        double value; /* -1 if it must be refused */
    } cases[] = {
        {"100M", UNIT_COUNT, 1e8},  {"1e8", UNIT_COUNT, 1e8},      {"100_000_000", UNIT_COUNT, 1e8},
        {"1.5k", UNIT_COUNT, 1500}, {"1.5", UNIT_COUNT, -1},       {"1,000", UNIT_COUNT, -1},
        {"-3", UNIT_COUNT, -1},     {"", UNIT_COUNT, -1},          {"nan", UNIT_COUNT, -1},
        {"0.1%", UNIT_RATE, 1e-3},  {"1e-3", UNIT_RATE, 1e-3},     {"1", UNIT_RATE, -1},
        {"0", UNIT_RATE, -1},       {"100%", UNIT_RATE, -1},       {"0,1%", UNIT_RATE, -1},
        {"1", UNIT_FRACTION, 1},    {"10", UNIT_FRACTION, -1},     {"256MiB", UNIT_BYTES, 0x1p28},
        {"1gb", UNIT_BYTES, 1e9},   {"1.5 KiB", UNIT_BYTES, 1536}, {"1 apple", UNIT_BYTES, -1},
        {"2us", UNIT_TIME, 2000},   {"2\u00b5s", UNIT_TIME, 2000}, {"2\u03bcs", UNIT_TIME, 2000},
        {"2", UNIT_TIME, -1},       {"0", UNIT_TIME, 0},
    };
    for (size_t i = 0; i < LENGTH(cases); i++) {
        double value;
        bool valid = parse_quantity("option", cases[i].typed, cases[i].kind, 0, 1e18, &value);
        assert_near(valid ? value : -1, cases[i].value, 1e-12);
    }
}

TEST(values_are_written_as_people_read_them) {
    assert_string_equal(as_bytes(1536 * 1024).text, "1.5 MiB");
    assert_string_equal(as_count(5e7).text, "50M");
    assert_string_equal(as_percent(0.004222).text, "0.422%");
    assert_string_equal(as_percent(0.9996).text, "99.96%");
    assert_string_equal(as_percent(0.9999993).text, "99.99993%");
    assert_string_equal(as_percent(1).text, "100%");
    assert_string_equal(as_time(2500).text, "2.5 us");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(values_are_read_as_people_type_them),
        cmocka_unit_test(values_are_written_as_people_read_them),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
