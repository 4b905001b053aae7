#include "output.h"
#include "program.h"
#include "records/results.h"
#include "report/table.h"

#include <math.h>
#include <string.h>

enum { MOST_ROWS = 12 };

static bool is_first_of_its_subject(const advice *a, const candidate *c) {
    const candidate *first = candidate_at(a->ranked, 0);
    while (strcmp(first->at.layout, c->at.layout) != 0) {
        first++;
    }
    return first == c;
}

static void add_row(table *t, const advice *a, size_t i, const candidate *classic) {
    const candidate *c = candidate_at(a->ranked, i);
    double bits = 8 * c->bytes / (double)a->need->count;
    bool tied = a->standing.tied > 1 && i < a->standing.tied;
    table_row(t);
    table_words(t, "%s", c->at.subject);
    table_number(t, c->bytes, "%s", as_bytes(c->bytes).text);
    table_number(t, bits, "%.1f", bits);
    table_number(t, (double)c->at.k, "%s", c->at.k ? as_number((double)c->at.k).text : "-");
    table_number(t, c->fpr, "%s", as_percent(c->fpr).text);
    table_number(t, c->probe_ns.value, "%.2f", c->probe_ns.value);
    table_number(t, c->cost.value, "%.2f", c->cost.value);
    if (classic) {
        double gain = classic->cost.value / c->cost.value;
        table_number(t, gain, "%.2fx", gain);
    }
    table_words(t, "%s%s%s", tied ? "tied" : "", tied && *c->unstable ? ", " : "",
                *c->unstable ? "unstable" : "");
}

static void print_ranking(const advice *a) {
    const candidate *classic = best_classic(a);
    g_autoptr(table) t = new_table("Finalists");
    table_headings(t, "layout", "memory", "bits/key", "k", "rate", "ns a key", "cost, ns", NULL);
    table_headings(t, classic ? "vs classic" : "", classic ? "" : NULL, NULL);
    for (size_t i = 0; i < a->ranked->len; i++) {
        const candidate *c = candidate_at(a->ranked, i);
        if (i < MOST_ROWS || i == a->standing.fastest || c == classic ||
            is_first_of_its_subject(a, c)) {
            add_row(t, a, i, classic);
        }
    }
    print_table(t);
}

static void print_each(const char *before, const GPtrArray *sentences) {
    for (size_t i = 0; i < sentences->len; i++) {
        printf("%s%s\n", before, (const char *)g_ptr_array_index(sentences, i));
    }
}

static bool has_program(const advice *a) {
    return a->choice && is_shipped(&a->choice->at);
}

void print_advice(const advice *a, const char *key_options) {
    puts(a->reason);
    if (a->ranked->len == 0) {
        return;
    }
    const candidate *best = candidate_at(a->ranked, 0);
    print_ranking(a);
    print_each("\n", a->on_alternatives);
    printf("\n%s\n", a->evidence->source->str);
    EACH_CANDIDATE(c, a->ranked) {
        if (c->at.kind == KIND_PLUGIN && *c->at.supplied && is_first_of_its_subject(a, c)) {
            printf("For %s, the harness supplied %s.\n", c->at.subject, c->at.supplied);
        }
    }
    print_each("Doubt: ", a->evidence->doubts);
    printf("Break-even: this filter pays when a miss costs more than %s.\n",
           as_time(break_even_ns(a->need, best)).text);
    if (has_program(a)) {
        g_autofree char *line = build_line_for(a->need, best, key_options);
        g_autofree char *code = program_for(a->need, best);
        if (line) {
            printf("\nTo make %s from the shell:\n%s\n", best->at.filters > 1 ? "each" : "it",
                   line);
        }
        printf("\n%s", code);
    }
}

static json_t *real_or_null(double value) {
    return isfinite(value) ? json_real(value) : json_null();
}

json_t *shape_to_json(const char *layout, unsigned k, double bytes, double fpr, uint64_t count) {
    return json_pack("{so si sI sf sf}", "layout", json_text(layout), "k", (int)k, "size_bytes",
                     (json_int_t)bytes, "bits_per_key", 8 * bytes / (double)count, "fpr", fpr);
}

/* An inline subject is its layout, used through other calls. */
static const char *layout_name(const candidate *c) {
    return is_shipped(&c->at) ? c->at.family : c->at.layout;
}

static json_t *candidate_to_json(const advice *a, const candidate *c) {
    const candidate *classic = best_classic(a);
    json_t *item =
        shape_to_json(layout_name(c), (unsigned)c->at.k, c->bytes, c->fpr, a->need->count);
    json_object_update_new(
        item,
        json_pack("{so sb so sf sf sf sf sf so so}", "subject", json_text(c->at.subject), "shipped",
                  is_shipped(&c->at), "fpr_measured", real_or_null(c->measured_fpr), "ns_per_key",
                  c->probe_ns.value, "ns_low", c->probe_ns.low, "ns_high", c->probe_ns.high,
                  "build_ns", build_ns(a->need, c->insert_ns), "cost_ns", c->cost.value,
                  "vs_classic", real_or_null(classic ? classic->cost.value / c->cost.value : NAN),
                  "unstable", json_text(c->unstable)));
    return item;
}

json_t *advice_to_json(const advice *a, const char *key_options) {
    static const char *const calls[] = {"clear", "too close to call", "in doubt"};
    const need *n = a->need;
    json_t *ranked = json_array(), *alternatives = json_array(), *doubts = json_array();
    EACH_CANDIDATE(c, a->ranked) {
        json_array_append_new(ranked, candidate_to_json(a, c));
    }
    for (size_t i = 0; i < a->alternatives->len; i++) {
        json_t *item = candidate_to_json(a, candidate_at(a->alternatives, i));
        json_object_set_new(item, "reason", json_text(g_ptr_array_index(a->on_alternatives, i)));
        json_array_append_new(alternatives, item);
    }
    for (size_t i = 0; i < a->evidence->doubts->len; i++) {
        json_array_append_new(doubts, json_text(g_ptr_array_index(a->evidence->doubts, i)));
    }
    g_autofree char *code = has_program(a) ? program_for(n, a->choice) : NULL;
    g_autofree char *line = has_program(a) ? build_line_for(n, a->choice, key_options) : NULL;
    double break_even = a->ranked->len ? break_even_ns(n, candidate_at(a->ranked, 0)) : NAN;
    return json_pack(
        "{so so ss so so sI si so so so so so so}", "recommendation",
        json_text(a->choice ? layout_name(a->choice) : "none"), "reason", json_text(a->reason),
        "verdict", calls[a->call], "source", json_text(a->evidence->source->str), "doubts", doubts,
        "count", (json_int_t)n->count, "tied", (int)a->standing.tied, "break_even_ns",
        real_or_null(break_even), "no_filter_cost_ns",
        real_or_null(isnan(n->miss_ns) ? NAN : wasted_ns(n, 1)), "code",
        code ? json_text(code) : json_null(), "build_command", line ? json_text(line) : json_null(),
        "candidates", ranked, "alternatives", alternatives);
}

void print_json(json_t *object) {
    json_dumpf(object, stdout, JSON_INDENT(2) | JSON_REAL_PRECISION(15));
    putchar('\n');
    json_decref(object);
}
