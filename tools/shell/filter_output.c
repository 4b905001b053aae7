#include "filter_output.h"
#include "filter_file.h"

#include <errno.h>
#include <math.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

/* A damaged filter counts too, since building it again is the cure. */
static bool starts_like_a_filter(const char *path) {
    char header[FILTER_HEADER_BYTES];
    FILE *file = fopen(path, "rb");
    size_t size = file ? fread(header, 1, sizeof header, file) : 0;
    if (file) {
        fclose(file);
    }
    bb_handle handle;
    const bb_filter *filter;
    return size &&
           bb_wrap_serialized(header, size, false, &handle, &filter) != BB_ERROR_NOT_A_FILTER;
}

int hold_output(const arguments *args, held_file *out) {
    const char *path = option(args, "out");
    *out = (held_file){.path = path, .lock = -1};
    if (!path) {
        complain("--out is missing: name the filter's file, or '-' for standard output");
        return EXIT_USAGE;
    }
    if (is_standard_stream(path) && isatty(STDOUT_FILENO)) {
        complain("--out -: a filter is binary, and standard output is a terminal");
        return EXIT_USAGE;
    }
    if (!is_standard_stream(path) && !hold_file(path, true, out)) {
        return EXIT_FAILED;
    }
    if (out->seen.st_size > 0 && !option(args, "force") && !starts_like_a_filter(path)) {
        complain("--out %s is not a filter; name another file, or give --force to replace it",
                 path);
        return EXIT_FAILED;
    }
    return EXIT_OK;
}

int hold_for_update(const char *path, held_file *file) {
    *file = (held_file){.path = path, .lock = -1};
    if (is_standard_stream(path)) {
        complain("the filter is written again, so it must be a file and not '-'");
        return EXIT_USAGE;
    }
    return hold_file(path, true, file) ? EXIT_OK : EXIT_FAILED;
}

static bool has_bits_beyond(const bb_filter *old, const bb_filter *filter) {
    bool comparable = bb_size_bytes(old) == bb_size_bytes(filter);
    const uint8_t *old_bits = bb_data(old), *bits = bb_data(filter);
    unsigned beyond = 0;
    for (size_t i = 0, size = bb_size_bytes(old); i < size; i++) {
        beyond |= old_bits[i] & ~(comparable ? bits[i] : 0U);
    }
    return beyond != 0;
}

bool would_lose_keys(const held_file *out, const bb_filter *filter) {
    if (out->seen.st_size == 0) {
        return false;
    }
    /* One that cannot be read may hold anything. */
    g_autoptr(GMappedFile) file = g_mapped_file_new(out->path, false, nullptr);
    bb_handle handle;
    const bb_filter *old;
    return !file ||
           bb_wrap_serialized(g_mapped_file_get_contents(file), g_mapped_file_get_length(file),
                              false, &handle, &old) != BB_OK ||
           has_bits_beyond(old, filter);
}

bool write_filter(int descriptor, const void *contents) {
    return bb_write_fd(contents, descriptor) == BB_OK;
}

static void note_contents(const bb_filter *filter, const char *path) {
    bb_options options = bb_options_of(filter);
    bb_stats stats = bb_estimate(filter);
    note("%s: %s with k = %u in %s, %s%s keys, false-positive rate %s", path,
         bb_layout_name(options.layout), options.k, as_bytes((double)bb_size_bytes(filter)).text,
         isfinite(stats.keys) ? "about " : "",
         isfinite(stats.keys) ? as_count(round(stats.keys)).text : "too many",
         as_percent(stats.fpr).text);
}

bool save_filter(const bb_filter *filter, held_file *out) {
    if (is_standard_stream(out->path)) {
        return write_filter(STDOUT_FILENO, filter) ||
               fail("cannot write to standard output: %s", strerror(errno));
    }
    bool saved = save_held_file(out, write_filter, filter);
    if (saved && isatty(STDERR_FILENO)) {
        note_contents(filter, out->path);
    }
    return saved;
}
