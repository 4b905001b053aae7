/* The calls that plan, make, wrap, combine and store filters, beside the plain copies that bound
 * them. Files go in a new folder within the current one, so that its disk is the one measured. */
#include "base/support.h"
#include "calls.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

constexpr double RATE = 0.01;

enum { HEADER = 64, BITS_PER_KEY = 12, SMALL = 64 << 10, LARGE = 256 << 20 };

typedef struct {
    size_t size;
    bb_options options;
    bb_filter *half_full, *sparse; /* they fold by 2 and by 16 */
    bb_filter *scratch;
    uint8_t *stored, *buffer; /* the first holds half_full's file */
    bb_handle handle;
    int pipe_ends[2];
} fixture;

static char *folder, *path; /* NULL until a call needs a file */

static bb_status io_status(bool succeeded) {
    return succeeded ? BB_OK : BB_ERROR_IO;
}

/* For a call that has just made `filter`. */
static bb_status and_destroy(bb_status status, bb_filter **filter) {
    bb_destroy(*filter);
    return status;
}

static bb_status plan(fixture *) {
    bb_plan planned;
    return bb_plan_filter(&(bb_options){.capacity = 1000000, .fpr = RATE}, &planned);
}

/* Few keys at a rate near the hash's floor: the slowest kind of request. */
static bb_status plan_hard(fixture *) {
    bb_plan planned;
    return bb_plan_filter(&(bb_options){.capacity = 9, .fpr = 1e-14}, &planned);
}

static bb_status create_small(fixture *) {
    bb_filter *made;
    return and_destroy(bb_create(&(bb_options){.capacity = 100, .fpr = 0.001}, &made), &made);
}

static bb_status wrap(fixture *with) {
    bb_filter *filter;
    return bb_wrap(&with->options, with->buffer, with->size, &with->handle, &filter);
}

static bb_status wrap_read_only(fixture *with) {
    const bb_filter *filter;
    return bb_wrap_read_only(&with->options, with->buffer, with->size, &with->handle, &filter);
}

static bb_status wrap_stored(fixture *with, bool check_bits) {
    const bb_filter *filter;
    return bb_wrap_serialized(with->stored, HEADER + with->size, check_bits, &with->handle,
                              &filter);
}

static bb_status wrap_unchecked(fixture *with) {
    return wrap_stored(with, false);
}

static bb_status wrap_checked(fixture *with) {
    return wrap_stored(with, true);
}

static bb_status copy(fixture *with) {
    memcpy(with->buffer, bb_data(with->half_full), with->size);
    return BB_OK;
}

static bb_status merge(fixture *with) {
    return bb_merge(with->scratch, with->half_full);
}

static bb_status intersect(fixture *with) {
    return bb_intersect(with->scratch, with->half_full);
}

static bb_status shrink(fixture *with) {
    return bb_shrink(with->scratch, RATE);
}

static bb_status estimate(fixture *with) {
    return bb_estimate(with->half_full).fill > 0 ? BB_OK : BB_ERROR_CORRUPT;
}

static bb_status serialize(fixture *with) {
    return bb_serialize(with->half_full, with->buffer, HEADER + with->size);
}

static bb_status deserialize(fixture *with) {
    bb_filter *made;
    return and_destroy(bb_deserialize(with->stored, HEADER + with->size, &made), &made);
}

static bb_status plain_transfer(fixture *with, bool writing) {
    FILE *file = fopen(path, writing ? "wb" : "rb");
    bool whole = file && (writing ? fwrite(with->buffer, with->size, 1, file) == 1 &&
                                        fflush(file) == 0 && fsync(fileno(file)) == 0
                                  : fread(with->buffer, with->size, 1, file) == 1);
    return io_status(file && fclose(file) == 0 && whole);
}

static bb_status plain_write(fixture *with) {
    return plain_transfer(with, true);
}

static bb_status plain_read(fixture *with) {
    return plain_transfer(with, false);
}

static bb_status save(fixture *with) {
    return bb_save(with->half_full, path);
}

static bb_status load(fixture *) {
    bb_filter *made;
    return and_destroy(bb_load(path, &made), &made);
}

static bb_status write_fd(fixture *with) {
    int file = open(path, O_WRONLY | O_CREAT | O_TRUNC, 0666);
    bool whole = file >= 0 && bb_write_fd(with->half_full, file) == BB_OK && fsync(file) == 0;
    return io_status(file >= 0 && close(file) == 0 && whole);
}

static gpointer feed_pipe(gpointer argument) {
    const fixture *with = argument;
    return GINT_TO_POINTER(bb_write_fd(with->half_full, with->pipe_ends[1]));
}

static bb_status through_pipe(fixture *with) {
    if (pipe(with->pipe_ends) != 0) {
        return BB_ERROR_IO;
    }
    GThread *writer = g_thread_new("writer", feed_pipe, with);
    bb_filter *made;
    bb_status status = bb_read_fd(with->pipe_ends[0], &made);
    close(with->pipe_ends[0]);
    g_thread_join(writer);
    close(with->pipe_ends[1]);
    return and_destroy(status, &made);
}

