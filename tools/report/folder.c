#include "folder.h"
#include "base/save.h"
#include "draw.h"
#include "page.h"

#include <errno.h>
#include <glib/gstdio.h>
#include <string.h>

#define PAGE_NAME "index.html"

typedef struct {
    char *name;
    const char *contents;
} output;

static void clear_output(void *o) {
    g_free(((output *)o)->name);
}

static void add_output(GArray *outputs, output added) {
    g_array_append_val(outputs, added);
}

/* With several machines, a plot's name starts with its machine's number. */
static GArray *list_plots(const report *r) {
    GArray *outputs = g_array_new(FALSE, FALSE, sizeof(output));
    g_array_set_clear_func(outputs, clear_output);
    for (guint i = 0; i < r->machines->len; i++) {
        const GPtrArray *figures = ((const machine *)r->machines->pdata[i])->figures;
        for (guint j = 0; j < figures->len; j++) {
            const chart *c = figures->pdata[j];
            if (c) {
                add_output(outputs, (output){r->machines->len > 1
                                                 ? g_strdup_printf("%u-%s.svg", i + 1, c->name)
                                                 : g_strdup_printf("%s.svg", c->name),
                                             c->file_svg});
            }
        }
    }
    if (r->overlay) {
        add_output(outputs, (output){g_strdup(MACHINES_FIGURE ".svg"), r->overlay->file_svg});
    }
    return outputs;
}

/* Whether some report could have written a file of that name. */
static bool is_plot_name(const char *name) {
    size_t digits = strspn(name, "0123456789");
    const char *bare = digits && name[digits] == '-' ? name + digits + 1 : name;
    bool found = g_str_equal(name, MACHINES_FIGURE ".svg");
    for (size_t i = 0; figure_name(i); i++) {
        found |= g_str_has_prefix(bare, figure_name(i)) &&
                 g_str_equal(bare + strlen(figure_name(i)), ".svg");
    }
    return found;
}

static bool begins_with_mark(const char *folder, const char *name, const char *mark) {
    g_autofree char *path = g_build_filename(folder, name, nullptr);
    char start[4096] = "";
    FILE *file = g_file_test(path, G_FILE_TEST_IS_REGULAR) ? fopen(path, "rb") : nullptr;
    if (file) {
        start[fread(start, 1, sizeof start - 1, file)] = '\0';
        fclose(file);
    }
    return strstr(start, mark) != nullptr;
}

static bool has_old_page(const char *folder) {
    return begins_with_mark(folder, PAGE_NAME, "<title>blockbloom report</title>");
}

/* The plots of 0.1 have no mark, but lie beside its page. */
static bool is_old_plot(const char *folder, const char *name) {
    return is_plot_name(name) &&
           (begins_with_mark(folder, name, PLOT_MARK) ||
            (begins_with_mark(folder, name, "<title>Gnuplot</title>") && has_old_page(folder)));
}

/* A file that no report wrote is the user's. */
static bool check_can_replace(const char *folder, const char *name, const char *path) {
    return check_can_save(path) &&
           (!g_file_test(path, G_FILE_TEST_EXISTS) ||
            (g_str_equal(name, PAGE_NAME) ? has_old_page(folder) : is_old_plot(folder, name)) ||
            fail("%s is not from a report; move it, or give another --out", path));
}

static bool remove_stale_plots(const char *folder, const GArray *outputs) {
    g_autoptr(GError) error = nullptr;
    g_autoptr(GDir) entries = g_dir_open(folder, 0, &error);
    if (!entries) {
        return fail("cannot look for old plots: %s", error->message);
    }
    for (const char *name; (name = g_dir_read_name(entries));) {
        bool stale = is_old_plot(folder, name);
        for (guint i = 0; stale && i < outputs->len; i++) {
            stale = !g_str_equal(g_array_index(outputs, output, i).name, name);
        }
        g_autofree char *path = g_build_filename(folder, name, nullptr);
        if (stale && g_unlink(path) != 0) {
            return fail("cannot remove the old plot %s: %s", path, strerror(errno));
        }
    }
    return true;
}

static bool write_outputs(const char *folder, const GArray *outputs) {
    if (g_mkdir_with_parents(folder, 0777) != 0) {
        return fail("cannot create %s: %s", folder, strerror(errno));
    }
    for (int writing = 0; writing < 2; writing++) {
        for (guint i = 0; i < outputs->len; i++) {
            const output *o = &g_array_index(outputs, output, i);
            g_autofree char *path = g_build_filename(folder, o->name, nullptr);
            if (!(writing ? save_file(path, o->contents, strlen(o->contents))
                          : check_can_replace(folder, o->name, path))) {
                return false;
            }
        }
    }
    return remove_stale_plots(folder, outputs);
}

static void add_charts(GPtrArray *all, const GPtrArray *charts) {
    for (guint i = 0; i < charts->len; i++) {
        if (charts->pdata[i]) {
            g_ptr_array_add(all, charts->pdata[i]);
        }
    }
}

bool write_report(const char *folder, const results *runs, size_t count, question asked) {
    g_autoptr(GPtrArray) guests = g_ptr_array_new(), charts = g_ptr_array_new();
    g_autoptr(GPtrArray) machines = g_ptr_array_new_with_free_func((GDestroyNotify)machine_free);
    for (size_t i = 0; i < count; i++) {
        g_ptr_array_add(machines, machine_new(runs, count, i, asked, guests));
        add_charts(charts, ((const machine *)machines->pdata[i])->figures);
    }
    g_autoptr(machine) fleet =
        count > 1 ? machine_new(runs, count, ALL_RUNS, asked, guests) : nullptr;
    g_autoptr(explorer) answers = explorer_new(machines, fleet, charts);
    g_autoptr(chart) overlay = machines_figure(machines);
    if (overlay) {
        g_ptr_array_add(charts, overlay);
    }
    g_autofree char *markers = nullptr;
    if (!draw_charts(charts, &markers)) {
        return false;
    }
    const report r = {machines, fleet, answers, overlay, markers};
    g_autofree char *page = compose_page(&r);
    g_autoptr(GArray) outputs = list_plots(&r);
    /* The page is by far the largest, so a disk that is nearly full fails before any plot changes.
     */
    output index = {g_strdup(PAGE_NAME), page};
    g_array_prepend_val(outputs, index);
    return write_outputs(folder, outputs);
}
