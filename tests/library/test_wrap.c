/* Filters over the caller's memory. */
#include "check.h"

#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

enum { SIZE = 4096 + 192, KEYS = 3000, HEADER = 64, FENCE = 0xa5 };

static void check_build_in_place(bb_options options, size_t offset) {
    alignas(64) static uint8_t arena[64 + SIZE + 64];
    bb_filter *direct = insert_range(create(options), 0, KEYS), *wrapped;
    options = bb_options_of(direct);
    uint8_t *bits = memset((uint8_t *)memset(arena, FENCE, sizeof arena) + offset, 0, SIZE);
    bb_handle handle;
    assert_ok(bb_wrap(&options, bits, SIZE, &handle, &wrapped));
    insert_range(wrapped, 0, KEYS - 100);
    bb_destroy(wrapped);

    assert_ok(bb_wrap(&options, bits, SIZE, &handle, &wrapped));
    for (uint64_t key = KEYS - 100; key < KEYS; key++) {
        assert_ok(bb_insert_u64(wrapped, key));
    }
    assert_ptr_equal(bb_data(wrapped), bits);
    assert_same_bits(wrapped, direct);
    assert_true(bits[-1] == FENCE && bits[SIZE] == FENCE);

    const bb_filter *reader;
    assert_ok(bb_wrap_read_only(&options, bits, SIZE, &handle, &reader));
    assert_int_equal(count_range(reader, 0, 3 * KEYS), count_range(direct, 0, 3 * KEYS));
    assert_true(bb_may_contain_u64(reader, 7) &&
                bb_estimate(reader).fpr == bb_estimate(direct).fpr);
    assert_status(bb_insert_u64((bb_filter *)reader, KEYS), BB_ERROR_READ_ONLY);
    bb_destroy(direct);
}

TEST(a_wrap_builds_and_probes_in_place_at_any_alignment) {
    const size_t offsets[] = {1, 8, 19, 32, 64};
    for (unsigned backend = 0; bb_backend_name(backend); backend++) {
        EACH_LAYOUT(layout) {
            for (size_t i = 0; i < LENGTH(offsets); i++) {
                bb_options options = {
                    .size_bytes = SIZE, .layout = layout, .backend = bb_backend_name(backend)};
                check_build_in_place(options, offsets[i]);
                options.concurrent = offsets[i] % 8 == 0 && layout != BB_LAYOUT_WINDOW;
                options.hash = layout == BB_LAYOUT_PARQUET ? BB_HASH_PARQUET : BB_HASH_STIRRED;
                check_build_in_place(options, offsets[i]);
            }
        }
    }
}

TEST(nothing_about_raw_bits_is_guessed) {
    static uint64_t bits[9];
    const struct {
        bb_options options;
        size_t size;
        bb_status status;
    } cases[] = {
        {{.layout = BB_LAYOUT_PARQUET}, 64, BB_OK},
        {{.layout = BB_LAYOUT_WINDOW, .hash = BB_HASH_FOLDED}, 64, BB_ERROR_K},
        {{.k = 8, .hash = BB_HASH_FOLDED}, 64, BB_ERROR_LAYOUT},
        {{.layout = BB_LAYOUT_SECTORIZED, .k = 8}, 64, BB_ERROR_HASH},
        {{.layout = BB_LAYOUT_WINDOW}, 64, BB_ERROR_HASH},
        {{.layout = BB_LAYOUT_SECTORIZED, .hash = BB_HASH_FOLDED}, 64, BB_ERROR_K},
        {{.layout = BB_LAYOUT_PARQUET, .hash = BB_HASH_FOLDED}, 64, BB_ERROR_HASH},
        {{.layout = BB_LAYOUT_PARQUET, .seed = 1}, 64, BB_ERROR_SEED},
        {{.layout = BB_LAYOUT_PARQUET, .backend = "sse9"}, 64, BB_ERROR_BACKEND},
        {{.layout = BB_LAYOUT_PARQUET}, 0, BB_ERROR_BUFFER},
        {{.layout = BB_LAYOUT_PARQUET}, 48, BB_ERROR_BUFFER},
    };
    for (size_t i = 0; i < LENGTH(cases); i++) {
        const bb_options *options = &cases[i].options;
        bb_handle handle;
        bb_filter *wrapped, *copied;
        const bb_filter *reader;
        assert_status(bb_wrap(options, bits, cases[i].size, &handle, &wrapped), cases[i].status);
        assert_status(bb_wrap_read_only(options, bits, cases[i].size, &handle, &reader),
                      cases[i].status);
        assert_status(bb_create_from_bits(options, bits, cases[i].size, &copied), cases[i].status);
        assert_true(cases[i].status == BB_OK ? wrapped && reader && copied
                                             : !wrapped && !reader && !copied);
        bb_destroy(copied);
    }
}

