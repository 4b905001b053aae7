#include "explorer.h"
#include "draw.h"
#include "findings.h"
#include "html.h"

static int by_axis(const void *a, const void *b, void *f) {
    return compare_numbers(field_number(f, *(const point *const *)a),
                           field_number(f, *(const point *const *)b));
}

/* A point for each value that the axis takes in the study, ascending. */
static GPtrArray *values_of(const study *s, axis a) {
    GPtrArray *values = g_ptr_array_new();
    g_autoptr(GHashTable) seen = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (size_t i = 0; i < s->count; i++) {
        if (g_hash_table_add(seen, g_strdup(field_text(&fields[a], &s->situations[i].at)))) {
            g_ptr_array_add(values, &s->situations[i].at);
        }
    }
    g_ptr_array_sort_with_data(values, by_axis, (void *)&fields[a]);
    return values;
}

static void html_choice(GString *out, const study *s, axis a, const GPtrArray *values) {
    markup(out, "<label><span>%s</span><select name=\"%s\">", as_axis_name(a).text, fields[a].name);
    for (guint i = 0; i < values->len; i++) {
        const point *p = values->pdata[i];
        markup(out, "<option value=\"%s\"%s>%s</option>", field_text(&fields[a], p),
               same_on_axis(p, &s->usual->at, a) ? " selected" : "",
               a == AXIS_SIZE ? as_size_and_level(s->run, p->size_bytes).text : axis_label(a, p));
    }
    g_string_append(out, "</select></label>\n");
}

/* Returns the axes that the reader can choose. */
static unsigned html_controls(GString *out, const study *s) {
    unsigned axes = 0;
    g_string_append(out, "<form hidden autocomplete=\"off\"><div class=\"controls\">\n");
    for (size_t i = 0; i < COUNT_OF(main_axes); i++) {
        g_autoptr(GPtrArray) values = values_of(s, main_axes[i]);
        html_choice(out, s, main_axes[i], values);
        axes |= VARY(main_axes[i]);
    }
    g_string_append(
        out, "<label><span>target rate</span><select name=\"rate\"></select></label></div>\n");
    g_autoptr(GString) more = g_string_new("");
    for (axis a = 0; a < AXIS_BACKEND; a++) {
        g_autoptr(GPtrArray) values = values_of(s, a);
        if (a != AXIS_BITS && !is_main_axis(a) && values->len > 1) {
            html_choice(more, s, a, values);
            axes |= VARY(a);
        }
    }
    if (more->len) {
        g_string_append_printf(out,
                               "<details><summary>More settings</summary><div "
                               "class=\"controls\">\n%s</div></details>\n",
                               more->str);
    }
    g_string_append(out, "<p class=\"note\" role=\"status\"></p></form>\n");
    return axes;
}

static int falling(const void *a, const void *b) {
    return compare_numbers(*(const double *)b, *(const double *)a);
}

static GArray *rates_to_offer(const situation *where, double leading) {
    GArray *rates = rates_within_reach(where);
    bool listed = false;
    for (guint i = 0; i < rates->len; i++) {
        listed |=
            g_str_equal(as_percent(g_array_index(rates, double, i)).text, as_percent(leading).text);
    }
    if (!listed && leading <= g_array_index(rates, double, 0) &&
        leading >= g_array_index(rates, double, rates->len - 1)) {
        g_array_sort(g_array_append_val(rates, leading), falling);
    }
    return rates;
}

static void html_verdict(GString *out, const study *s, const situation *where, const chart *curve,
                         double rate) {
    g_auto(verdict) v = judge(s, where, rate);
    g_autoptr(GPtrArray) sentences = new_sentences();
    g_autoptr(table) rows = verdict_table(s, &v, true);
    frame f = page_frame(curve);
    tell_verdict(sentences, &v);
    markup(out, "<div class=\"verdict\" data-rate=\"%g\" data-label=\"%s\"", rate,
           as_percent(rate).text);
    if (rate >= f.x.low && rate <= f.x.high) {
        markup(out, " data-left=\"%.2f%%\"", 100 * share_from_left(curve, &f, rate));
    }
    g_string_append(out, " hidden><div class=\"words\">\n");
    html_answer(out, sentences);
    g_string_append(out, "</div>\n");
    html_table(out, rows, "");
    g_string_append(out, "</div>\n");
}

/* As a script of a type that no browser runs, a view is not even parsed until it is chosen. Nothing
 * in it can end the script early, since markup() lets no text keep a '<'. */
static void html_view(GString *out, const machine *m, size_t index, unsigned axes, double leading) {
    const situation *where = &m->study.situations[index];
    markup(out, "<script type=\"text/html\" data-oddness=\"%.2f\"",
           oddness(&where->at, ~(SITUATION_VARIES | VARY(AXIS_SIZE))));
    for (axis a = 0; a < AXES; a++) {
        if (axes & VARY(a)) {
            markup(out, " data-%s=\"%s\"", fields[a].name, field_text(&fields[a], &where->at));
        }
    }
    g_string_append(out, ">\n");
    html_figure(out, m->curves->pdata[index]);
    g_autoptr(GArray) rates = rates_to_offer(where, leading);
    for (guint i = 0; i < rates->len; i++) {
        html_verdict(out, &m->study, where, m->curves->pdata[index],
                     g_array_index(rates, double, i));
    }
    g_string_append(out, "</script>\n");
}

void html_explorer(GString *out, const machine *m) {
    const study *s = &m->study;
    if (!s->usual) {
        return;
    }
    double leading = leading_rate(s, m->rate);
    markup(out, "<div class=\"explorer\" data-rate=\"%g\">\n", leading);
    unsigned axes = html_controls(out, s);
    g_string_append(out, "<div class=\"view\">\n");
    html_figure(out, m->curves->pdata[s->usual - s->situations]);
    g_string_append(out, "</div>\n");
    for (size_t i = 0; i < s->count; i++) {
        html_view(out, m, i, axes, leading);
    }
    g_string_append(out, "</div>\n");
}
