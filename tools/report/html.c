#include "html.h"
#include "draw.h"

#include <math.h>

void html_sentences(GString *out, const char *kind, const GPtrArray *sentences) {
    markup(out, "<ul class=\"%s\">", kind);
    for (guint i = 0; i < sentences->len; i++) {
        markup(out, "<li>%s</li>\n", (const char *)sentences->pdata[i]);
    }
    g_string_append(out, "</ul>\n");
}

/* The page's script sorts such a cell by its text. */
static bool reads_as_its_number(const cell *c) {
    return g_ascii_isdigit(*c->text) &&
           fabs(g_ascii_strtod(c->text, nullptr) - c->number) <= 0.005 * c->number;
}

/* A page holds thousands of rows, so the end tags that HTML does not need are left out. */
static void html_row(GString *out, const table *t, size_t row, bool sortable) {
    static const char *const classes[] = {
        [TONE_PLAIN] = "", [TONE_GOOD] = " class=good", [TONE_BAD] = " class=bad"};
    g_string_append(out, "<tr>");
    for (size_t column = 0; table_cell(t, 0, column); column++) {
        const cell *c = table_cell(t, row, column);
        g_string_append_printf(out, "<%s%s", row ? "td" : "th", classes[c ? c->tone : TONE_PLAIN]);
        if (c && sortable && !isnan(c->number) && !reads_as_its_number(c)) {
            g_string_append_printf(out, " data-value=%.3g", c->number);
        }
        markup(g_string_append_c(out, '>'), "%s", c ? c->text : "");
    }
    g_string_append_c(out, '\n');
}

char *numeric_columns(const table *t) {
    GString *classes = g_string_new("");
    for (size_t column = 0; table_cell(t, 0, column); column++) {
        if (is_numeric_column(t, column)) {
            g_string_append_printf(classes, "%sn%zu", classes->len ? " " : "", column + 1);
        }
    }
    return g_string_free(classes, FALSE);
}

void html_table(GString *out, const table *t, const char *kind) {
    if (!t || table_length(t) == 0) {
        return;
    }
    g_autofree char *numeric = numeric_columns(t);
    markup(out,
           "<div class=\"table %s\"><h4>%s</h4>\n<div class=\"scroll\" tabindex=\"0\"><table "
           "class=\"%s\">\n<thead>",
           kind, t->title, numeric);
    for (size_t row = 0; row <= table_length(t); row++) {
        html_row(out, t, row, g_str_equal(kind, "long"));
        g_string_append(out, row == 0 ? "<tbody>" : "");
    }
    g_string_append(out, "</table></div>");
    if (t->note) {
        markup(out, "<p class=\"note\">%s</p>", t->note);
    }
    g_string_append(out, "</div>\n");
}

void html_tables(GString *out, const GPtrArray *tables) {
    for (guint i = 0; i < tables->len; i++) {
        html_table(out, tables->pdata[i], "");
    }
}

/* An unseen mark over each of gnuplot's points carries the point's values. */
static void html_points(GString *out, const chart *c) {
    frame f = page_frame(c);
    for (guint i = 0; i < c->series->len; i++) {
        const series *s = c->series->pdata[i];
        for (guint j = 0; j < s->data->len; j++) {
            const datum *d = datum_at(s, j);
            if (d->details) {
                markup(out,
                       "<i data-series=\"%u\" style=\"left:%.1f%%;top:%.1f%%\" title=\"%s\"></i>\n",
                       i, 100 * share_from_left(c, &f, d->x.value),
                       100 * share_from_top(c, &f, d->y.value), d->details);
            }
        }
    }
}

static void html_legend(GString *out, const chart *c) {
    /* gnuplot's patterns, for the width of our lines. */
    static const char *const dashes[DASHES] = {"", "4,6.4", "1.6,3.2", "6.4,3.2,1.6,3.2",
                                               "7.2,3.2,1.6,3.2,1.6,3.2"};
    g_string_append(out, "<div class=\"legend\">\n");
    for (guint i = 0; i < c->series->len; i++) {
        const series *s = c->series->pdata[i];
        look l = s->look;
        if (!s->title) {
            continue;
        }
        markup(out,
               "<label><input type=\"checkbox\" value=\"%u\" checked disabled><svg viewBox=\"-20 "
               "-8 40 16\" color=\"%s\">",
               i, l.colour);
        if (s->drawing == DRAW_JOINED) {
            markup(out, "<path d=\"M-20,0h40\" stroke-dasharray=\"%s\"/>", dashes[l.dash % DASHES]);
        }
        markup(out,
               "<use href=\"#gpPt%d\" transform=\"scale(4.5)\"/></svg><span>%s</span></label>\n",
               l.marker - 1, s->title);
    }
    g_string_append(out, "</div>\n");
}

void html_figure(GString *out, const chart *c) {
    if (!c || !c->page_svg) {
        return;
    }
    markup(out,
           "<figure data-name=\"%s\"><h4>%s</h4><p class=\"note\">%s</p>\n<p class=\"y\">%s</p>\n"
           "<div class=\"plot\" role=\"group\" aria-label=\"%s\">",
           c->name ? c->name : "curve", c->title, c->subtitle, c->y.label, c->title);
    g_string_append(out, c->page_svg);
    html_points(out, c);
    markup(out, "</div>\n<p class=\"x\">%s</p>\n", c->x.label);
    html_legend(out, c);
    markup(out, "<output></output>\n<figcaption>%s%s</figcaption></figure>\n", c->caption,
           shades_rates(c) ? " " SHADED_RATES : "");
}
