/* A program of its own: the calls that make, wrap, combine and store filters, small and large,
 * beside the plain copies that bound them. $BLOCKBLOOM_BACKEND chooses the backend.
 * It writes two files of 256 MiB in the current folder, and removes them. */
#include "base/stats.h"
#include "base/units.h"

#include <blockbloom.h>
#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#define PLAIN_FILE "storage-speed.raw"
#define FILTER_FILE "storage-speed.bb"
#define RATE 0.01

enum { HEADER = 64, ROUNDS = 9, BITS_PER_KEY = 12, QUICK_CALLS = 2000, NEW_KEYS = 10000 };

typedef struct {
    size_t size;
    bb_options options;
    bb_filter *half_full, *sparse; /* they fold by 2 and by 16 */
    bb_filter *scratch, *made;     /* destroyed after each timing */
    uint8_t *stored, *buffer;
    uint64_t new_keys[NEW_KEYS];
    bb_handle handle;
    int pipe_ends[2];
} fixture;

static bool plan(fixture *with) {
    bb_options options = {.capacity = 8 * with->size / BITS_PER_KEY, .fpr = RATE};
    bb_plan planned;
    return bb_plan_filter(&options, &planned) == BB_OK;
}

/* Few keys at a rate near the hash's floor: the slowest kind of request. */
static bool plan_hard(fixture *with) {
    (void)with;
    bb_plan planned;
    return bb_plan_filter(&(bb_options){.capacity = 9, .fpr = 1e-14}, &planned) == BB_OK;
}

static bool create_small(fixture *with) {
    bb_destroy(with->made);
    return bb_create(&(bb_options){.capacity = 100, .fpr = 0.001}, &with->made) == BB_OK;
}

static bool wrap(fixture *with) {
    bb_filter *filter;
    return bb_wrap(&with->options, with->buffer, with->size, &with->handle, &filter) == BB_OK;
}

static bool wrap_read_only(fixture *with) {
    const bb_filter *filter;
    return bb_wrap_read_only(&with->options, with->buffer, with->size, &with->handle, &filter) ==
           BB_OK;
}

static bool wrap_stored(fixture *with, bool check_bits) {
    const bb_filter *filter;
    return bb_wrap_serialized(with->stored, HEADER + with->size, check_bits, &with->handle,
                              &filter) == BB_OK;
}

static bool wrap_unchecked(fixture *with) {
    return wrap_stored(with, false);
}

static bool wrap_checked(fixture *with) {
    return wrap_stored(with, true);
}

static bool insert(fixture *with) {
    return bb_insert_u64_batch(with->scratch, with->new_keys, NEW_KEYS) == BB_OK;
}

static bool insert_shared(fixture *with) {
    return bb_set_concurrent(with->scratch, true) == BB_OK && insert(with);
}

static bool copy(fixture *with) {
    memcpy(with->buffer, bb_data(with->half_full), with->size);
    return true;
}

static bool merge(fixture *with) {
    return bb_merge(with->scratch, with->half_full) == BB_OK;
}

static bool intersect(fixture *with) {
    return bb_intersect(with->scratch, with->half_full) == BB_OK;
}

static bool shrink(fixture *with) {
    return bb_shrink(with->scratch, RATE) == BB_OK && bb_size_bytes(with->scratch) < with->size;
}

static bool estimate(fixture *with) {
    return bb_estimate(with->half_full).fill > 0;
}

static bool serialize(fixture *with) {
    return bb_serialize(with->half_full, with->buffer, HEADER + with->size) == BB_OK;
}

static bool deserialize(fixture *with) {
    return bb_deserialize(with->stored, HEADER + with->size, &with->made) == BB_OK;
}

static bool plain_transfer(fixture *with, bool writing) {
    FILE *file = fopen(PLAIN_FILE, writing ? "wb" : "rb");
    bool whole = file && (writing ? fwrite(with->buffer, with->size, 1, file) == 1 &&
                                        fflush(file) == 0 && fsync(fileno(file)) == 0
                                  : fread(with->buffer, with->size, 1, file) == 1);
    return file && fclose(file) == 0 && whole;
}

static bool plain_write(fixture *with) {
    return plain_transfer(with, true);
}

static bool plain_read(fixture *with) {
    return plain_transfer(with, false);
}

static bool save(fixture *with) {
    return bb_save(with->half_full, FILTER_FILE) == BB_OK;
}

static bool load(fixture *with) {
    return bb_load(FILTER_FILE, &with->made) == BB_OK;
}

static bool write_fd(fixture *with) {
    int file = open(PLAIN_FILE, O_WRONLY | O_CREAT | O_TRUNC, 0666);
    bool whole = bb_write_fd(with->half_full, file) == BB_OK && fsync(file) == 0;
    return file >= 0 && close(file) == 0 && whole;
}

static gpointer feed_pipe(gpointer argument) {
    const fixture *with = argument;
    return GINT_TO_POINTER(bb_write_fd(with->half_full, with->pipe_ends[1]));
}

