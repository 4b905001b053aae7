/* cmocka, and what the unit tests share. */
#ifndef TEST_CHECK_H
#define TEST_CHECK_H

#include <blockbloom.h>
#include <math.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* The command has a `fail` of its own, so cmocka's gives way. */
#pragma push_macro("fail")
#undef fail
#include <cmocka.h>
#undef fail
#pragma pop_macro("fail")
#define fail_with(...) (print_error(__VA_ARGS__), print_error("\n"), _fail(__FILE__, __LINE__))

#define TEST(name) static void name(void **)
#define LENGTH(array) (sizeof(array) / sizeof((array)[0]))
/* Those that take inserts. */
#define EACH_LAYOUT(layout)                            \
    for (bb_layout layout = 1; bb_layout_name(layout); \
         layout = (bb_layout)(layout + (layout + 1 == BB_LAYOUT_RIBBON ? 2U : 1U)))

#define assert_ok(status) assert_string_equal(bb_status_message(status), "success")
#define assert_status(status, expected) \
    assert_string_equal(bb_status_message(status), bb_status_message(expected))
#define assert_near(value, expected, share) check_near(value, expected, share, #value, __LINE__)

static inline void check_near(double value, double expected, double share, const char *what,
                              int line) {
    if (!(fabs(value - expected) <= share * fabs(expected))) {
        fail_with("line %d: %s is %g, not within %g%% of %g", line, what, value, 100 * share,
                  expected);
    }
}

static inline bb_filter *create(bb_options options) {
    bb_filter *filter;
    assert_ok(bb_create(&options, &filter));
    return filter;
}

static inline void assert_same_bits(const bb_filter *a, const bb_filter *b) {
    assert_int_equal(bb_size_bytes(a), bb_size_bytes(b));
    assert_true(memcmp(bb_data(a), bb_data(b), bb_size_bytes(a)) == 0);
}

/* Gives the keys first, first + 1, ... shifted left to a batch insert, or else counts how many of
 * them pass. */
static inline uint64_t run_range(bb_filter *filter, bool insert, uint64_t first, uint64_t count,
                                 unsigned shift) {
    uint64_t keys[1024], passed = 0;
    uint8_t bitmap[LENGTH(keys) / 8];
    for (uint64_t done = 0; done < count; done += LENGTH(keys)) {
        size_t n = count - done < LENGTH(keys) ? count - done : LENGTH(keys);
        for (size_t i = 0; i < n; i++) {
            keys[i] = (first + done + i) << shift;
        }
        if (insert) {
            assert_ok(bb_insert_u64_batch(filter, keys, n));
        } else {
            passed += bb_may_contain_u64_batch(filter, keys, n, bitmap);
        }
    }
    return passed;
}

static inline bb_filter *insert_range(bb_filter *filter, uint64_t first, uint64_t count) {
    run_range(filter, true, first, count, 0);
    return filter;
}

static inline uint64_t count_range(const bb_filter *filter, uint64_t first, uint64_t count) {
    return run_range((bb_filter *)filter, false, first, count, 0);
}

/* The contents, with a NUL after them. The caller frees them. */
static inline char *read_file(const char *path, size_t *size) {
    FILE *in = fopen(path, "rb");
    const long length = in && fseek(in, 0, SEEK_END) == 0 ? ftell(in) : -1;
    if (length < 0) {
        fail_with("cannot read %s", path);
        abort();
    }
    *size = (size_t)length;
    assert_int_equal(fseek(in, 0, SEEK_SET), 0);
    char *contents = calloc(*size + 1, 1);
    assert_int_equal(fread(contents, 1, *size, in), *size);
    fclose(in);
    return contents;
}

static inline const char *write_file(const char *path, const void *contents, size_t size) {
    FILE *out = fopen(path, "wb");
    if (!out) {
        fail_with("cannot write %s", path);
        abort();
    }
    assert_int_equal(fwrite(contents, 1, size, out), size);
    assert_int_equal(fclose(out), 0);
    return path;
}

#endif
