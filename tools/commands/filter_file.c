#include "filter_file.h"
#include "base/save.h"
#include "cli/command.h"

#include <errno.h>
#include <math.h>
#include <signal.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

static const char *cause_of(bb_status status) {
    return status == BB_ERROR_IO ? strerror(errno) : bb_status_message(status);
}

/* A second filter after the first would be left out without a word. */
static bool refuse_surplus(const filter_file *file) {
    return fail("%s goes on after its filter; to join filters, give merge a file for each",
                file->name);
}

static bool view_mapping(filter_file *file) {
    bb_status status = bb_view(file->mapping, file->mapped_bytes, &file->filter);
    const char *format = foreign_format(file->mapping, file->mapped_bytes);
    if (status == BB_ERROR_NOT_A_FILTER && format && g_str_has_prefix(format, "is compressed")) {
        return fail("%s %s", file->name, format);
    }
    if (status != BB_OK) {
        return fail("%s: %s", file->name, cause_of(status));
    }
    return bb_serialized_size(file->filter) == file->mapped_bytes || refuse_surplus(file);
}

static bool read_stream(filter_file *file, input *in) {
    bb_filter *filter;
    bb_status status = bb_read_fd(in->descriptor, &filter);
    if (status != BB_OK) {
        return fail("%s: %s%s", file->name, cause_of(status),
                    status == BB_ERROR_NOT_A_FILTER ? "; if it is compressed, decompress it first"
                                                    : "");
    }
    file->filter = filter;
    char next;
    size_t surplus;
    return input_read(in, &next, 1, &surplus) && (surplus == 0 || refuse_surplus(file));
}

bool filter_file_open(const char *path, filter_file *file) {
    *file = (filter_file){.name = input_name(path)};
    input in;
    if (!input_open(path, &in)) {
        return false;
    }
    /* Neither a pipe nor a file on some network file systems can be mapped. */
    void *mapping = mmap(NULL, in.size, PROT_READ, MAP_SHARED, in.descriptor, 0);
    if (mapping != MAP_FAILED) {
        file->mapping = mapping;
        file->mapped_bytes = in.size;
    }
    bool valid = file->mapping ? view_mapping(file) : read_stream(file, &in);
    input_close(&in);
    return valid;
}

void filter_file_close(filter_file *file) {
    bb_destroy(file->filter);
    if (file->mapping) {
        munmap(file->mapping, file->mapped_bytes);
    }
    *file = (filter_file){0};
}

int check_filter_output(const char *path) {
    if (!path) {
        complain("--out is missing: name the filter's file, or '-' for standard output");
        return EXIT_USAGE;
    }
    if (is_standard_stream(path) && isatty(STDOUT_FILENO)) {
        complain("--out -: a filter is binary, and standard output is a terminal");
        return EXIT_USAGE;
    }
    return is_standard_stream(path) || check_can_save(path) ? EXIT_OK : EXIT_FAILED;
}

bool save_filter(const bb_filter *filter, const char *path) {
    if (is_standard_stream(path)) {
        bb_status status = bb_write_fd(filter, STDOUT_FILENO);
        return status == BB_OK || fail("cannot write to standard output: %s", cause_of(status));
    }
    /* An interrupt waits, so that it leaves no temporary file. */
    sigset_t all, before;
    sigfillset(&all);
    sigprocmask(SIG_BLOCK, &all, &before);
    bb_status status = bb_save(filter, path);
    bool saved = status == BB_OK || fail("cannot write %s: %s", path, cause_of(status));
    sigprocmask(SIG_SETMASK, &before, NULL);
    if (saved) {
        bb_options options = bb_options_of(filter);
        bb_stats stats = bb_estimate(filter);
        note("%s: %s with k = %u in %s, %s%s keys, false-positive rate %s", path,
             bb_layout_name(options.layout), options.k,
             as_bytes((double)bb_size_bytes(filter)).text, isfinite(stats.keys) ? "about " : "",
             isfinite(stats.keys) ? as_count(round(stats.keys)).text : "too many",
             as_percent(stats.fpr).text);
    }
    return saved;
}

const char *key_form_name(bb_key_form form) {
    return form == BB_KEY_FORM_BYTES      ? "strings"
           : form == BB_KEY_FORM_INTEGERS ? "integers"
                                          : "unstated";
}
