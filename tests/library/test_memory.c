/* What the library allocates. The linker routes its allocations through the wrappers below. */
#include "check.h"

#include <sys/mman.h>
#include <unistd.h>

static long calls, failing_call = -1, blocks, mapped_bytes;

static bool granted(void) {
    return calls++ != failing_call;
}

// NOLINTBEGIN(*-reserved-identifier,cert-dcl*): the linker fixes these names
void *__real_malloc(size_t), *__wrap_malloc(size_t);
void *__real_aligned_alloc(size_t, size_t), *__wrap_aligned_alloc(size_t, size_t);
void __real_free(void *), __wrap_free(void *);
void *__real_mmap(void *, size_t, int, int, int, off_t);
void *__wrap_mmap(void *, size_t, int, int, int, off_t);
int __real_munmap(void *, size_t), __wrap_munmap(void *, size_t);

void *__wrap_malloc(size_t size) {
    return granted() ? blocks++, __real_malloc(size) : nullptr;
}

void *__wrap_aligned_alloc(size_t alignment, size_t size) {
    return granted() ? blocks++, __real_aligned_alloc(alignment, size) : nullptr;
}

void __wrap_free(void *memory) {
    blocks -= memory != nullptr;
    __real_free(memory);
}

static long whole_pages(size_t size) {
    long page = sysconf(_SC_PAGESIZE);
    return ((long)size + page - 1) / page * page;
}

void *__wrap_mmap(void *at, size_t size, int protection, int flags, int file, off_t offset) {
    if (!granted()) {
        return MAP_FAILED;
    }
    mapped_bytes += whole_pages(size);
    return __real_mmap(at, size, protection, flags, file, offset);
}

int __wrap_munmap(void *at, size_t size) {
    mapped_bytes -= whole_pages(size);
    return __real_munmap(at, size);
}
// NOLINTEND(*-reserved-identifier,cert-dcl*)

enum { LARGE = 3000000, WAYS = 6 };
static uint8_t stored[LARGE + 64];

static bb_status make(unsigned way, const bb_filter *model, bb_filter **out) {
    bb_options options = bb_options_of(model);
    switch (way) {
    case 0:
        return bb_create(&options, out);
    case 1:
        return bb_create_from_bits(&options, bb_data(model), bb_size_bytes(model), out);
    case 2:
        return bb_copy(model, out);
    case 3:
        return bb_deserialize(stored, sizeof stored, out);
    case 4:
        return bb_view(stored, sizeof stored, (const bb_filter **)out);
    default:
        return bb_load("memory.bb", out);
    }
}

TEST(running_out_is_a_status_and_leaks_nothing) {
    for (uint64_t size = LARGE / 1000; size <= LARGE; size *= 1000) {
        bb_filter *model = create((bb_options){.size_bytes = size});
        assert_ok(bb_serialize(model, stored, sizeof stored));
        assert_ok(bb_save(model, "memory.bb"));
        for (unsigned way = 0; way < WAYS; way++) {
            bb_filter *made = nullptr;
            for (long failure = 0; !made; failure++) {
                failing_call = calls + failure;
                bb_status status = make(way, model, &made);
                assert_status(status, calls > failing_call ? BB_ERROR_MEMORY : BB_OK);
                assert_true((status == BB_OK) == (made != nullptr) && (failure > 0 || !made));
            }
            failing_call = -1;
            bb_destroy(made);
        }
        bb_destroy(model);
        assert_true(blocks == 0 && mapped_bytes == 0);
    }
}

/* Repeats a call until it succeeds, with each of its allocations failing in turn. */
#define UNTIL_GRANTED(call)                                    \
    for (long failure = 0, done = false; !done; failure++) {   \
        failing_call = calls + failure;                        \
        const bb_status status = (call);                       \
        done = calls <= failing_call;                          \
        assert_status(status, done ? BB_OK : BB_ERROR_MEMORY); \
    }

