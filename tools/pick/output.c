#include "output.h"
#include "program.h"
#include "report/answer.h"

static bool has_program(const advice *a) {
    return a->choice && is_ours(&a->choice->at);
}

/* The miss cost above which the best filter pays for itself. */
static double break_even_ns(const advice *a) {
    const need *n = a->need;
    return a->best ? (cost_of(n, a->best) - wasted_ns(n, a->best->fpr)) /
                         (probes_to_reject(n) * (1 - a->best->fpr))
                   : NAN;
}

void print_advice(const advice *a, const char *key_options, bool with_code) {
    g_auto(answer) w = answer_with(a);
    print_answer(&w, true);
    if (a->best) {
        printf("Break-even: this filter pays when a miss costs more than %s.\n",
               as_time(break_even_ns(a)).text);
    }
    if (!has_program(a)) {
        if (with_code) {
            note("--code has nothing to print, since the answer is none of the library's layouts");
        }
        return;
    }
    g_autofree char *line = build_line_for(a->need, a->choice, key_options);
    g_autofree char *code =
        with_code ? program_for(a->need, a->choice) : options_for(a->need, a->choice);
    if (line) {
        printf("\nTo make %s from the shell:\n%s\n", a->choice->at.filters > 1 ? "each" : "it",
               line);
    }
    printf(with_code ? "\n%s" : "\nIn C, where --code prints a whole program:\n%s\n", code);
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
    return is_ours(&c->at) ? c->at.family : c->at.layout;
}

static json_t *candidate_to_json(const advice *a, const candidate *c) {
    const candidate *classic = best_classic(a);
    double cost = cost_of(a->need, c);
    json_t *item =
        shape_to_json(layout_name(c), (unsigned)c->at.k, c->bytes, c->fpr, a->need->count);
    json_object_update_new(item,
                           json_pack("{so sb so}", "subject", json_text(c->at.subject), "shipped",
                                     is_ours(&c->at), "unstable", json_text(c->probe.unstable)));
    const struct {
        const char *key;
        double value;
    } numbers[] = {{"fpr_measured", c->measured_fpr},
                   {"ns_per_key", c->probe.ns.value},
                   {"ns_low", fmin(c->probe.ns.low, c->probe.least)},
                   {"ns_high", fmax(c->probe.ns.high, c->probe.most)},
                   {"build_ns", build_ns(a->need, c->insert_ns)},
                   {"cost_ns", cost},
                   {"vs_classic", classic ? cost_of(a->need, classic) / cost : NAN},
                   {"score", score_of(a->need, c) / score_of(a->need, a->best)},
                   {"worst_loss", c->worst_loss > 0 ? c->worst_loss : NAN}};
    for (size_t i = 0; i < COUNT_OF(numbers); i++) {
        json_object_set_new(item, numbers[i].key, real_or_null(numbers[i].value));
    }
    return item;
}

json_t *advice_to_json(const advice *a, const char *key_options) {
    static const char *const calls[] = {"clear", "too close to call", "in doubt"};
    const need *n = a->need;
    g_auto(answer) w = answer_with(a);
    json_t *ranked = json_array(), *alternatives = json_array(), *doubts = json_array();
    EACH_CANDIDATE(c, a->ranked) {
        json_array_append_new(ranked, candidate_to_json(a, c));
    }
    for (size_t i = 0; i < a->alternatives->len; i++) {
        json_t *item = candidate_to_json(a, a->alternatives->pdata[i]);
        json_object_set_new(item, "reason", json_text(w.alternatives->pdata[i]));
        json_array_append_new(alternatives, item);
    }
    for (size_t i = 0; i < w.doubts->len; i++) {
        json_array_append_new(doubts, json_text(w.doubts->pdata[i]));
    }
    g_ptr_array_add(w.verdict, nullptr);
    g_autofree char *reason = g_strjoinv(" ", (char **)w.verdict->pdata);
    g_autofree char *code = has_program(a) ? program_for(n, a->choice) : nullptr;
    g_autofree char *line = has_program(a) ? build_line_for(n, a->choice, key_options) : nullptr;
    return json_pack(
        "{so so ss so so sI si so so so so so so}", "recommendation",
        json_text(a->choice ? layout_name(a->choice) : "none"), "reason", json_text(reason),
        "verdict", calls[a->call], "source", json_text(w.source), "doubts", doubts, "count",
        (json_int_t)n->count, "tied", (int)a->tied, "break_even_ns", real_or_null(break_even_ns(a)),
        "no_filter_cost_ns", real_or_null(isnan(n->miss_ns) ? NAN : wasted_ns(n, 1)), "code",
        code ? json_text(code) : json_null(), "build_command", line ? json_text(line) : json_null(),
        "candidates", ranked, "alternatives", alternatives);
}

void print_json(json_t *object) {
    json_dumpf(object, stdout, JSON_INDENT(2) | JSON_REAL_PRECISION(15));
    putchar('\n');
    json_decref(object);
}