TEST(missing_arguments_and_misaligned_atomics_are_refused) {
    static uint64_t bits[9];
    bb_options options = {.layout = BB_LAYOUT_PARQUET};
    bb_handle handle;
    bb_filter *filter;
    const bb_filter *reader;
    const bb_status attempts[] = {bb_wrap(nullptr, bits, 64, &handle, &filter),
                                  bb_wrap(&options, nullptr, 64, &handle, &filter),
                                  bb_wrap(&options, bits, 64, nullptr, &filter),
                                  bb_wrap(&options, bits, 64, &handle, nullptr),
                                  bb_wrap_read_only(&options, bits, 64, &handle, nullptr),
                                  bb_wrap_serialized(nullptr, 64, false, &handle, &reader),
                                  bb_wrap_serialized(bits, 64, false, nullptr, &reader),
                                  bb_wrap_serialized(bits, 64, false, &handle, nullptr)};
    for (size_t i = 0; i < LENGTH(attempts); i++) {
        assert_status(attempts[i], BB_ERROR_ARGUMENT);
    }
    assert_ok(bb_wrap(&options, (char *)bits + 4, 64, &handle, &filter));
    assert_status(bb_set_concurrent(filter, true), BB_ERROR_ALIGNMENT);
    options.concurrent = true;
    assert_status(bb_wrap(&options, (char *)bits + 4, 64, &handle, &filter), BB_ERROR_ALIGNMENT);
}

static uint8_t *map_zeroes(size_t size, int flags) {
    uint8_t *mapped = mmap(nullptr, size, PROT_READ | PROT_WRITE, flags | MAP_ANONYMOUS, -1, 0);
    assert_true(mapped != MAP_FAILED);
    return mapped;
}

TEST(a_wrap_touches_none_of_the_bits) {
    size_t page = (size_t)sysconf(_SC_PAGESIZE), size = 4 * page;
    uint8_t *mapped = map_zeroes(page + size, MAP_PRIVATE), *stored = mapped + page - HEADER;
    bb_filter *filter = create((bb_options){.size_bytes = size}), *wrapped;
    bb_options options = bb_options_of(filter);
    assert_ok(bb_serialize(filter, stored, HEADER + size));
    assert_int_equal(mprotect(mapped + page, size, PROT_NONE), 0);
    bb_handle handle;
    const bb_filter *reader;
    assert_ok(bb_wrap(&options, mapped + page, size, &handle, &wrapped));
    assert_ok(bb_wrap_read_only(&options, mapped + page, size, &handle, &reader));
    assert_ok(bb_wrap_serialized(stored, HEADER + size, false, &handle, &reader));
    assert_ptr_equal(bb_data(reader), mapped + page);
    munmap(mapped, page + size);
    bb_destroy(filter);
}

TEST(a_wrapped_filter_is_stored_where_it_is) {
    static uint8_t buffer[HEADER + SIZE + 8], expected[HEADER + SIZE];
    bb_filter *direct = insert_range(create((bb_options){.size_bytes = SIZE}), 0, KEYS), *wrapped;
    assert_ok(bb_serialize(direct, expected, sizeof expected));
    bb_options options = bb_options_of(direct);
    bb_handle handle;
    assert_ok(bb_wrap(&options, buffer + HEADER, SIZE, &handle, &wrapped));
    insert_range(wrapped, 0, KEYS);
    assert_status(bb_serialize(wrapped, buffer + 8, sizeof expected), BB_ERROR_ARGUMENT);
    assert_ok(bb_serialize(wrapped, buffer, sizeof buffer));
    assert_memory_equal(buffer, expected, sizeof expected);
    bb_destroy(direct);
}

TEST(processes_share_a_concurrent_filter) {
    uint8_t *bits = map_zeroes(SIZE, MAP_SHARED);
    bb_filter *direct = insert_range(create((bb_options){.size_bytes = SIZE}), 0, KEYS), *shared;
    bb_options options = bb_options_of(direct);
    options.concurrent = true;
    pid_t child = fork();
    bb_handle handle;
    assert_ok(bb_wrap(&options, bits, SIZE, &handle, &shared));
    insert_range(shared, child ? 0 : KEYS / 2, KEYS / 2);
    if (child == 0) {
        _exit(0);
    }
    assert_int_equal(waitpid(child, nullptr, 0), child);
    assert_same_bits(shared, direct);
    munmap(bits, SIZE);
    bb_destroy(direct);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_wrap_builds_and_probes_in_place_at_any_alignment),
        cmocka_unit_test(nothing_about_raw_bits_is_guessed),
        cmocka_unit_test(missing_arguments_and_misaligned_atomics_are_refused),
        cmocka_unit_test(a_wrap_touches_none_of_the_bits),
        cmocka_unit_test(a_wrapped_filter_is_stored_where_it_is),
        cmocka_unit_test(processes_share_a_concurrent_filter),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
