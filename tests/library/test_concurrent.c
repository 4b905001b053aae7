/* Threads on one filter. CI also runs this under ThreadSanitizer. */
#include "check.h"

#include <pthread.h>
#include <sched.h>
#include <stdatomic.h>

/* All but window, which comes last. */
static bool can_be_shared(bb_layout layout) {
    const bb_options options = {.size_bytes = 64, .layout = layout, .concurrent = true};
    return bb_plan_filter(&options, &(bb_plan){0}) != BB_ERROR_UNSUPPORTED;
}

#define EACH_SHARED_LAYOUT(layout) EACH_LAYOUT(layout) if (can_be_shared(layout))

enum { THREADS = 4, KEYS = 40000, STEP = 100, SIZE = 4 * KEYS };

static uint64_t keys[KEYS];
static bb_filter *filter;
static atomic_uint next_thread, faults, told_new[KEYS];
static atomic_size_t published;

/* Without it, the first thread could finish before the last has started, and nothing would race. */
static unsigned wait_for_the_others(void) {
    unsigned own = atomic_fetch_add(&next_thread, 1);
    while (atomic_load(&next_thread) < THREADS) {
        sched_yield();
    }
    return own;
}

static void *race_to_insert(void *unused) {
    bool batches = wait_for_the_others() % 2;
    for (size_t first = 0; first < KEYS; first += STEP) {
        uint8_t bitmap[STEP / 8 + 1] = {0};
        if (batches) {
            bb_insert_new_batch(filter, bb_keys_u64(keys + first, STEP), bitmap, nullptr);
        }
        for (size_t i = 0; i < STEP; i++) {
            bool was_new = bitmap[i / 8] >> i % 8 & 1;
            if (!batches) {
                bb_insert_new_u64(filter, keys[first + i], &was_new);
            }
            told_new[first + i] += was_new;
        }
    }
    return unused;
}

static void *insert_a_share(void *unused) {
    size_t share = KEYS / THREADS, first = share * wait_for_the_others();
    bb_insert_u64_batch(filter, keys + first, share / 2);
    for (size_t i = share / 2; i < share; i++) {
        bb_insert_u64(filter, keys[first + i]);
    }
    return unused;
}

static void *insert_a_shard(void *unused) {
    bb_insert_shard(filter, bb_keys_u64(keys, KEYS), wait_for_the_others(), THREADS);
    return unused;
}

/* Readers must find whatever the writer has announced, also in a snapshot. */
static void *write_or_read(void *unused) {
    unsigned role = wait_for_the_others();
    for (size_t end = 0; end < KEYS;) {
        if (role == 0) {
            bb_insert_u64_batch(filter, keys + end, STEP);
            atomic_store(&published, end += STEP);
        } else if ((end = atomic_load(&published)) > 0) {
            uint8_t bitmap[STEP / 8 + 1];
            bb_filter *snapshot = nullptr;
            faults += role == 1 && bb_copy(filter, &snapshot) != BB_OK;
            const bb_filter *read = snapshot ? snapshot : filter;
            faults += bb_may_contain_u64_batch(read, keys + end - STEP, STEP, bitmap) != STEP;
            faults += !bb_may_contain_u64(read, keys[end - 1]);
            bb_destroy(snapshot);
        }
    }
    return unused;
}

/* However the threads divide the keys, the bits must be those of one thread inserting them all. */
static void run_threads(bb_options options, void *(*work)(void *)) {
    filter = create(options);
    next_thread = 0;
    published = 0;
    pthread_t threads[THREADS];
    for (size_t i = 0; i < THREADS; i++) {
        assert_int_equal(pthread_create(&threads[i], nullptr, work, nullptr), 0);
    }
    for (size_t i = 0; i < THREADS; i++) {
        pthread_join(threads[i], nullptr);
    }
    options.concurrent = false;
    bb_filter *alone = insert_range(create(options), 0, KEYS);
    assert_same_bits(filter, alone);
    assert_int_equal(faults, 0);
    bb_destroy(filter), bb_destroy(alone);
}

TEST(no_bit_is_lost) {
    for (unsigned backend = 0; bb_backend_name(backend); backend++) {
        EACH_SHARED_LAYOUT(layout) {
            bb_options options = {
                .size_bytes = SIZE, .layout = layout, .backend = bb_backend_name(backend)};
            run_threads(options, insert_a_shard);
            options.concurrent = true;
            run_threads(options, insert_a_share);
            run_threads(options, write_or_read);
        }
    }
}

TEST(one_racer_at_least_is_told_that_a_key_is_new) {
    EACH_SHARED_LAYOUT(layout) {
        /* So sparse that there is no false positive among these keys. */
        run_threads((bb_options){.size_bytes = 1 << 25, .layout = layout, .concurrent = true},
                    race_to_insert);
        for (size_t i = 0; i < KEYS; i++) {
            assert_true(atomic_exchange(&told_new[i], 0) >= 1);
        }
    }
}

/* Owners write without atomics, so a byte outside the range could undo another's write. */
TEST(a_shard_stays_in_its_range) {
    enum { SHARDS = 7, LINES = SIZE / 64, SHARE = (LINES + SHARDS - 1) / SHARDS * 64 };
    for (unsigned backend = 0; bb_backend_name(backend); backend++) {
        EACH_SHARED_LAYOUT(layout) {
            bb_options options = {
                .size_bytes = SIZE, .layout = layout, .backend = bb_backend_name(backend)};
            bb_filter *whole = insert_range(create(options), 0, KEYS), *part = create(options);
            const uint8_t *all = bb_data(whole), *own = bb_data(part);
            for (unsigned shard = 0; shard < SHARDS; shard++) {
                assert_ok(bb_clear(part));
                assert_ok(bb_insert_shard(part, bb_keys_u64(keys, KEYS), shard, SHARDS));
                size_t wrong = 0;
                for (size_t i = 0; i < SIZE; i++) {
                    wrong += own[i] != (i / SHARE == shard ? all[i] : 0);
                }
                assert_int_equal(wrong, 0);
            }
            bb_destroy(whole), bb_destroy(part);
        }
    }
}

TEST(overlapping_windows_are_never_shared) {
    bb_options options = {.size_bytes = SIZE, .layout = BB_LAYOUT_WINDOW};
    bb_filter *window = create(options), *shared;
    assert_status(bb_set_concurrent(window, true), BB_ERROR_UNSUPPORTED);
    assert_status(bb_insert_shard(window, bb_keys_u64(keys, KEYS), 0, 2), BB_ERROR_UNSUPPORTED);
    assert_true(bb_estimate(window).fill == 0);
    options.concurrent = true;
    assert_status(bb_create(&options, &shared), BB_ERROR_UNSUPPORTED);
    bb_destroy(window);
}

int main(void) {
    for (size_t i = 0; i < KEYS; i++) {
        keys[i] = i;
    }
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(no_bit_is_lost),
        cmocka_unit_test(a_shard_stays_in_its_range),
        cmocka_unit_test(overlapping_windows_are_never_shared),
        cmocka_unit_test(one_racer_at_least_is_told_that_a_key_is_new),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
