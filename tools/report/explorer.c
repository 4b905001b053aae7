#include "explorer.h"
#include "findings.h"
#include "html.h"
#include "view.h"

#include <string.h>
#include <zlib.h>

/* The views of one way of calling on one machine, for each number of keys that has any. */
typedef struct {
    const machine *machine;
    const situation *where;
    GArray *views;
} topic;

struct explorer {
    GPtrArray *machines;    /* those that have an answer; the page opens on the first */
    GArray *rates, *counts; /* of doubles: falling, and rising */
    GArray *topics;
};

/* ---- The questions on offer ---- */

static int rising(const void *a, const void *b) {
    return compare_numbers(*(const double *)a, *(const double *)b);
}

static int falling(const void *a, const void *b) {
    return rising(b, a);
}

/* The first of two that would look alike in a menu stays. */
static void add_choice(GArray *choices, double value, phrase (*label)(double)) {
    for (guint i = 0; i < choices->len; i++) {
        if (g_str_equal(label(g_array_index(choices, double, i)).text, label(value).text)) {
            return;
        }
    }
    g_array_append_val(choices, value);
}

/* Round rates, up to a decade beyond those that were measured, and round numbers of keys. */
static void list_choices(explorer *x) {
    static const double rates[] = {0.1,  0.05, 0.02, 0.01, 0.005, 0.002, 1e-3,
                                   1e-4, 1e-5, 1e-6, 1e-7, 1e-8,  1e-9};
    static const double counts[] = {1e4, 1e5, 1e6, 5e6, 1e7, 5e7, 1e8, 1e9};
    double lowest = 1, highest = 0;
    for (guint i = 0; i < x->machines->len; i++) {
        const machine *m = x->machines->pdata[i];
        add_choice(x->rates, m->question.rate, as_percent);
        add_choice(x->counts, (double)m->question.keys, as_count);
        for (size_t j = 0; j < m->study.usual->filters.count; j++) {
            lowest = fmin(lowest, rate_of(m->study.usual->filters.records[j]));
            highest = fmax(highest, rate_of(m->study.usual->filters.records[j]));
        }
    }
    for (size_t i = 0; i < COUNT_OF(rates); i++) {
        if (rates[i] > lowest / 9.9 && rates[i] < highest * 9.9) {
            add_choice(x->rates, rates[i], as_percent);
        }
    }
    for (size_t i = 0; i < COUNT_OF(counts); i++) {
        add_choice(x->counts, counts[i], as_count);
    }
    g_array_sort(x->rates, falling);
    g_array_sort(x->counts, rising);
}

/* Overfilled filters and patterned integers test promises, builds test strategies, and one subject
 * leaves no choice. */
static bool helps_to_choose(const study *s, const situation *where) {
    const point *p = &where->at;
    bool patterned = p->keys != KEYS_RANDOM && p->keys != KEYS_HASHES && !has_string_keys(p) &&
                     !has_file_keys(p);
    bool contested = false;
    const char *first = nullptr;
    for (size_t i = 0; i < where->filters.count; i++) {
        const record *r = where->filters.records[i];
        first = !first && can_be_recommended(r) ? r->at.layout : first;
        contested |= can_be_recommended(r) && !g_str_equal(first, r->at.layout);
    }
    return where == s->usual ||
           (contested && p->op != OP_BUILD && p->op != OP_MIXED && p->load == s->usual->at.load &&
            (!patterned || p->keys == s->usual->at.keys));
}

/* An unusual setting is often timed at two sizes, and a guess between those helps nobody. */
static bool is_worth_a_view(const machine *m, const situation *where, uint64_t keys) {
    const unsigned common =
        VARY(AXIS_OP) | VARY(AXIS_ACCESS) | VARY(AXIS_THREADS) | VARY(AXIS_STRATEGY);
    if (same_on_axes(&where->at, &m->study.usual->at, ~(SITUATION_VARIES | common))) {
        return true;
    }
    need n = need_for(where, (question){keys, m->question.rate});
    g_auto(evidence) e = estimate(where->estimators, &n);
    g_auto(advice) a = advise(&n, &e);
    return a.best && !is_a_guess(a.best);
}

static void add_topic(explorer *x, const machine *m, const situation *where, GPtrArray *to_draw) {
    topic t = {m, where, g_array_new(FALSE, FALSE, sizeof(view))};
    g_array_set_clear_func(t.views, (GDestroyNotify)view_free);
    for (guint i = 0; i < x->counts->len; i++) {
        uint64_t keys = (uint64_t)g_array_index(x->counts, double, i);
        view v = is_worth_a_view(m, where, keys) ? make_view(m, where, keys, x->rates) : (view){0};
        if (v.curve) {
            g_array_append_val(t.views, v);
            g_ptr_array_add(to_draw, v.curve);
        }
    }
    g_array_append_val(x->topics, t);
}

explorer *explorer_new(const GPtrArray *machines, const machine *fleet, GPtrArray *to_draw) {
    explorer *x = g_new(explorer, 1);
    *x = (explorer){g_ptr_array_new(), g_array_new(FALSE, FALSE, sizeof(double)),
                    g_array_new(FALSE, FALSE, sizeof(double)),
                    g_array_new(FALSE, FALSE, sizeof(topic))};
    for (guint i = 0; i <= machines->len; i++) {
        const machine *m = i ? machines->pdata[i - 1] : fleet;
        if (m && m->study.usual) {
            g_ptr_array_add(x->machines, (void *)m);
        }
    }
    list_choices(x);
    for (guint i = 0; i < x->machines->len; i++) {
        const machine *m = x->machines->pdata[i];
        for (size_t j = 0; j < m->study.count; j++) {
            if (helps_to_choose(&m->study, &m->study.situations[j])) {
                add_topic(x, m, &m->study.situations[j], to_draw);
            }
        }
    }
    return x;
}

