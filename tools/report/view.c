#include "view.h"
#include "answer.h"
#include "draw.h"
#include "html.h"

static json_t *sentences_to_json(const GPtrArray *sentences) {
    json_t *list = json_array();
    for (guint i = 0; i < sentences->len; i++) {
        json_array_append_new(list, json_text(sentences->pdata[i]));
    }
    return list;
}

/* A cell is its text, or with a tone, a pair of its text and its class. */
static json_t *table_to_json(const table *t) {
    json_t *rows = json_array();
    g_autofree char *numeric = numeric_columns(t);
    for (size_t row = 0; row <= table_length(t); row++) {
        json_t *cells = json_array();
        const cell *c;
        for (size_t column = 0; (c = table_cell(t, row, column)); column++) {
            json_array_append_new(cells, c->tone ? json_pack("[os]", json_text(c->text),
                                                             c->tone == TONE_GOOD ? "good" : "bad")
                                                 : json_text(c->text));
        }
        json_array_append_new(rows, cells);
    }
    return json_pack("{so ss ss so}", "title", json_text(t->title), "note", t->note ? t->note : "",
                     "numeric", numeric, "rows", rows);
}

static json_t *answer_to_json(const advice *a) {
    g_auto(answer) w = answer_with(a);
    json_t *tables = json_array();
    for (guint i = 0; i < w.tables->len; i++) {
        json_array_append_new(tables, table_to_json(w.tables->pdata[i]));
    }
    return json_pack("{so so so so so}", "verdict", sentences_to_json(w.verdict), "alternatives",
                     sentences_to_json(w.alternatives), "doubts", sentences_to_json(w.doubts),
                     "source", json_text(w.source), "tables", tables);
}

/* A peer is one series, of whichever of its forms is best at each rate. Any other subject goes by
 * its own name, so that it looks as it does in the other plots. */
static void add_point(chart *curve, const machine *m, const need *n, const candidate *c) {
    const char *title = c->at.kind == KIND_PEER ? c->at.family : c->at.layout;
    series *s = series_titled(curve, title);
    s = s ? s
          : chart_add(curve, title, look_of(m, title, &c->at),
                      c->at.kind == KIND_RIVAL ? DRAW_POINTS : DRAW_JOINED);
    if (s->data->len > 0 && datum_at(s, s->data->len - 1)->x.value == c->fpr) {
        return; /* a filter with one fixed rate serves several targets */
    }
    timing t = c->probe;
    interval speed =
        ratio_interval(exactly(1e3 * (double)n->workload.threads),
                       (interval){t.ns.value, fmin(t.ns.low, t.least), fmax(t.ns.high, t.most)});
    speed = speed.high < 1.1 * speed.low ? exactly(speed.value)
                                         : speed; /* the marker hides such a bar */
    series_add(s, (datum){exactly(c->fpr), speed,
                          g_strdup_printf("%s at a rate of %s: %s bits a key, %s ns a key",
                                          name_with_k(c), as_rate_of(n, c).text,
                                          as_number(bits_per_key(n, c)).text, as_timing(t).text)});
}

static void add_points(chart *curve, const machine *m, const advice *a, const GArray *ranked) {
    EACH_CANDIDATE(c, ranked) {
        bool frugal = c == a->best || c->bytes <= 2 * a->smallest->bytes;
        /* A slow peer would squeeze the rest of the scale. */
        bool slow = c->at.kind == KIND_PEER && c->probe.ns.value > 5 * a->best->probe.ns.value;
        if (frugal && !slow && leads_its_kind(ranked, c) && c->at.kind != KIND_BASELINE &&
            c->fpr > 0 && !isnan(c->probe.ns.value)) {
            add_point(curve, m, a->need, c);
        }
    }
}

static double lowest_counted_rate(const results *run) {
    double lowest = 1;
    for (const record *r = run->records; r < run->records + run->count; r++) {
        lowest = has_rate(r) && !r->fpr_is_modelled && !r->fpr_is_upper_bound
                     ? fmin(lowest, r->fpr.low)
                     : lowest;
    }
    return lowest;
}

/* The library's layouts come first, in its order, so that a legend does not shuffle between views.
 */
static int in_legend_order(const void *a, const void *b) {
    const series *x = *(series *const *)a, *y = *(series *const *)b;
    double first = find_layout(x->title), second = find_layout(y->title);
    return first != second
               ? compare_numbers(first > 0 ? first : INFINITY, second > 0 ? second : INFINITY)
               : g_strcmp0(x->title, y->title);
}

view make_view(const machine *m, const situation *where, uint64_t keys, const GArray *rates) {
    view v = {
        keys,
        chart_new((chart){.on_page = true,
                          .title = "Speed against false-positive rate",
                          .caption = "Each filter has the size and k that suit the rate, unless "
                                     "that takes twice the least memory. Times are read from the "
                                     "measured sizes; a bar shows how far one may be out.",
                          .counted_from = lowest_counted_rate(m->study.run) / 2,
                          .x = {RATE_LABEL, SCALE_PERCENT},
                          .y = {THROUGHPUT_LABEL, SCALE_LOG}}),
        json_array()};
    g_autofree char *settings = describe_situation(where);
    v.curve->subtitle = g_strdup_printf(
        "%s keys; %s; %s", as_count((double)keys).text, settings,
        where->estimators->len > 1 ? "the slowest machine" : context_text(m->study.run, "cpu"));
    bool any = false;
    for (guint i = 0; i < rates->len; i++) {
        need n = need_for(where, (question){keys, g_array_index(rates, double, i)});
        g_auto(evidence) e = estimate(where->estimators, &n);
        g_auto(advice) a = advise(&n, &e);
        bool answered = a.best != nullptr;
        json_array_append_new(v.answers, answered ? answer_to_json(&a) : json_null());
        if (answered) {
            add_points(v.curve, m, &a, a.ranked);
            add_points(v.curve, m, &a, a.others);
        }
        any |= answered;
    }
    g_ptr_array_sort(v.curve->series, in_legend_order);
    v.curve->x_also = (interval){0, g_array_index(rates, double, rates->len - 1),
                                 g_array_index(rates, double, 0)};
    if (!any || v.curve->series->len == 0) {
        view_free(&v);
    }
    return v;
}

void view_free(view *v) {
    g_clear_pointer(&v->curve, chart_free);
    json_decref(g_steal_pointer(&v->answers));
}

/* As a CSS length. */
static phrase place_of_rate(const chart *curve, double rate) {
    frame f = page_frame(curve);
    phrase place;
    g_snprintf(place.text, sizeof place.text, "%.2f%%", 100 * share_from_left(curve, &f, rate));
    return place;
}

json_t *curve_to_json(const view *v, const GArray *rates) {
    g_autoptr(GString) curve = g_string_new("");
    html_figure(curve, v->curve);
    json_t *places = json_array();
    for (guint i = 0; i < rates->len; i++) {
        json_array_append_new(
            places, json_string(place_of_rate(v->curve, g_array_index(rates, double, i)).text));
    }
    return json_pack("{so so}", "html", json_text(curve->str), "places", places);
}
