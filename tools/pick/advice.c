#include "advice.h"

#include <math.h>
#include <string.h>

/* A time that was steadily disturbed has a tight interval, but may be this many times too long. */
#define REACH_OF_A_DOUBT 2.0

const candidate *best_classic(const advice *a) {
    const candidate *best = NULL;
    EACH_CANDIDATE(c, a->ranked) {
        bool classic = c->at.kind == KIND_LAYOUT && find_layout(c->at.layout) == BB_LAYOUT_CLASSIC;
        best = classic && (!best || c->cost.value < best->cost.value) ? c : best;
    }
    return best;
}

static void append_candidate(GString *words, const char *before, const candidate *c) {
    g_autofree char *name = describe_candidate(c);
    g_string_append_printf(words, "%s%s", before, name);
}

static void append_price(GString *words, const need *n, const candidate *c) {
    if (isnan(n->miss_ns)) {
        g_string_append_printf(words, "%s a key%s and a rate of %s", as_time(c->cost.value).text,
                               n->probes > 0 ? ", with its share of the build," : "",
                               as_percent(c->fpr).text);
    } else {
        g_string_append_printf(words,
                               "%s a key, false positives included, against %s with no filter",
                               as_time(c->cost.value).text, as_time(wasted_ns(n, 1)).text);
    }
}

static void append_tie(GString *words, const advice *a) {
    /* The fastest is the one to name, unless that is the choice itself. */
    const candidate *other = candidate_at(a->ranked, larger(1, a->standing.fastest));
    append_candidate(words, " Too close to call: it ties with ", other);
    if (a->standing.tied > 2) {
        g_string_append_printf(words, " and %zu more", a->standing.tied - 2);
    }
    g_string_append(words, ", and needs no more memory.");
}

static char *give_reason(const advice *a) {
    const need *n = a->need;
    const candidate *best = candidate_at(a->ranked, 0), *classic = best_classic(a);
    GString *words = g_string_new(a->call == CALL_IN_DOUBT
                                      ? "The times are too unsteady to settle this. As they stand: "
                                      : "");
    if (!a->choice) {
        g_string_append_printf(words,
                               "Use no filter: a key costs %s without one, and %s with the best",
                               as_time(wasted_ns(n, 1)).text, as_time(best->cost.value).text);
        append_candidate(words, ", ", best);
        return g_string_free(g_string_append_c(words, '.'), false);
    }
    append_candidate(words, "Use ", best);
    g_string_append(words, a->standing.tied > 1 ? ": "
                           : isnan(n->miss_ns)  ? ": it is the fastest within the ceilings, at "
                                                : ": it is the cheapest, at ");
    append_price(words, n, best);
    if (classic && classic >= best + a->standing.tied) {
        g_string_append_printf(words, "; classic costs %.*fx as much",
                               classic->cost.value < 1.1 * best->cost.value ? 2 : 1,
                               classic->cost.value / best->cost.value);
    }
    g_string_append_c(words, '.');
    if (a->standing.tied > 1) {
        append_tie(words, a);
    }
    if (!competes(n, &best->at)) {
        g_string_append_printf(
            words, " None of blockbloom's layouts %s, and blockbloom does not ship this %s filter.",
            n->updates == UPDATES_DELETES ? "can delete a key" : "meets the request",
            best->at.family);
    }
    return g_string_free(words, false);
}

static void append_ratio(GString *words, const char *verb, double ratio, const char *less,
                         const char *times) {
    if (ratio < 0.995) {
        g_string_append_printf(words, "%s %.0f%% %s", verb, fmin(99, 100 * (1 - ratio)), less);
    } else {
        g_string_append_printf(words, "%s %sx %s", verb, as_number(ratio).text, times);
    }
}

static char *price_alternative(const need *n, const candidate *other, const candidate *choice) {
    GString *words =
        g_string_new(can_serve(n, &other->at) ? "Also, " : "If the set never changes, ");
    append_candidate(words, "", other);
    if (other->at.kind != KIND_PLUGIN) {
        g_string_append_printf(words, " (%s, which blockbloom does not ship)", other->at.family);
    }
    append_ratio(words, " needs", other->bytes / choice->bytes, "less memory", "the memory");
    g_string_append_printf(words, " at a rate of %s", as_percent(other->fpr).text);
    double build = other->fill_ns / choice->fill_ns;
    append_ratio(words, isnan(build) ? ", and costs" : ", costs",
                 other->cost.value / choice->cost.value, "less a key", "as much a key");
    if (!isnan(build)) {
        append_ratio(words, ", and takes", build, "less time to build", "as long to build");
    }
    return g_string_free(g_string_append_c(words, '.'), false);
}

