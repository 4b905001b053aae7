/* Damaged files, failed saves, and views. */
#include "check.h"
#include "random.h"

#include <blockbloom_inline.h>
#include <errno.h>
#include <fcntl.h>
#include <glob.h>
#include <signal.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

enum { HEADER = 64, BITS = 128, FILE_BYTES = HEADER + BITS, KEYS = 50 };

static void store_small(uint8_t file[FILE_BYTES]) {
    bb_filter *filter = insert_range(create((bb_options){.size_bytes = BITS}), 0, KEYS);
    assert_status(bb_serialize(filter, file, FILE_BYTES - 1), BB_ERROR_BUFFER);
    assert_ok(bb_serialize(filter, file, FILE_BYTES));
    bb_destroy(filter);
}

static void assert_refused(const uint8_t *file, size_t size, bb_status expected) {
    bb_filter *copied, *loaded;
    const bb_filter *viewed;
    assert_status(bb_deserialize(file, size, &copied), expected);
    assert_status(bb_view(file, size, &viewed), expected);
    assert_status(bb_load(write_file("damaged.bb", file, size), &loaded), expected);
    assert_true(!copied && !viewed && !loaded);

    bb_handle handle;
    const uint8_t untouched[sizeof handle] = {0};
    memset(&handle, 0, sizeof handle);
    assert_status(bb_wrap_serialized(file, size, true, &handle, &viewed), expected);
    assert_null(viewed);
    assert_memory_equal(&handle, untouched, sizeof handle);
    int ends[2];
    assert_true(pipe(ends) == 0 && write(ends[1], file, size) == (ssize_t)size);
    close(ends[1]);
    assert_status(bb_read_fd(ends[0], &loaded), expected);
    close(ends[0]);
}

TEST(every_truncation_and_flipped_bit_is_named) {
    uint8_t file[FILE_BYTES];
    store_small(file);
    for (size_t size = 0; size < FILE_BYTES; size++) {
        assert_refused(file, size, BB_ERROR_TRUNCATED);
    }
    for (size_t bit = 0; bit < 8 * sizeof file; bit++) {
        file[bit / 8] ^= (uint8_t)(1U << bit % 8);
        assert_refused(file, FILE_BYTES,
                       bit < 64                ? BB_ERROR_NOT_A_FILTER
                       : bit != 65 && bit < 96 ? BB_ERROR_VERSION
                                               : BB_ERROR_CORRUPT);
        bb_handle handle;
        const bb_filter *unchecked;
        assert_int_equal(bb_wrap_serialized(file, FILE_BYTES, false, &handle, &unchecked) == BB_OK,
                         bit / 8 >= HEADER);
        file[bit / 8] ^= (uint8_t)(1U << bit % 8);
    }
}

TEST(a_header_with_a_valid_checksum_is_still_checked) {
    const struct {
        size_t offset, size;
        uint64_t value;
        bb_status status;
    } lies[] = {
        {8, 4, 3, BB_ERROR_VERSION},
        {8, 4, 1, BB_ERROR_CORRUPT},
        {12, 4, 77, BB_ERROR_VERSION},
        {12, 4, 0, BB_ERROR_CORRUPT},
        {20, 4, 77, BB_ERROR_VERSION},
        {20, 4, 0, BB_ERROR_CORRUPT},
        {48, 4, 77, BB_ERROR_VERSION},
        {50, 2, 2, BB_ERROR_VERSION},
        {48, 4, 0x10002, BB_ERROR_CORRUPT},    /* integers in lower case */
        {52, 4, 0x40000000, BB_ERROR_CORRUPT}, /* a rate of 2 */
        {52, 4, 0x80000000, BB_ERROR_CORRUPT}, /* -0 */
        {52, 4, 0x7fc00000, BB_ERROR_CORRUPT}, /* NaN */
        {16, 4, 5, BB_ERROR_CORRUPT},
        {20, 4, 2, BB_ERROR_CORRUPT},
        {32, 8, 0, BB_ERROR_CORRUPT},
        {32, 8, 100, BB_ERROR_CORRUPT},
        {32, 8, UINT64_C(1) << 40, BB_ERROR_TRUNCATED},
        {32, 8, UINT64_MAX - 63, BB_ERROR_TRUNCATED},
    };
    for (size_t i = 0; i < LENGTH(lies); i++) {
        uint8_t file[FILE_BYTES];
        store_small(file);
        memcpy(file + lies[i].offset, &lies[i].value, lies[i].size);
        uint64_t checksum = XXH3_64bits(file, HEADER - sizeof checksum);
        memcpy(file + HEADER - sizeof checksum, &checksum, sizeof checksum);
        assert_refused(file, FILE_BYTES, lies[i].status);
    }
}

