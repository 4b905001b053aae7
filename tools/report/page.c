#include "page.h"
#include "explorer.h"
#include "findings.h"
#include "html.h"
#include "listings.h"
#include "opponents.h"
#include "promises.h"

#include <string.h>

/* The files of page/, as strings; CMake writes this. */
#include "page_files.h"

static void write_figure(GString *out, const machine *m, const char *name) {
    for (size_t i = 0; figure_name(i); i++) {
        html_figure(out, g_str_equal(figure_name(i), name) ? m->figures->pdata[i] : NULL);
    }
}

/* ---- What a section shows of one machine ---- */

static void write_list(GString *out, const char *heading, const GPtrArray *sentences) {
    if (sentences->len) {
        markup(out, "<h4>%s</h4>\n", heading);
        html_sentences(out, sentences, 0);
    }
}

static void write_answer(GString *out, const machine *m) {
    const results *run = m->study.run;
    g_auto(findings) f = list_findings(&m->study, m->rate, true);
    markup(out, "<p class=\"note\">%s, %.10s</p>\n", context_text(run, "cpu"),
           context_text(run, "date"));
    if (f.question) {
        markup(out, "<p class=\"question\">For %s, with %s:</p>\n", f.question,
               m->study.usual->at.backend);
    }
    html_answer(out, f.answer);
    write_list(out, "When something else wins", f.elsewhere);
    write_list(out, "How far to trust the run", f.caveats);
    html_table(out, f.ranked, "");
    html_table(out, f.overview, "");
}

static void write_memory(GString *out, const machine *m) {

    g_autoptr(GString) figures = g_string_new("");
    write_figure(figures, m, "rate-bits");
    write_figure(figures, m, "winner-map");
    g_string_append_printf(out, figures->len ? "<div class=\"gallery\">%s</div>\n" : "%s",
                           figures->str);
}

static void write_folded(GString *out, const char *summary, const GString *inside) {
    if (inside->len) {
        markup(out, "<details><summary>%s</summary>\n", summary);
        g_string_append_printf(out, "%s</details>\n", inside->str);
    }
}

static void write_duels(GString *out, const machine *m, int kind) {
    g_autoptr(table) duels = duel_table(m->study.run, kind);
    g_autoptr(GString) inside = g_string_new("");
    g_autofree char *summary = g_strdup_printf("%s, with intervals and rates", duels->title);
    html_table(inside, duels, "long");
    write_folded(out, summary, inside);
}

static void write_peers(GString *out, const machine *m) {

    g_autoptr(GPtrArray) tables = speed_up_tables(m->study.run);
    if (tables->len) {
        g_string_append(out, "<div class=\"gallery\">");
        write_figure(out, m, "peers-lookup");
        write_figure(out, m, "peers-insert");
        g_string_append(out, "</div>\n");
        html_tables(out, tables);
        write_duels(out, m, KIND_PEER);
    }
}

static void write_rivals(GString *out, const machine *m) {

    g_autoptr(GPtrArray) tables = same_keys_tables(&m->study);
    html_tables(out, tables);
    write_figure(out, m, "rivals");
    write_duels(out, m, KIND_RIVAL);
    write_duels(out, m, KIND_PLUGIN);
}

static void write_key_shapes(GString *out, const machine *m) {

    g_autoptr(table) promises = promise_table(m->study.run);
    html_table(out, promises, "");
    write_figure(out, m, "key-shapes");
}

/* ---- Sections ---- */

typedef void (*machine_writer)(GString *, const machine *);

static void side_by_side(GString *out, const report *r, machine_writer write) {
    g_autoptr(GString) columns = g_string_new("");
    for (guint i = 0; i < r->machines->len; i++) {
        const machine *m = r->machines->pdata[i];
        g_autoptr(GString) inside = g_string_new("");
        write(inside, m);
        if (inside->len) {
            markup(columns, r->machines->len > 1 ? "<div><h3>%s</h3>\n" : "<div>%.0s\n", m->label);
            g_string_append_printf(columns, "%s</div>\n", inside->str);
        }
    }
    if (columns->len) {
        g_string_append_printf(out, "<div class=\"machines\">\n%s</div>\n", columns->str);
    }
}

