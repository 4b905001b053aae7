#include "gnuplot.h"
#include "base/save.h"
#include "markup.h"

#include <glib/gstdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define TOKEN "QZ"

gnuplot gnuplot_start(void) {
    return (gnuplot){g_string_new(""), g_ptr_array_new_with_free_func(g_free)};
}

void gnuplot_free(gnuplot *g) {
    g_string_free(g->script, TRUE);
    g_ptr_array_unref(g->labels);
}

void gnuplot_write(gnuplot *g, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    g_string_append_vprintf(g->script, format, arguments);
    va_end(arguments);
}

phrase gnuplot_label(gnuplot *g, const char *label, size_t room) {
    glong length = g_utf8_strlen(label, -1), half = (glong)room / 2;
    g_autofree char *head = g_utf8_substring(label, 0, MIN(length, half));
    char *shown = length <= (glong)room
                      ? g_strdup(label)
                      : g_strconcat(head, "\u2026",
                                    g_utf8_offset_to_pointer(label, length - half + 1), nullptr);
    /* XML has no way to write control characters. */
    for (char *c = shown; *c; c++) {
        *c = g_ascii_iscntrl(*c) ? (char)' ' : *c;
    }
    phrase token;
    g_snprintf(token.text, sizeof token.text, "'" TOKEN "%u'", g->labels->len);
    g_ptr_array_add(g->labels, shown);
    return token;
}

static char *with_labels(const gnuplot *g, const char *start, const char *end) {
    g_autofree char *drawn = g_strndup(start, (size_t)(end - start));
    GString *svg = g_string_new("");
    char *rest = drawn;
    for (const char *token; (token = strstr(rest, TOKEN));) {
        g_string_append_len(svg, rest, token - rest);
        size_t index = strtoul(token + strlen(TOKEN), &rest, 10);
        markup(svg, "%s", index < g->labels->len ? (const char *)g->labels->pdata[index] : "");
    }
    return g_string_free(g_string_append(svg, rest), FALSE);
}

/* What gnuplot printed, or NULL. */
static char *run_script(const char *path) {
    const char *words[] = {"gnuplot", "--default-settings", path, nullptr};
    g_autofree char *output = nullptr, *messages = nullptr;
    g_autoptr(GError) error = nullptr;
    int status;
    if (!g_spawn_sync(nullptr, (char **)words, nullptr, G_SPAWN_SEARCH_PATH, nullptr, nullptr,
                      &output, &messages, &status, &error)) {
        complain(
            "cannot run gnuplot: %s; install gnuplot-nox (Debian, Ubuntu) or gnuplot (Homebrew)",
            error->message);
        return nullptr;
    }
    if (status != 0) {
        complain("gnuplot failed, and version 5.2 or later is needed: %s",
                 g_strstrip(g_strdelimit(messages, "\n", ' ')));
        return nullptr;
    }
    return g_steal_pointer(&output);
}

GPtrArray *gnuplot_run(const gnuplot *g, size_t count) {
    g_autoptr(GError) error = nullptr;
    g_autofree char *path = nullptr;
    int file = g_file_open_tmp("blockbloom-XXXXXX.gnuplot", &path, &error);
    if (file < 0) {
        complain("cannot write a temporary file: %s", error->message);
        return nullptr;
    }
    close(file);
    g_autofree char *output =
        save_file(path, g->script->str, g->script->len) ? run_script(path) : nullptr;
    g_unlink(path);
    if (!output) {
        return nullptr;
    }
    g_autoptr(GPtrArray) pictures = g_ptr_array_new_with_free_func(g_free);
    for (const char *start, *end = output;
         (start = strstr(end, "<svg")) && (end = strstr(start, "</svg>"));) {
        g_ptr_array_add(pictures, with_labels(g, start, end + strlen("</svg>")));
    }
    if (pictures->len != count) {
        complain("gnuplot drew %u of %zu plots", pictures->len, count);
        return nullptr;
    }
    return g_steal_pointer(&pictures);
}
