/* A file that the user named, or standard input for "-". */
#ifndef BENCH_INPUT_H
#define BENCH_INPUT_H

#include "support.h"

#include <sys/stat.h>

/* Asked before each read or write, and again when a signal interrupts one. If it says no, the
 * call fails without a report. Optional. */
typedef struct {
    bool (*may_go_on)(void *context);
    void *context;
} watcher;

static inline bool may_go_on(watcher w) {
    return !w.may_go_on || w.may_go_on(w.context);
}

typedef struct {
    const char *name; /* for messages */
    int descriptor;
    uint64_t size; /* 0 for a pipe */
    uint64_t done; /* bytes read so far */
    watcher watch;
} input;

bool is_standard_stream(const char *path);
const char *input_name(const char *path);

/* These report their failures. A read gives what has arrived, and 0 bytes only at the end. */
bool input_open(const char *path, input *in);
bool input_read(input *in, void *buffer, size_t room, size_t *count);
void input_close(input *in);

/* Without opening it, which for a named pipe would wait for its writer. */
bool check_can_read(const char *path);

/* If a file's first bytes show a format other than 8-bit text, says which and what to do about it,
 * as in "is compressed with gzip; ...". Otherwise NULL. */
const char *foreign_format(const void *start, size_t size);

bool is_same_file(const struct stat *a, const struct stat *b);

/* The same file, with the same size and time of its last write. */
bool is_unchanged(const struct stat *now, const struct stat *before);

/* Refuses an output that is this input, under any name. Either may be "-" or NULL. */
bool check_not_input(const char *output, const char *input_path);

#endif