TEST(files_keep_their_labels_in_the_oldest_version_that_can) {
    const struct {
        bb_options options;
        float rate;
        int version;
    } cases[] = {
        {{.fpr = 0.01}, 0.01F, 2},
        {{.fpr = 0.01, .stated_fpr = 0.02F, .lowercased = true}, 0.02F, 2},
        {{.size_bytes = 64}, 0, 2},
        {{.fpr = 0.01, .hash = BB_HASH_STIRRED}, 0, 1},
        {{.fpr = 0.01, .layout = BB_LAYOUT_PARQUET}, 0, 1},
        {{.fpr = 0.01, .hash = BB_HASH_STIRRED, .key_form = BB_KEY_FORM_BYTES}, 0.01F, 2},
        {{.size_bytes = 64, .hash = BB_HASH_STIRRED, .stated_fpr = 0.5F}, 0.5F, 2},
        {{.size_bytes = 64, .hash = BB_HASH_STIRRED, .lowercased = true}, 0, 2},
    };
    for (size_t i = 0; i < LENGTH(cases); i++) {
        uint8_t file[FILE_BYTES];
        bb_filter *filter = create(cases[i].options), *loaded;
        assert_ok(bb_serialize(filter, file, sizeof file));
        assert_int_equal(file[8], cases[i].version);
        assert_ok(bb_deserialize(file, sizeof file, &loaded));
        assert_true(bb_options_of(loaded).stated_fpr == cases[i].rate);
        assert_int_equal(bb_options_of(loaded).lowercased, cases[i].options.lowercased);
        bb_destroy(filter), bb_destroy(loaded);
    }
}

TEST(merging_and_shrinking_keep_labels_true) {
    bb_filter *filter = create((bb_options){.capacity = 10000, .fpr = 0.01, .foldable = true});
    bb_options options = bb_options_of(filter);
    options.stated_fpr = 0.5F;
    bb_filter *looser = create(options);
    options.lowercased = true;
    bb_filter *lowercased = create(options);
    assert_status(bb_merge(filter, lowercased), BB_ERROR_MISMATCH);
    assert_ok(bb_merge(filter, looser));
    assert_true(bb_options_of(filter).stated_fpr == 0.01F);
    assert_ok(bb_shrink(insert_range(filter, 0, 100), 0.05));
    assert_true(bb_options_of(filter).stated_fpr == 0.05F);
    bb_destroy(filter), bb_destroy(looser), bb_destroy(lowercased);
}

TEST(a_mapped_view_answers_and_refuses_every_write) {
    uint8_t file[FILE_BYTES], bitmap;
    store_small(file);
    int descriptor = open(write_file("view.bb", file, sizeof file), O_RDONLY);
    uint8_t *mapped = mmap(nullptr, sizeof file, PROT_READ, MAP_PRIVATE, descriptor, 0);
    const bb_filter *view;
    assert_ok(bb_view(mapped, sizeof file, &view));
    assert_ptr_equal(bb_data(view), mapped + HEADER);
    assert_int_equal(count_range(view, 0, KEYS), KEYS);

    bb_filter *forced = (bb_filter *)view, *copy;
    bb_inline fast = {0};
    assert_ok(bb_inline_open(view, &fast));
    const uint64_t key = 1000;
    bool was_new;
    const bb_status attempts[] = {
        bb_insert(forced, "a", 1),
        bb_insert_u64(forced, key),
        bb_insert_hash(forced, key),
        bb_insert_new(forced, "a", 1, &was_new),
        bb_insert_new_u64(forced, key, &was_new),
        bb_insert_u64_batch(forced, &key, 1),
        bb_insert_new_batch(forced, bb_keys_u64(&key, 1), &bitmap, nullptr),
        bb_insert_shard(forced, bb_keys_u64(&key, 1), 0, 1),
        bb_inline_insert(&fast, key),
        bb_merge(forced, view),
        bb_clear(forced),
        bb_intersect(forced, view),
        bb_shrink(forced, 0.5),
        bb_set_concurrent(forced, true)};
    for (size_t i = 0; i < LENGTH(attempts); i++) {
        assert_status(attempts[i], BB_ERROR_READ_ONLY);
    }
    assert_ok(bb_copy(view, &copy));
    assert_ok(bb_insert_u64(copy, key));
    bb_destroy(copy), bb_destroy(view);
    munmap(mapped, sizeof file);
    close(descriptor);
}

static void assert_file_holds(const char *path, const bb_filter *filter) {
    bb_filter *loaded;
    assert_ok(bb_load(path, &loaded));
    assert_same_bits(loaded, filter);
    bb_destroy(loaded);
}

TEST(large_filters_survive_a_file) {
    for (int concurrent = 0; concurrent < 2; concurrent++) {
        bb_filter *filter = create((bb_options){.size_bytes = 2500000, .concurrent = concurrent});
        assert_ok(bb_save(insert_range(filter, 0, 1000000), "large.bb"));
        assert_file_holds("large.bb", filter);
        bb_destroy(filter);
    }
}

/* A limit on file sizes stands in for a full disk, or with its signal left on, for a kill. */
static int save_under_limit(const bb_filter *filter, bool killed) {
    pid_t child = fork();
    if (child == 0) {
        signal(SIGXFSZ, killed ? SIG_DFL : SIG_IGN);
        setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
        setrlimit(RLIMIT_FSIZE, &(struct rlimit){400000, 400000});
        _exit(bb_save(filter, "atomic.bb") == BB_ERROR_IO && errno == EFBIG ? 0 : 1);
    }
    int status;
    assert_int_equal(waitpid(child, &status, 0), child);
    return status;
}

