#include "support.h"

#include <stdarg.h>
#include <stdio.h>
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
    said = said ? said : g_hash_table_new_full(g_str_hash, g_str_equal, g_free, nullptr);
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