/* Of each family, the cheapest if it beats the choice, and the smallest if that saves memory. */
static void name_alternatives(advice *a, GArray *others) {
    const need *n = a->need;
    rank_candidates(n, others);
    EACH_CANDIDATE(c, others) {
        bool cheaper = is_dearer(candidate_ratio(n, a->choice, c));
        bool thriftier = saves_memory(n, c, a->choice) &&
                         (c->at.kind != KIND_PEER || !is_dearer(candidate_ratio(n, c, a->choice)));
        EACH_CANDIDATE(kin, others) {
            if (strcmp(kin->at.family, c->at.family) == 0) {
                cheaper &= kin->cost.value >= c->cost.value;
                thriftier &= !(kin->bytes < c->bytes || (kin->bytes == c->bytes && kin < c)) ||
                             !saves_memory(n, kin, a->choice);
            }
        }
        if (cheaper || thriftier) {
            g_array_append_vals(a->alternatives, c, 1);
            g_ptr_array_add(a->on_alternatives, price_alternative(n, c, a->choice));
        }
    }
}

/* Says which unstable times could change the choice, and returns whether there is one. */
static bool doubt_unstable(const advice *a, evidence *e) {
    double cheapest = candidate_at(a->ranked, a->standing.fastest)->cost.value;
    const candidate *first = NULL;
    size_t count = 0;
    EACH_CANDIDATE(c, a->ranked) {
        double at_best = is_scattered(c->probe_ns)
                             ? c->cost.low
                             : c->cost.value - c->probe_ns.value * (1 - 1 / REACH_OF_A_DOUBT);
        if (*c->unstable &&
            (at_best <= cheapest || c < candidate_at(a->ranked, a->standing.tied))) {
            first = count++ ? first : c;
        }
    }
    if (first) {
        g_autoptr(GString) words = g_string_new("");
        append_candidate(words, "The time of ", first);
        g_string_append_printf(words, " is unstable: %s.", first->unstable);
        if (count > 1) {
            g_string_append_printf(words, " So %s %zu more that could win.",
                                   count > 2 ? "are" : "is", count - 1);
        }
        add_doubt(e, "%s", words->str);
    }
    return first != NULL;
}

advice advise(const need *n, evidence *e) {
    advice a = {n, e, new_candidates(), .alternatives = new_candidates(),
                .on_alternatives = g_ptr_array_new_with_free_func(g_free)};
    if (nothing_to_reject(n)) {
        a.reason = g_strdup("Use no filter: every probe is a hit, so it would reject nothing.");
        return a;
    }
    bool any_competes = false;
    EACH_CANDIDATE(c, e->timed) {
        any_competes |= competes(n, &c->at) && within_ceilings(n, c);
    }
    g_autoptr(GArray) others = new_candidates();
    EACH_CANDIDATE(c, e->timed) {
        if (!within_ceilings(n, c)) {
            note("left out: %s, which was measured at %s and a rate of %s", c->at.subject,
                 as_bytes(c->bytes).text, as_percent(c->fpr).text);
        } else if (any_competes ? competes(n, &c->at) : can_serve(n, &c->at)) {
            g_array_append_vals(a.ranked, c, 1);
        } else if (can_be_named(n, &c->at)) {
            g_array_append_vals(others, c, 1);
        }
    }
    if (a.ranked->len == 0) {
        if (others->len > 0) {
            note("%s would do if the set never changes; say so with --static",
                 candidate_at(others, 0)->at.subject);
        }
        return a;
    }
    a.standing = rank_candidates(n, a.ranked);
    a.choice = no_filter_wins(n, candidate_at(a.ranked, 0)) ? NULL : candidate_at(a.ranked, 0);
    a.call = doubt_unstable(&a, e)             ? CALL_IN_DOUBT
             : a.choice && a.standing.tied > 1 ? CALL_TOO_CLOSE
                                               : CALL_CLEAR;
    a.reason = give_reason(&a);
    if (a.choice) {
        name_alternatives(&a, others);
    }
    return a;
}

void advice_free(advice *a) {
    g_array_unref(a->ranked);
    g_array_unref(a->alternatives);
    g_ptr_array_unref(a->on_alternatives);
    g_free(a->reason);
}