/* ---- What a call needs first ---- */

static bb_status copy_sparse(fixture *with) {
    bb_destroy(with->scratch);
    return bb_copy(with->sparse, &with->scratch);
}

static bb_status copy_half_full(fixture *with) {
    bb_destroy(with->scratch);
    return bb_copy(with->half_full, &with->scratch);
}

static bb_status make_file(fixture *with) {
    char name[] = "time_calls.XXXXXX";
    if (!folder && g_mkdtemp(name)) {
        folder = g_strdup(name);
        path = g_build_filename(folder, "filter.bb", nullptr);
    }
    return folder ? save(with) : BB_ERROR_IO;
}

typedef struct {
    const char *name;
    bb_status (*run)(fixture *);
    bb_status (*prepare)(fixture *); /* not timed */
    enum { NO_SIZE, EACH_SIZE, EACH_SIZE_PREPARED_ANEW } kind;
} storage_call;

static const storage_call calls[] = {
    {"plan", plan, nullptr, NO_SIZE},
    {"plan_9_keys_at_1e-14", plan_hard, nullptr, NO_SIZE},
    {"create_for_100_keys", create_small, nullptr, NO_SIZE},
    {"wrap", wrap, nullptr, EACH_SIZE},
    {"wrap_read_only", wrap_read_only, nullptr, EACH_SIZE},
    {"wrap_serialized", wrap_unchecked, nullptr, EACH_SIZE},
    {"wrap_serialized_checking_bits", wrap_checked, nullptr, EACH_SIZE},
    {"plain_memcpy", copy, nullptr, EACH_SIZE},
    {"merge", merge, copy_sparse, EACH_SIZE},
    {"intersect", intersect, copy_sparse, EACH_SIZE},
    {"shrink_by_2", shrink, copy_half_full, EACH_SIZE_PREPARED_ANEW},
    {"shrink_by_16", shrink, copy_sparse, EACH_SIZE_PREPARED_ANEW},
    {"estimate", estimate, nullptr, EACH_SIZE},
    {"serialize", serialize, nullptr, EACH_SIZE},
    {"deserialize", deserialize, nullptr, EACH_SIZE},
    {"plain_write_and_fsync", plain_write, make_file, EACH_SIZE},
    {"write_fd_and_fsync", write_fd, make_file, EACH_SIZE},
    {"save", save, make_file, EACH_SIZE},
    {"plain_read", plain_read, make_file, EACH_SIZE},
    {"load", load, make_file, EACH_SIZE},
    {"through_a_pipe", through_pipe, nullptr, EACH_SIZE},
};

/* A loop's body is entered many times, so each size's fixture is made once. */
static fixture fixtures[] = {{.size = SMALL}, {.size = LARGE}};

static void empty_fixture(fixture *with) {
    g_free(with->stored);
    g_free(with->buffer);
    bb_destroy(with->half_full);
    bb_destroy(with->sparse);
    bb_destroy(with->scratch);
    *with = (fixture){.size = with->size};
}

static bb_status fill_fixture(fixture *with) {
    with->stored = g_try_malloc(HEADER + with->size);
    with->buffer = g_try_malloc(HEADER + with->size);
    if (!with->stored || !with->buffer ||
        make_filled(with->size, (size_t)2 * BITS_PER_KEY, &with->half_full) != BB_OK ||
        make_filled(with->size, (size_t)16 * BITS_PER_KEY, &with->sparse) != BB_OK) {
        empty_fixture(with);
        return BB_ERROR_MEMORY;
    }
    with->options = bb_options_of(with->half_full);
    with->options.backend = nullptr;
    serialize(with); /* touches every page */
    return bb_serialize(with->half_full, with->stored, HEADER + with->size);
}

static void time_call(timed_loop *loop, const void *what, size_t size) {
    const storage_call *call = what;
    fixture *with = &fixtures[size == LARGE];
    bb_status status = with->stored ? BB_OK : fill_fixture(with);
    status = status == BB_OK && call->prepare ? call->prepare(with) : status;
    while (status == BB_OK && loop_goes_on(loop)) {
        status = call->run(with);
        if (status == BB_OK && call->prepare && call->kind == EACH_SIZE_PREPARED_ANEW) {
            loop_pause(loop);
            status = call->prepare(with);
            loop_resume(loop);
        }
    }
    if (status != BB_OK) {
        loop_fail(loop, status == BB_ERROR_IO ? strerror(errno) : bb_status_message(status));
    }
}

void register_storage(void) {
    for (const storage_call *call = calls; call < calls + COUNT_OF(calls); call++) {
        register_call("storage", call->name, call->kind == NO_SIZE ? 0 : SMALL, time_call, call);
        if (call->kind != NO_SIZE) {
            register_call("storage", call->name, LARGE, time_call, call);
        }
    }
}

void clean_up_storage(void) {
    if (folder) {
        unlink(path);
        rmdir(folder);
    }
    for (size_t i = 0; i < COUNT_OF(fixtures); i++) {
        empty_fixture(&fixtures[i]);
    }
}