static size_t remove_temporaries(void) {
    glob_t found = {0};
    glob(".blockbloom-*.tmp", 0, nullptr, &found);
    size_t count = found.gl_pathc;
    for (size_t i = 0; i < count; i++) {
        unlink(found.gl_pathv[i]);
    }
    globfree(&found);
    return count;
}

TEST(a_failed_save_leaves_the_old_file_whole) {
    bb_filter *old = insert_range(create((bb_options){.size_bytes = 4096}), 0, 100);
    bb_filter *larger = create((bb_options){.size_bytes = 1000000});
    assert_ok(bb_save(old, "atomic.bb"));
    assert_int_equal(save_under_limit(larger, false), 0);
    assert_int_equal(remove_temporaries(), 0);
    int status = save_under_limit(larger, true);
    assert_true(WIFSIGNALED(status));
    remove_temporaries();
    assert_file_holds("atomic.bb", old);
    bb_destroy(old), bb_destroy(larger);
}

TEST(saving_keeps_links_and_permissions) {
    bb_filter *filter = insert_range(create((bb_options){.size_bytes = 64}), 0, 5);
    unlink("link.bb");
    assert_int_equal(chmod(write_file("private.bb", "", 0), 0600), 0);
    assert_int_equal(symlink("private.bb", "link.bb"), 0);
    assert_ok(bb_save(filter, "link.bb"));
    assert_file_holds("private.bb", filter);
    struct stat info;
    assert_true(stat("private.bb", &info) == 0 && (info.st_mode & 0777) == 0600);
    bb_destroy(filter);
}

TEST(saving_follows_a_link_to_a_file_that_is_not_there_yet) {
    bb_filter *filter = insert_range(create((bb_options){.size_bytes = 64}), 0, 5);
    mkdir("links", 0777);
    unlink("first.bb"), unlink("links/second.bb"), unlink("links/end.bb"), unlink("loop.bb");
    assert_true(symlink("links/second.bb", "first.bb") == 0 &&
                symlink("end.bb", "links/second.bb") == 0 && symlink("loop.bb", "loop.bb") == 0);
    assert_ok(bb_save(filter, "first.bb"));
    assert_file_holds("links/end.bb", filter);
    assert_true(bb_save(filter, "loop.bb") == BB_ERROR_IO && errno == ELOOP);
    bb_destroy(filter);
}

TEST(saving_refuses_a_read_only_file) {
    bb_filter *old = insert_range(create((bb_options){.size_bytes = 64}), 0, 5);
    bb_filter *empty = create((bb_options){.size_bytes = 64});
    unlink("read-only.bb");
    assert_ok(bb_save(old, "read-only.bb"));
    assert_int_equal(chmod("read-only.bb", 0444), 0);
    assert_true(bb_save(empty, "read-only.bb") == BB_ERROR_IO && errno == EACCES);
    assert_file_holds("read-only.bb", old);
    bb_destroy(old), bb_destroy(empty);
}

TEST(saving_as_root_keeps_the_owner) {
    if (geteuid() != 0 || chown(write_file("owned.bb", "", 0), 12, 34) != 0) {
        skip();
    }
    bb_filter *filter = create((bb_options){.size_bytes = 64});
    assert_ok(bb_save(filter, "owned.bb"));
    struct stat info;
    assert_true(stat("owned.bb", &info) == 0 && info.st_uid == 12 && info.st_gid == 34);
    bb_destroy(filter);
}

TEST(bad_paths_leave_their_cause_in_errno) {
    bb_filter *filter = create((bb_options){.size_bytes = 64}), *loaded;
    assert_true(bb_save(filter, "no/such/folder") == BB_ERROR_IO && errno == ENOENT);
    assert_true(bb_save(filter, ".") == BB_ERROR_IO && errno == EISDIR);
    assert_true(bb_load("no-such-file", &loaded) == BB_ERROR_IO && errno == ENOENT);
    assert_true(bb_load(".", &loaded) == BB_ERROR_IO && errno == EISDIR);
    bb_destroy(filter);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_truncation_and_flipped_bit_is_named),
        cmocka_unit_test(a_header_with_a_valid_checksum_is_still_checked),
        cmocka_unit_test(files_keep_their_labels_in_the_oldest_version_that_can),
        cmocka_unit_test(merging_and_shrinking_keep_labels_true),
        cmocka_unit_test(a_mapped_view_answers_and_refuses_every_write),
        cmocka_unit_test(large_filters_survive_a_file),
        cmocka_unit_test(a_failed_save_leaves_the_old_file_whole),
        cmocka_unit_test(saving_keeps_links_and_permissions),
        cmocka_unit_test(saving_follows_a_link_to_a_file_that_is_not_there_yet),
        cmocka_unit_test(saving_refuses_a_read_only_file),
        cmocka_unit_test(saving_as_root_keeps_the_owner),
        cmocka_unit_test(bad_paths_leave_their_cause_in_errno),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