void explorer_free(explorer *x) {
    for (guint i = 0; i < x->topics->len; i++) {
        g_array_unref(g_array_index(x->topics, topic, i).views);
    }
    g_array_unref(x->topics);
    g_array_unref(x->counts);
    g_array_unref(x->rates);
    g_ptr_array_unref(x->machines);
    g_free(x);
}

/* ---- The menus ---- */

static void html_option(GString *out, const char *text, bool selected) {
    markup(out, "<option value=\"%s\"%s>%s</option>", text, selected ? " selected" : "", text);
}

static void html_number_menu(GString *out, const char *name, const char *title,
                             const GArray *values, phrase (*label)(double), double chosen) {
    markup(out, "<label><span>%s</span><select name=\"%s\">", title, name);
    for (guint i = 0; i < values->len; i++) {
        phrase text = label(g_array_index(values, double, i));
        html_option(out, text.text, g_str_equal(text.text, label(chosen).text));
    }
    g_string_append(out, "</select></label>\n");
}

static void html_menus(GString *out, const explorer *x) {
    const machine *leading = x->machines->pdata[0];
    g_string_append(out, "<form hidden autocomplete=\"off\">\n");
    html_number_menu(out, "keys", "keys", x->counts, as_count, (double)leading->question.keys);
    html_number_menu(out, "rate", RATE_LABEL, x->rates, as_percent, leading->question.rate);
    g_string_append(out, "<label><span>way of calling</span><select name=\"call\">");
    g_autoptr(GHashTable) listed = g_hash_table_new(g_str_hash, g_str_equal);
    for (guint i = 0; i < x->topics->len; i++) {
        const char *name = g_array_index(x->topics, topic, i).where->name;
        if (g_hash_table_add(listed, (void *)name)) {
            html_option(out, name, g_str_equal(name, leading->study.usual->name));
        }
    }
    markup(out, "</select></label>\n<label%s><span>machine</span><select name=\"machine\">",
           x->machines->len > 1 ? "" : " hidden");
    for (guint i = 0; i < x->machines->len; i++) {
        html_option(out, ((const machine *)x->machines->pdata[i])->label, i == 0);
    }
    g_string_append(out, "</select></label></form>\n<p class=\"note\" role=\"status\"></p>\n");
}

/* ---- The answers ---- */

/* What a reader without scripts sees. The script fills the same elements for any other question. */
static void html_leading_answer(GString *out, const explorer *x) {
    const machine *m = x->machines->pdata[0];
    g_auto(answer) w = answer_question(m->study.usual, m->question);
    markup(out, "<div class=\"words\" aria-live=\"polite\"><p class=\"asked\">For %s, on %s:</p>\n",
           m->study.usual->name, m->label);
    html_sentences(out, "verdict", w.verdict);
    html_sentences(out, "alternatives", w.alternatives);
    html_sentences(out, "doubts", w.doubts);
    g_string_append(out, "</div>\n<div class=\"curve\">");
    for (guint i = 0; i < x->topics->len; i++) {
        const topic *t = &g_array_index(x->topics, topic, i);
        for (guint j = 0; t->where == m->study.usual && j < t->views->len; j++) {
            const view *v = &g_array_index(t->views, view, j);
            html_figure(out, v->keys == m->question.keys ? v->curve : nullptr);
        }
    }
    g_string_append(out, "</div>\n<details class=\"printed ranking\"><summary>The figures behind "
                         "this answer</summary><div class=\"tables\">\n");
    html_tables(out, w.tables);
    markup(out, "</div><p class=\"note source\">%s</p></details>\n", w.tables->len ? w.source : "");
}

/* As a script of a type that no browser runs, a topic is not even unpacked until it is chosen. */
static void html_topic(GString *out, const explorer *x, const topic *t) {
    /* Like beside like deflates best. */
    json_t *curves = json_object(), *answers = json_object();
    json_t *views = json_pack("{so so}", "curves", curves, "answers", answers);
    g_autoptr(GString) counts = g_string_new("");
    for (guint i = 0; i < t->views->len; i++) {
        const view *v = &g_array_index(t->views, view, i);
        phrase keys = as_count((double)v->keys);
        json_object_set_new(curves, keys.text, curve_to_json(v, x->rates));
        json_object_set(answers, keys.text, v->answers);
        g_string_append_printf(counts, "%s%s", i ? " " : "", keys.text);
    }
    char *text = json_dumps(views, JSON_COMPACT);
    uLongf size = compressBound(text ? strlen(text) : 0);
    g_autofree Bytef *deflated = g_malloc(size);
    if (!text ||
        compress2(deflated, &size, (const Bytef *)text, strlen(text), Z_BEST_COMPRESSION) != Z_OK) {
        g_error("out of memory"); /* as any other allocation here would end */
    }
    g_autofree char *encoded = g_base64_encode(deflated, size);
    markup(out,
           "<script type=\"application/zlib\" data-machine=\"%s\" data-call=\"%s\" "
           "data-keys=\"%s\">%s</script>\n",
           t->machine->label, t->where->name, counts->str, encoded);
    free(text);
    json_decref(views);
}

void html_explorer(GString *out, const explorer *x) {
    if (x->machines->len == 0) {
        g_string_append(out, "<p>No filter was measured, so there is nothing to recommend.</p>\n");
        return;
    }
    g_string_append(out, "<div class=\"explorer\">\n");
    html_menus(out, x);
    html_leading_answer(out, x);
    for (guint i = 0; i < x->topics->len; i++) {
        html_topic(out, x, &g_array_index(x->topics, topic, i));
    }
    g_string_append(out, "</div>\n");
}