static bool through_pipe(fixture *with) {
    if (pipe(with->pipe_ends) != 0) {
        return false;
    }
    GThread *writer = g_thread_new("writer", feed_pipe, with);
    bool whole = bb_read_fd(with->pipe_ends[0], &with->made) == BB_OK;
    close(with->pipe_ends[0]);
    g_thread_join(writer);
    close(with->pipe_ends[1]);
    return whole;
}

typedef enum { NOTHING, QUICK, HALF_FULL, SPARSE } needs;

static const struct {
    const char *name;
    bool (*run)(fixture *);
    needs needs; /* many calls a timing, or a fresh copy of a filter */
} calls[] = {
    {"bb_plan_filter", plan, QUICK},
    {"  9 keys at 1e-14", plan_hard, QUICK},
    {"bb_create, 100 keys", create_small, QUICK},
    {"bb_wrap", wrap, QUICK},
    {"bb_wrap_read_only", wrap_read_only, QUICK},
    {"bb_wrap_serialized", wrap_unchecked, QUICK},
    {"  checking the bits", wrap_checked, NOTHING},
    {"insert 10,000", insert, SPARSE},
    {"  concurrent", insert_shared, SPARSE},
    {"memcpy", copy, NOTHING},
    {"bb_merge", merge, SPARSE},
    {"bb_intersect", intersect, SPARSE},
    {"bb_shrink to 1/2", shrink, HALF_FULL},
    {"bb_shrink to 1/16", shrink, SPARSE},
    {"bb_estimate", estimate, NOTHING},
    {"bb_serialize", serialize, NOTHING},
    {"bb_deserialize", deserialize, NOTHING},
    {"write, fsync", plain_write, NOTHING},
    {"bb_write_fd, fsync", write_fd, NOTHING},
    {"bb_save", save, NOTHING},
    {"read", plain_read, NOTHING},
    {"bb_load", load, NOTHING},
    {"through a pipe", through_pipe, NOTHING},
};

static bool fill(fixture *with, size_t fold, bb_filter **filter) {
    bool ok = bb_create(&(bb_options){.size_bytes = with->size}, filter) == BB_OK;
    uint64_t keys[1024];
    for (uint64_t next = 0; ok && next < 8 * with->size / BITS_PER_KEY / fold;) {
        for (size_t i = 0; i < COUNT_OF(keys); i++) {
            keys[i] = next++;
        }
        ok = bb_insert_u64_batch(*filter, keys, COUNT_OF(keys)) == BB_OK;
    }
    return ok;
}

static bool time_call(fixture *with, size_t call, double *seconds) {
    needs need = calls[call].needs;
    bool ok = need < HALF_FULL ||
              bb_copy(need == SPARSE ? with->sparse : with->half_full, &with->scratch) == BB_OK;
    int repeats = need == QUICK ? QUICK_CALLS : 1;
    double start = now_seconds();
    for (int i = 0; ok && i < repeats; i++) {
        ok = calls[call].run(with);
    }
    *seconds = (now_seconds() - start) / repeats;
    ok = ok || fail("%s failed: %s", calls[call].name, strerror(errno));
    bb_destroy(with->scratch);
    bb_destroy(with->made);
    with->scratch = with->made = NULL;
    return ok;
}

static bool time_calls(size_t size, double *medians) {
    fixture with = {
        .size = size, .stored = g_try_malloc(HEADER + size), .buffer = g_try_malloc(HEADER + size)};
    bool ok = (with.stored && with.buffer && fill(&with, 2, &with.half_full) &&
               fill(&with, 16, &with.sparse)) ||
              fail("cannot make the filters: check the free memory and BLOCKBLOOM_BACKEND");
    for (size_t i = 0; i < NEW_KEYS; i++) {
        with.new_keys[i] = ~i;
    }
    if (ok) {
        with.options = bb_options_of(with.half_full);
        with.options.backend = NULL;
        ok = serialize(&with) && bb_serialize(with.half_full, with.stored, HEADER + size) == BB_OK;
    }
    double seconds[COUNT_OF(calls)][ROUNDS];
    for (size_t step = 0; ok && step < ROUNDS * COUNT_OF(calls); step++) {
        size_t call = step % COUNT_OF(calls);
        ok = time_call(&with, call, &seconds[call][step / COUNT_OF(calls)]);
    }
    for (size_t call = 0; ok && call < COUNT_OF(calls); call++) {
        medians[call] = sort_for_median(seconds[call], ROUNDS);
    }
    unlink(PLAIN_FILE);
    unlink(FILTER_FILE);
    g_free(with.stored);
    g_free(with.buffer);
    bb_destroy(with.half_full);
    bb_destroy(with.sparse);
    return ok;
}

int main(void) {
    double small[COUNT_OF(calls)], large[COUNT_OF(calls)];
    if (!time_calls(64 * KIB, small) || !time_calls(256 * MIB, large)) {
        return 1;
    }
    printf("%-20s %10s %10s\n", "time a call", "64 KiB", "256 MiB");
    for (size_t i = 0; i < COUNT_OF(calls); i++) {
        printf("%-20s %10s %10s\n", calls[i].name, as_time(1e9 * small[i]).text,
               as_time(1e9 * large[i]).text);
    }
    return 0;
}