TEST(a_builder_that_runs_out_keeps_its_keys_and_leaks_nothing) {
    enum { PART = 150000, PARTS = 8 };
    static uint64_t keys[PART];
    static const bb_layout layouts[] = {BB_LAYOUT_RIBBON, BB_LAYOUT_SECTORIZED};
    for (size_t i = 0; i < LENGTH(layouts); i++) {
        const bb_options options = {.capacity = 10, .fpr = 0.01, .layout = layouts[i]};
        bb_builder *builder = nullptr;
        bb_filter *filter = nullptr;
        UNTIL_GRANTED(bb_builder_create(&options, &builder))
        for (uint64_t key = 0; key < PARTS * PART; key++) {
            keys[key % PART] = key;
            if (key % PART == PART - 1) {
                UNTIL_GRANTED(bb_builder_add(builder, bb_keys_u64(keys, PART)))
            }
        }
        UNTIL_GRANTED(bb_builder_finish(builder, &filter))
        failing_call = -1;
        assert_int_equal(count_range(filter, 0, PARTS * PART), PARTS * PART);
        bb_destroy(filter);
        bb_builder_destroy(builder);
        assert_true(blocks == 0 && mapped_bytes == 0);
    }
}

TEST(a_filter_takes_its_bits_and_calls_take_nothing) {
    EACH_LAYOUT(layout) {
        bb_filter *filter = create((bb_options){.size_bytes = LARGE, .layout = layout});
        assert_int_equal(mapped_bytes, whole_pages(LARGE));
        assert_int_equal((uintptr_t)bb_data(filter) % 64, 0);
        long before = calls;
        assert_int_equal(count_range(insert_range(filter, 0, 9000), 0, 9000), 9000);
        assert_false(bb_may_contain(filter, "absent", 6));
        assert_int_equal(calls, before);
        bb_destroy(filter);
    }
}

TEST(wraps_allocate_nothing) {
    bb_filter *filter = create((bb_options){.size_bytes = LARGE}), *wrapped;
    bb_options options = bb_options_of(filter);
    assert_ok(bb_serialize(filter, stored, sizeof stored));
    bb_destroy(filter);
    long before = calls;
    bb_handle handle;
    const bb_filter *reader;
    assert_ok(bb_wrap_serialized(stored, sizeof stored, true, &handle, &reader));
    assert_ok(bb_wrap_read_only(&options, stored + 64, LARGE, &handle, &reader));
    assert_ok(bb_wrap(&options, stored + 64, LARGE, &handle, &wrapped));
    assert_ok(bb_shrink(wrapped, 0.01));
    bb_destroy(wrapped);
    assert_true(calls == before && blocks == 0);
}

TEST(shrinking_gives_the_memory_back) {
    bb_filter *filter = insert_range(create((bb_options){.size_bytes = 4 * LARGE}), 0, 500000);
    assert_ok(bb_shrink(filter, 0.01));
    assert_int_equal(mapped_bytes, 0);
    bb_destroy(filter);

    filter = insert_range(create((bb_options){.size_bytes = 4 * LARGE}), 0, 2200000);
    assert_ok(bb_shrink(filter, 0.01));
    assert_true(bb_size_bytes(filter) == LARGE && mapped_bytes == whole_pages(LARGE));
    failing_call = calls;
    assert_status(bb_shrink(filter, 0.5), BB_ERROR_MEMORY);
    assert_true(bb_size_bytes(filter) == LARGE && count_range(filter, 0, 9000) == 9000);
    bb_destroy(filter);
    assert_true(blocks == 0 && mapped_bytes == 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(running_out_is_a_status_and_leaks_nothing),
        cmocka_unit_test(a_builder_that_runs_out_keeps_its_keys_and_leaks_nothing),
        cmocka_unit_test(a_filter_takes_its_bits_and_calls_take_nothing),
        cmocka_unit_test(wraps_allocate_nothing),
        cmocka_unit_test(shrinking_gives_the_memory_back),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