static void write_machines(GString *out, const report *r) {
    if (r->machines->len > 1) {
        const machine *first = r->machines->pdata[0];
        g_autoptr(GPtrArray) sentences = new_sentences();
        g_autoptr(table) winners =
            machines_table(r->machines, leading_rate(&first->study, first->rate));
        tell_machines(sentences, r->machines);
        html_sentences(out, sentences, 0);
        html_table(out, winners, "prose");
        html_figure(out, r->overlay);
    }
}

/* With several machines, each plot has a row to itself. */
static void write_sweeps(GString *out, const report *r) {
    bool several = r->machines->len > 1;
    g_autoptr(GString) figures = g_string_new("");
    for (size_t sweep = 0; sweep == 0 || sweep_name(sweep - 1); sweep++) {
        g_autoptr(GString) row = g_string_new("");
        for (guint i = 0; i < r->machines->len; i++) {
            const machine *m = r->machines->pdata[i];
            g_autoptr(GString) figure = g_string_new("");
            write_figure(figure, m, sweep_name(sweep) ? sweep_name(sweep) : "backends");
            if (figure->len && several) {
                markup(row, "<div><h3>%s</h3>\n", m->label);
                g_string_append(figure, "</div>\n");
            }
            g_string_append(row, figure->str);
        }
        g_string_append_printf(
            figures, row->len && several ? "<div class=\"machines\">%s</div>\n" : "%s", row->str);
    }
    g_string_append_printf(
        out, figures->len && !several ? "<div class=\"gallery\">%s</div>\n" : "%s", figures->str);
}

static void write_points(GString *out, const report *r) {
    g_autoptr(table) points = points_table(r->machines);
    html_table(out, points, "long");
}

static void write_facts(GString *out, const report *r) {
    g_autoptr(table) facts = facts_table(r->machines);
    html_table(out, facts, "prose");
}

static const struct {
    const char *id, *title;
    machine_writer each;
    void (*all)(GString *, const report *);
} sections[] = {{"answer", "The answer", write_answer, NULL},
                {"curve", "Speed at your rate", html_explorer, NULL},
                {"machines", "Machines", NULL, write_machines},
                {"memory", "Memory and misses", write_memory, NULL},
                {"peers", "Peers", write_peers, NULL},
                {"rivals", "Rivals and plug-ins", write_rivals, NULL},
                {"shapes", "Shapes of key", write_key_shapes, NULL},
                {"sweeps", "Size, threads and more", NULL, write_sweeps},
                {"points", "All points", NULL, write_points},
                {"facts", "What was measured on", NULL, write_facts}};

/* Fills the template's {{slots}} in one pass, so that nothing put into one is read as another. */
static char *fill_template(const char *const slots[][2], size_t count) {
    GString *page = g_string_new("");
    const char *rest = page_html;
    for (const char *open; (open = strstr(rest, "{{")); rest = strstr(open, "}}") + 2) {
        g_string_append_len(page, rest, open - rest);
        for (size_t i = 0; i < count; i++) {
            g_string_append(page, g_str_has_prefix(open, slots[i][0]) ? slots[i][1] : "");
        }
    }
    return g_string_free(g_string_append(page, rest), FALSE);
}

char *compose_page(const report *r) {
    g_autoptr(GString) contents = g_string_new(""), body = g_string_new("");
    for (size_t i = 0; i < COUNT_OF(sections); i++) {
        g_autoptr(GString) inside = g_string_new("");
        if (sections[i].each) {
            side_by_side(inside, r, sections[i].each);
        } else {
            sections[i].all(inside, r);
        }
        if (inside->len) {
            markup(contents, "<a href=\"#%s\">%s</a>\n", sections[i].id, sections[i].title);
            markup(body, "<section id=\"%s\"><h2>%s</h2>\n", sections[i].id, sections[i].title);
            g_string_append(g_string_append(body, inside->str), "</section>\n");
        }
    }
    const char *const slots[][2] = {
        {"{{style}}", style_css},    {"{{markers}}", r->markers},  {"{{contents}}", contents->str},
        {"{{sections}}", body->str}, {"{{figure.js}}", figure_js}, {"{{explorer.js}}", explorer_js},
        {"{{table.js}}", table_js}};
    return fill_template(slots, COUNT_OF(slots));
}
