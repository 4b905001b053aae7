#include "support.h"

#include <jansson.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

static int status_width;

/* Spaces instead of an escape code, so that any terminal will do. */
void show_status(const char *line) {
    if (status_width || (*line && isatty(STDERR_FILENO))) {
        fprintf(stderr, "\r%*s\r%s", status_width, "", line);
        status_width = (int)strlen(line);
    }
}

static void *or_exit(void *memory) {
    if (!memory) {
        show_status("");
        fputs("blockbloom: out of memory\n", stderr);
        exit(1);
    }
    return memory;
}

void *allocate(size_t count, size_t size) {
    return or_exit(calloc(count ? count : 1, size));
}

void *reallocate(void *memory, size_t count, size_t size) {
    return or_exit(realloc(memory, (count ? count : 1) * size));
}

/* Returns the set's own copy of the text, and whether it had to be added. */
__attribute__((format(printf, 3, 0))) static const char *
remember(json_t **set, bool *added, const char *format, va_list arguments) {
    char *formatted = NULL;
    size_t length = 0;
    FILE *stream = or_exit(open_memstream(&formatted, &length));
    vfprintf(stream, format, arguments);
    fclose(stream);
    *set = *set ? *set : or_exit(json_object());
    *added = !json_object_get(*set, or_exit(formatted));
    if (*added) {
        json_object_set_new_nocheck(*set, formatted, json_null());
    }
    const char *kept = json_object_iter_key(or_exit(json_object_iter_at(*set, formatted)));
    free(formatted);
    return kept;
}

#define REMEMBER(kept, added, format)                               \
    static json_t *set;                                             \
    bool added;                                                     \
    va_list arguments;                                              \
    va_start(arguments, format);                                    \
    const char *kept = remember(&set, &(added), format, arguments); \
    va_end(arguments)

const char *text(const char *format, ...) {
    REMEMBER(kept, added, format);
    return kept;
}

void complain(const char *format, ...) {
    REMEMBER(message, added, format);
    show_status("");
    fprintf(stderr, "blockbloom: %s\n", message);
}

void note(const char *format, ...) {
    REMEMBER(message, added, format);
    if (added) {
        show_status("");
        fprintf(stderr, "note: %s\n", message);
    }
}

const char *base_name(const char *path) {
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}

double now_seconds(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}
