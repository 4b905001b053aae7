#include "filter_file.h"
#include "base/units.h"
#include "cli/command.h"
#include "harness/machine.h"

#include <errno.h>
#include <signal.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

/* A filter that is too large for the machine would otherwise be killed, perhaps much later, since
 * its pages are touched only as keys arrive. */
static bool check_fits(const char *name, uint64_t bytes, const char *advice) {
    memory_limit limit = available_memory("");
    return bytes <= limit.bytes ||
           fail("%s needs %s, more than %s of %s%s", name, as_bytes((double)bytes).text, limit.name,
                as_bytes((double)limit.bytes).text, advice);
}

bool create_filter(const bb_options *options, bb_filter **filter) {
    bb_plan plan;
    if (bb_plan_filter(options, &plan) == BB_OK && !check_fits("the filter", plan.size_bytes, "")) {
        return false;
    }
    bb_status status = bb_create(options, filter);
    return status == BB_OK || fail("cannot make that filter: %s", bb_status_message(status));
}

static bool refuse_file(const filter_file *file, bb_status status) {
    if (status != BB_ERROR_NOT_A_FILTER) {
        return fail("%s: %s", file->name,
                    status == BB_ERROR_IO ? strerror(errno) : bb_status_message(status));
    }
    char start[FILTER_HEADER_BYTES];
    ssize_t size = pread(file->in.descriptor, start, sizeof start, 0);
    const char *format = size > 0 ? foreign_format(start, (size_t)size) : nullptr;
    return format && g_str_has_prefix(format, "is compressed")
               ? fail("%s %s", file->name, format)
               : fail("%s: %s%s", file->name, bb_status_message(status),
                      size < 0 ? "; if it is compressed, decompress it first" : "");
}

/* A second filter after the first would be left out without a word. */
static bool refuse_surplus(const filter_file *file) {
    return fail("%s goes on after its filter; to join filters, give merge a file for each",
                file->name);
}

static bool read_copy(filter_file *file) {
    if (!check_fits(file->name, file->in.size, "; only query --lazy does without a copy")) {
        return false;
    }
    bb_status status = bb_read_fd(file->in.descriptor, &file->copy);
    if (status != BB_OK) {
        return refuse_file(file, status);
    }
    file->filter = file->copy;
    char next;
    size_t surplus;
    return input_read(&file->in, &next, 1, &surplus) && (surplus == 0 || refuse_surplus(file));
}

static volatile sig_atomic_t status_after_lost_page;

static void explain_lost_page(int signal_number) {
    static const char message[] =
        "blockbloom: a filter's file changed, or could not be read, while it was in use\n";
    ssize_t written = write(STDERR_FILENO, message, sizeof message - 1);
    (void)written, (void)signal_number;
    _exit(status_after_lost_page);
}

/* Neither a pipe nor a file on some network file systems can be mapped. */
static bool map_file(filter_file *file) {
    void *mapping = mmap(nullptr, file->in.size, PROT_READ, MAP_SHARED, file->in.descriptor, 0);
    file->mapping = mapping == MAP_FAILED ? nullptr : mapping;
    return file->mapping && fstat(file->in.descriptor, &file->seen) == 0;
}

static bool read_in_place(filter_file *file, bool lazy) {
    /* Touching a page past the end of a file that has shrunk raises SIGBUS. Only query is lazy,
     * and its 1 would mean that no key was found. */
    status_after_lost_page = lazy ? EXIT_USAGE : EXIT_FAILED;
    signal(SIGBUS, explain_lost_page);
    if (lazy) {
        posix_madvise(file->mapping, file->in.size, POSIX_MADV_RANDOM);
    }
    memcpy(file->header, file->mapping, smaller(file->in.size, sizeof file->header));
    bb_status status =
        bb_wrap_serialized(file->mapping, file->in.size, !lazy, &file->handle, &file->filter);
    if (status != BB_OK) {
        return refuse_file(file, status);
    }
    return bb_serialized_size(file->filter) == file->in.size || refuse_surplus(file);
}

bool filter_file_open(const char *path, filter_access access, filter_file *file) {
    *file = (filter_file){.name = input_name(path)};
    if (!input_open(path, &file->in)) {
        return false;
    }
    if (access != FILTER_COPIED && map_file(file)) {
        return read_in_place(file, access == FILTER_LAZY);
    }
    if (access == FILTER_LAZY) {
        return fail("--lazy: %s is a pipe, empty, or otherwise cannot be mapped into memory",
                    file->name);
    }
    bool valid = read_copy(file);
    input_close(&file->in);
    return valid;
}

/* The header has the checksum of the bits, so it shows a new filter even where times are coarse. */
bool check_unchanged(const filter_file *file) {
    struct stat now;
    return file->copy ||
           (fstat(file->in.descriptor, &now) == 0 && is_unchanged(&now, &file->seen) &&
            memcmp(file->header, file->mapping, sizeof file->header) == 0) ||
           fail("%s changed while it was in use; replace a filter with mv, not cp", file->name);
}

bool check_not_static(const filter_file *file, const char *advice) {
    return bb_options_of(file->filter).layout != BB_LAYOUT_RIBBON ||
           fail("%s is a ribbon (build --static), whose keys are fixed; %s", file->name, advice);
}

void filter_file_close(filter_file *file) {
    bb_destroy(file->copy);
    if (file->mapping) {
        munmap(file->mapping, file->in.size);
    }
    if (file->name) {
        input_close(&file->in);
    }
    *file = (filter_file){0};
}

const char *key_form_name(bb_key_form form) {
    return form == BB_KEY_FORM_BYTES      ? "strings"
           : form == BB_KEY_FORM_INTEGERS ? "integers"
                                          : "unstated";
}
