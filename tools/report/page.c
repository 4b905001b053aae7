#include "page.h"
#include "classic.h"
#include "findings.h"
#include "html.h"
#include "listings.h"
#include "opponents.h"
#include "promises.h"

#include <string.h>

/* The page's files are built into the command. */
static const char page_html[] = {
#embed "page/page.html" suffix(, 0)
};
static const char style_css[] = {
#embed "page/style.css" suffix(, 0)
};
static const char figure_js[] = {
#embed "page/figure.js" suffix(, 0)
};
static const char explorer_js[] = {
#embed "page/explorer.js" suffix(, 0)
};
static const char table_js[] = {
#embed "page/table.js" suffix(, 0)
};

static void write_figure(GString *out, const machine *m, const char *name) {
    for (size_t i = 0; figure_name(i); i++) {
        html_figure(out, g_str_equal(figure_name(i), name) ? m->figures->pdata[i] : nullptr);
    }
}

/* ---- What a section shows of one machine ---- */

/* The names end with NULL. */
static void write_gallery(GString *out, const machine *m, const char *const *names) {
    g_autoptr(GString) figures = g_string_new("");
    for (; *names; names++) {
        write_figure(figures, m, *names);
    }
    g_string_append_printf(out, figures->len ? "<div class=\"gallery\">%s</div>\n" : "%s",
                           figures->str);
}
#define GALLERY(out, m, ...) write_gallery(out, m, (const char *const[]){__VA_ARGS__, nullptr})

static void write_remarks(GString *out, const machine *m,
                          void (*tell)(GPtrArray *, const results *)) {
    g_autoptr(GPtrArray) sentences = new_sentences();
    tell(sentences, m->study.run);
    if (sentences->len) {
        html_sentences(out, "remarks", sentences);
    }
}

/* Takes over the table. */
static void write_table(GString *out, table *t, const char *kind) {
    html_table(out, t, kind);
    free_table(t);
}

static void write_classic(GString *out, const machine *m) {
    write_table(out, speed_up_over_classic(m->study.run), "");
    GALLERY(out, m, "speed-up-size", "speed-up-threads");
    write_table(out, speed_up_of_threads(m->study.run), "");
}

static void write_winners(GString *out, const machine *m) {
    write_table(out, winners_table(&m->study, m->question.rate), "");
    GALLERY(out, m, "winner-map");
}

static void write_curves(GString *out, const machine *m) {
    GALLERY(out, m, "rate-throughput-cached", "rate-throughput", "rate-bits");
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
    g_autoptr(GPtrArray) tables = peer_tables(m->study.run);
    write_remarks(out, m, tell_peers);
    html_tables(out, tables);
    GALLERY(out, m, "peers-lookup", "peers-insert");
    write_duels(out, m, KIND_PEER);
}

static void write_rivals(GString *out, const machine *m) {
    g_autoptr(GPtrArray) tables = same_keys_tables(&m->study);
    write_table(out, fixed_sets_table(&m->study), "");
    html_tables(out, tables);
    GALLERY(out, m, "rivals");
    write_duels(out, m, KIND_RIVAL);
    write_duels(out, m, KIND_PLUGIN);
}

static void write_trust(GString *out, const machine *m) {
    write_remarks(out, m, tell_caveats);
    write_table(out, promise_table(m->study.run), "");
    GALLERY(out, m, "key-shapes");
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
    if (r->fleet) {
        g_autoptr(GPtrArray) sentences = new_sentences();
        tell_machine_speeds(sentences, r->machines);
        html_sentences(out, "remarks", sentences);
        write_table(out, winners_table(&r->fleet->study, r->fleet->question.rate), "");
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
    write_table(out, points_table(r->machines), "long");
}

static void write_facts(GString *out, const report *r) {
    write_table(out, facts_table(r->machines), "prose");
}

/* A folded section is printed all the same, but for the one that is marked as long. */
typedef enum { OPEN, FOLDED, LONG } folding;

static const struct {
    const char *id, *title;
    folding folding;
    machine_writer each;
    void (*all)(GString *, const report *);
} sections[] = {{"classic", "Blocked against classic", OPEN, write_classic, nullptr},
                {"machines", "Machines", OPEN, nullptr, write_machines},
                {"winners", "Which layout when", FOLDED, write_winners, nullptr},
                {"curves", "Measured curves", FOLDED, write_curves, nullptr},
                {"peers", "Peers", FOLDED, write_peers, nullptr},
                {"rivals", "Rivals and plug-ins", FOLDED, write_rivals, nullptr},
                {"trust", "Promised rates and noise", FOLDED, write_trust, nullptr},
                {"sweeps", "Size, threads and more", FOLDED, nullptr, write_sweeps},
                {"points", "All points", LONG, nullptr, write_points},
                {"facts", "Machine and build", FOLDED, nullptr, write_facts}};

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
    g_autoptr(GString) contents = g_string_new(""), body = g_string_new(""),
                       answers = g_string_new("");
    html_explorer(answers, r->explorer);
    for (size_t i = 0; i < COUNT_OF(sections); i++) {
        g_autoptr(GString) inside = g_string_new("");
        if (sections[i].each) {
            side_by_side(inside, r, sections[i].each);
        } else {
            sections[i].all(inside, r);
        }
        if (inside->len) {
            markup(contents, "<a href=\"#%s\">%s</a>\n", sections[i].id, sections[i].title);
            markup(body,
                   "<details class=\"section%s\" id=\"%s\"%s><summary><h2>%s</h2></summary>\n",
                   sections[i].folding == LONG ? "" : " printed", sections[i].id,
                   sections[i].folding == OPEN ? " open" : "", sections[i].title);
            g_string_append(g_string_append(body, inside->str), "</details>\n");
        }
    }
    const char *const slots[][2] = {
        {"{{style}}", style_css},         {"{{markers}}", r->markers},
        {"{{contents}}", contents->str},  {"{{explorer}}", answers->str},
        {"{{sections}}", body->str},      {"{{figure.js}}", figure_js},
        {"{{explorer.js}}", explorer_js}, {"{{table.js}}", table_js}};
    return fill_template(slots, COUNT_OF(slots));
}
