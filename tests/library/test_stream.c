/* Filters through pipes and other descriptors. */
#include "check.h"
#include "random.h"

#include <errno.h>
#include <fcntl.h>
#include <pthread.h>
#include <signal.h>
#include <sys/stat.h>
#include <unistd.h>

enum { HEADER = 64, SIZE_AT = 32 };

typedef struct {
    bb_filter *filter;
    const char *fifo;
    int descriptor, copies;
    bb_status status;
} writer;

static void *write_copies(void *argument) {
    writer *job = argument;
    int descriptor = job->fifo ? open(job->fifo, O_WRONLY) : job->descriptor;
    for (int i = 0; i < job->copies && job->status == BB_OK; i++) {
        job->status = bb_write_fd(job->filter, descriptor);
    }
    close(descriptor);
    return nullptr;
}

TEST(filters_follow_each_other_through_a_pipe) {
    const uint64_t sizes[] = {64, 262144 + 64, 9000000};
    for (size_t i = 0; i < LENGTH(sizes); i++) {
        int ends[2];
        assert_int_equal(pipe(ends), 0);
        writer job = {
            .filter = insert_range(create((bb_options){.size_bytes = sizes[i]}), 0, sizes[i] / 16),
            .descriptor = ends[1],
            .copies = 2};
        pthread_t thread;
        pthread_create(&thread, nullptr, write_copies, &job);
        bb_filter *received;
        for (int copy = 0; copy < job.copies; copy++) {
            assert_ok(bb_read_fd(ends[0], &received));
            assert_same_bits(received, job.filter);
            bb_destroy(received);
        }
        assert_status(bb_read_fd(ends[0], &received), BB_ERROR_TRUNCATED);
        pthread_join(thread, nullptr);
        assert_ok(job.status);
        close(ends[0]);
        bb_destroy(job.filter);
    }
}

TEST(a_named_pipe_loads_and_must_end_with_its_filter) {
    unlink("stream.fifo");
    assert_int_equal(mkfifo("stream.fifo", 0600), 0);
    for (int copies = 1; copies <= 2; copies++) {
        writer job = {.filter = insert_range(create((bb_options){.size_bytes = 640}), 0, 500),
                      .fifo = "stream.fifo",
                      .copies = copies};
        pthread_t thread;
        pthread_create(&thread, nullptr, write_copies, &job);
        bb_filter *loaded;
        assert_status(bb_load(job.fifo, &loaded), copies == 1 ? BB_OK : BB_ERROR_CORRUPT);
        pthread_join(thread, nullptr);
        if (copies == 1) {
            assert_same_bits(loaded, job.filter);
        }
        bb_destroy(loaded), bb_destroy(job.filter);
    }
    unlink("stream.fifo");
}

TEST(a_stated_size_is_not_believed) {
    uint8_t stored[HEADER + 1024];
    bb_filter *filter = create((bb_options){.size_bytes = 1024}), *received;
    assert_ok(bb_serialize(filter, stored, sizeof stored));
    uint64_t size = BB_MAX_SIZE_BYTES, checksum;
    memcpy(stored + SIZE_AT, &size, sizeof size);
    checksum = XXH3_64bits(stored, HEADER - sizeof checksum);
    memcpy(stored + HEADER - sizeof checksum, &checksum, sizeof checksum);
    int ends[2];
    assert_int_equal(pipe(ends), 0);
    assert_int_equal(write(ends[1], stored, sizeof stored), sizeof stored);
    close(ends[1]);
    assert_status(bb_read_fd(ends[0], &received), BB_ERROR_TRUNCATED);
    close(ends[0]);
    bb_destroy(filter);
}

TEST(a_filter_sits_anywhere_in_a_file) {
    bb_filter *filter = insert_range(create((bb_options){.size_bytes = 640}), 0, 500), *again;
    int file = open("embedded.bin", O_RDWR | O_CREAT | O_TRUNC | O_APPEND, 0600);
    if (file < 0) {
        fail_with("cannot create %s", "embedded.bin");
        return;
    }
    assert_int_equal(write(file, "abc", 3), 3);
    assert_ok(bb_write_fd(filter, file));
    assert_int_equal(write(file, "z", 1), 1);
    assert_int_equal(lseek(file, 3, SEEK_SET), 3);
    assert_ok(bb_read_fd(file, &again));
    assert_same_bits(again, filter);
    char next = 0;
    assert_true(read(file, &next, 1) == 1 && next == 'z');
    close(file);
    bb_destroy(filter), bb_destroy(again);
}

TEST(a_concurrent_filter_goes_out_whole_beside_inserts) {
    int ends[2];
    assert_int_equal(pipe(ends), 0);
    writer job = {.filter = create((bb_options){.size_bytes = 1 << 20, .concurrent = true}),
                  .descriptor = ends[1],
                  .copies = 4};
    insert_range(job.filter, 0, 1000);
    pthread_t thread;
    pthread_create(&thread, nullptr, write_copies, &job);
    for (int copy = 0; copy < job.copies; copy++) {
        /* The writer is stuck in mid-filter on the full pipe meanwhile. */
        insert_range(job.filter, (uint64_t)copy << 32, 100000);
        bb_filter *received;
        assert_ok(bb_read_fd(ends[0], &received));
        assert_int_equal(count_range(received, 0, 1000), 1000);
        bb_destroy(received);
    }
    pthread_join(thread, nullptr);
    close(ends[0]);
    bb_destroy(job.filter);
}

TEST(bad_descriptors_leave_their_cause_in_errno) {
    bb_filter *filter = create((bb_options){.size_bytes = 64}), *received;
    assert_true(bb_write_fd(filter, -1) == BB_ERROR_IO && errno == EBADF);
    assert_true(bb_read_fd(-1, &received) == BB_ERROR_IO && errno == EBADF && !received);
    int ends[2];
    assert_int_equal(pipe(ends), 0);
    close(ends[0]);
    assert_true(bb_write_fd(filter, ends[1]) == BB_ERROR_IO && errno == EPIPE);
    close(ends[1]);
    bb_destroy(filter);
}

int main(void) {
    signal(SIGPIPE, SIG_IGN);
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(filters_follow_each_other_through_a_pipe),
        cmocka_unit_test(a_named_pipe_loads_and_must_end_with_its_filter),
        cmocka_unit_test(a_stated_size_is_not_believed),
        cmocka_unit_test(a_filter_sits_anywhere_in_a_file),
        cmocka_unit_test(a_concurrent_filter_goes_out_whole_beside_inserts),
        cmocka_unit_test(bad_descriptors_leave_their_cause_in_errno),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
