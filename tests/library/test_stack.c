/* The stack that batches take, measured on a thread whose stack was painted beforehand. */
#include "check.h"

#include <pthread.h>

enum { LIMIT = 16 * 1024, STACK = 256 * 1024, PAINT = 0xa7, KEYS = 3000 };

static alignas(65536) uint8_t stack[STACK];
static uint64_t values[2 * KEYS], positions[KEYS];
static bb_bytes strings[KEYS];
static uint32_t rows[KEYS];
static uint8_t bitmap[KEYS / 8], validity[KEYS / 8];
static uintptr_t top;

static void *run_batches(void *filter) {
    top = (uintptr_t)__builtin_frame_address(0);
    static bb_keys forms[5];
    forms[0] = bb_keys_u64(values, KEYS);
    forms[1] = bb_keys_u64(values, 24);
    forms[2] = bb_keys_bytes(strings, KEYS);
    forms[3] = bb_keys_with_validity(bb_keys_with_selection(forms[2], rows, KEYS), validity, 0);
    forms[4] = bb_keys_fixed(values, 16, KEYS);
    for (size_t i = 0; i < LENGTH(forms); i++) {
        bb_insert_new_batch(filter, forms[i], bitmap, nullptr);
        bb_insert_batch(filter, forms[i]);
        bb_insert_shard(filter, forms[i], 1, 2);
        bb_may_contain_batch(filter, forms[i], bitmap);
        bb_select_batch(filter, forms[i], positions);
    }
    return nullptr;
}

static size_t stack_used(bb_filter *filter) {
    run_batches(filter); /* the loader's first look-up of memcpy takes stack of its own */
    memset(stack, PAINT, sizeof stack);
    pthread_attr_t attributes;
    pthread_t thread;
    assert_int_equal(pthread_attr_init(&attributes), 0);
    assert_int_equal(pthread_attr_setstack(&attributes, stack, sizeof stack), 0);
    assert_int_equal(pthread_create(&thread, &attributes, run_batches, filter), 0);
    assert_int_equal(pthread_join(thread, nullptr), 0);
    pthread_attr_destroy(&attributes);
    size_t untouched = 0;
    while (stack[untouched] == PAINT) {
        untouched++;
    }
    return top - (uintptr_t)&stack[untouched];
}

TEST(batches_fit_in_16_kib) {
#if defined(__SANITIZE_ADDRESS__) || defined(__SANITIZE_THREAD__)
    skip(); /* sanitizers pad every frame */
#elif defined(__has_feature)
#if __has_feature(address_sanitizer) || __has_feature(thread_sanitizer)
    skip();
#endif
#endif
    for (uint32_t i = 0; i < KEYS; i++) {
        values[i] = rows[i] = i;
        strings[i] = (bb_bytes){values, i % 400};
        validity[i / 8] = 0xfe;
    }
    size_t most = 0;
    for (unsigned backend = 0; bb_backend_name(backend); backend++) {
        EACH_LAYOUT(layout) {
            for (unsigned i = 0; i < 8; i++) {
                bb_filter *filter;
                bb_options options = {.size_bytes = i % 2 ? 1 << 22 : 1 << 12,
                                      .layout = layout,
                                      .k = (unsigned[]){8, 16, 40, 8}[i / 2],
                                      .seed = layout != BB_LAYOUT_PARQUET,
                                      .concurrent = i >= 5,
                                      .backend = bb_backend_name(backend)};
                if (bb_create(&options, &filter) == BB_OK) {
                    size_t used = stack_used(filter);
                    most = used > most ? used : most;
                    bb_destroy(filter);
                }
            }
        }
    }
    print_message("at most %zu bytes\n", most);
    assert_in_range(most, 4096, LIMIT);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(batches_fit_in_16_kib)};
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
