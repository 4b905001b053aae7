#include "support.h"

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

const char *text(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *formatted = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    return g_intern_string(formatted);
}

void complain(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *message = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    show_status("");
    fprintf(stderr, "blockbloom: %s\n", message);
}

void note(const char *format, ...) {
    static GHashTable *said;
    said = said ? said : g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    va_list arguments;
    va_start(arguments, format);
    char *message = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    if (g_hash_table_add(said, message)) {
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
