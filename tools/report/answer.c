#include "answer.h"

static const char *const measures[] = {
    [RULE_PRODUCT] = "time x memory", [RULE_TIME] = "speed", [RULE_COST] = "cost"};

const candidate *best_classic(const advice *a) {
    EACH_CANDIDATE(c, a->ranked) {
        if (is_classic(&c->at)) {
            return c;
        }
    }
    return nullptr;
}

phrase as_timing(timing t) {
    phrase p, range = {""};
    if (is_rough(t)) {
        g_snprintf(range.text, sizeof range.text, " (%s-%s)", as_number(t.least).text,
                   as_number(t.most).text);
    }
    g_snprintf(p.text, sizeof p.text, "%s%s%s", as_number(t.ns.value).text, *t.unstable ? "?" : "",
               range.text);
    return p;
}

phrase as_rate_of(const need *n, const candidate *c) {
    return as_percent(c->fpr > 0.99 * n->fpr && n->fpr > 0 ? n->fpr : c->fpr);
}

/* ---- The verdict ---- */

static phrase as_memory_change(const candidate *c, const candidate *choice) {
    phrase p = {"the same memory"};
    double ratio = c->bytes / choice->bytes, percent = round(100 * fabs(ratio - 1));
    if (percent > 0) {
        g_snprintf(p.text, sizeof p.text, "%.0f%% %s memory", percent, ratio < 1 ? "less" : "more");
    }
    return p;
}

static phrase as_time_change(const advice *a, const candidate *c) {
    phrase p;
    g_snprintf(p.text, sizeof p.text,
               rule_of(a->need) == RULE_COST ? "costs %.2fx as much" : "takes %.2fx as long",
               cost_of(a->need, c) / cost_of(a->need, a->best));
    return p;
}

static void tell_price(GPtrArray *sentences, const advice *a, const char *before,
                       const candidate *c) {
    say(sentences, "%s, %s, %s and needs %s.", before, name_with_k(c), as_time_change(a, c).text,
        as_memory_change(c, a->best).text);
}

static const estimator *machine_at(const evidence *e, guint m) {
    return e->machines->pdata[m];
}

static void tell_choice(GPtrArray *sentences, const advice *a) {
    const need *n = a->need;
    const candidate *c = a->best;
    timing t = c->probe;
    g_autoptr(GString) time = g_string_new("");
    if (is_rough(t)) {
        g_string_printf(time, "%s to %s ns a key, probably about %s", as_number(t.least).text,
                        as_number(t.most).text, as_number(t.ns.value).text);
    } else {
        g_string_printf(time, "%s ns a key", as_number(t.ns.value).text);
    }
    if (n->workload.threads > 1) {
        g_string_append(time, ", on each thread");
    }
    if (is_fleet(a->evidence)) {
        g_string_append_printf(time, " on the slowest machine, %s",
                               machine_at(a->evidence, a->evidence->slowest)->label);
    }
    say(sentences,
        "Use %s: for %s keys at a rate of %s it needs %s bits a key, or %s, and takes %s.",
        name_with_k(c), as_count((double)n->count).text, as_rate_of(n, c).text,
        as_number(bits_per_key(n, c)).text, as_bytes(c->bytes).text, time->str);
}

static void tell_cost(GPtrArray *sentences, const advice *a) {
    const need *n = a->need;
    phrase cost = as_time(cost_of(n, a->best));
    if (rule_of(n) == RULE_COST) {
        say(sentences, "With false positives%s a key costs %s, against %s with no filter.",
            n->probes > 0 ? " and its share of the build," : ",", cost.text,
            as_time(wasted_ns(n, 1)).text);
    } else if (n->probes > 0) {
        say(sentences, "With its share of the build, a key takes %s.", cost.text);
    }
}

static void tell_margin(GPtrArray *sentences, const advice *a) {
    const char *measure = is_fleet(a->evidence) ? "worst loss" : measures[rule_of(a->need)];
    if (!a->next) {
        say(sentences, "It is the only candidate.");
        return;
    }
    /* Noisy times can tie however far apart they are, and "close" would then belie the figures. */
    bool tied = a->next < a->best + a->tied;
    bool close = score_of(a->need, a->next) <= 1.1 * score_of(a->need, a->best);
    g_autofree char *before =
        g_strdup_printf(tied && close           ? "By %s it is too close to call: the next"
                        : tied                  ? "By %s it leads, but within the noise: the next"
                        : a->call == CALL_CLEAR ? "By %s its lead is clear: the next"
                                                : "The next best by %s",
                        measure);
    if (is_fleet(a->evidence)) {
        say(sentences, "%s, %s, loses up to %.2fx.", before, name_with_k(a->next),
            a->next->worst_loss);
    } else {
        tell_price(sentences, a, before, a->next);
    }
}

/* `ratio` is its time or its memory, over the choice's. */
static void tell_extreme(GPtrArray *sentences, const advice *a, const candidate *c, double ratio,
                         const char *more, const char *most) {
    if (ratio >= 0.995) {
        say(sentences, "None is %s%s.", ratio < 1 ? "noticeably " : "", more);
    } else if (c == a->next && !is_fleet(a->evidence)) { /* its price has just been told */
        say(sentences, "The %s is that same %s.", most, name_with_k(c));
    } else {
        g_autofree char *before = g_strconcat("The ", most, nullptr);
        tell_price(sentences, a, before, c);
    }
}

static void tell_extremes(GPtrArray *sentences, const advice *a) {
    const need *n = a->need;
    if (rule_of(n) == RULE_PRODUCT && a->next) {
        tell_extreme(sentences, a, a->fastest, cost_of(n, a->fastest) / cost_of(n, a->best),
                     "faster", "fastest");
    }
    if (rule_of(n) != RULE_COST && n->fpr > 0 && a->next) {
        tell_extreme(sentences, a, a->smallest, a->smallest->bytes / a->best->bytes, "smaller",
                     "smallest");
    }
}

/* ---- Several machines ---- */

/* The choice itself, unless something is measurably better on that machine. */
static const candidate *best_on_machine(const advice *a, guint m) {
    const GArray *list = a->evidence->on_machine->pdata[m];
    const candidate *own = candidate_at(list, a->best->row), *best = own;
    point_test may_win = who_may_win(a->need, list);
    EACH_CANDIDATE(c, list) {
        if (may_win(a->need, &c->at) && c->worst_loss < best->worst_loss &&
            is_dearer(score_ratio(a->need, own, c))) {
            best = c;
        }
    }
    return best;
}

static table *tell_machines(GPtrArray *sentences, const advice *a) {
    const evidence *e = a->evidence;
    const char *measure = measures[rule_of(a->need)];
    table *t = new_table("%s on each machine", name_with_k(a->best));
    table_headings(t, "machine", "backend", "ns a key", "loss", "best there", nullptr);
    t->note = "A loss is against the best filter on that machine, of those that all of them timed.";
    guint worst = 0;
    double worst_loss = 1;
    for (guint m = 0; m < e->machines->len; m++) {
        const candidate *own = candidate_at(e->on_machine->pdata[m], a->best->row),
                        *best = best_on_machine(a, m);
        table_row(t);
        table_words(t, "%s", machine_at(e, m)->label);
        table_words(t, "%s", machine_at(e, m)->backend);
        table_number(t, own->probe.ns.value, "%s", as_timing(own->probe).text);
        table_number(t, own->worst_loss, "%.2fx", own->worst_loss)->tone =
            best == own ? TONE_PLAIN : TONE_BAD;
        table_words(t, "%s", name_with_k(best));
        if (best != own && own->worst_loss > worst_loss) {
            worst = m;
            worst_loss = own->worst_loss;
        }
    }
    if (worst_loss == 1) {
        say(sentences, "One filter serves every machine: by %s it wins or ties on each.", measure);
    } else {
        say(sentences, "The machines differ: by %s it loses %.2fx on %s, where %s is best.",
            measure, worst_loss, machine_at(e, worst)->label,
            name_with_k(best_on_machine(a, worst)));
    }
    return t;
}

/* ---- Other filters, and doubts ---- */

static void tell_alternative(GPtrArray *sentences, const advice *a, const candidate *c) {
    bool serves = can_serve(a->need, &c->at);
    g_autoptr(GString) words = g_string_new(serves ? "Also, " : "If the set never changes, ");
    g_string_append(words, name_with_k(c));
    if (is_foreign(&c->at)) {
        g_string_append_printf(words, " (%s, not part of blockbloom)", c->at.family);
    }
    g_string_append_printf(words, " needs %s", as_memory_change(c, a->best).text);
    if (fabs(log(c->fpr / a->best->fpr)) > log(1.05)) {
        g_string_append_printf(words, ", for a rate of %s instead of %s",
                               as_rate_of(a->need, c).text, as_rate_of(a->need, a->best).text);
    }
    if (isnan(c->probe.ns.value)) {
        g_string_append(words, "; it was not timed");
    } else {
        g_string_append_printf(words, ". It %s", as_time_change(a, c).text);
    }
    /* Where the work is to add keys, the time above is that of the build already. */
    if (a->need->workload.op == OP_LOOKUP && !isnan(c->fill_ns / a->best->fill_ns)) {
        g_string_append_printf(words, ", and its build takes %sx as long",
                               as_number(c->fill_ns / a->best->fill_ns).text);
    }
    bool could_compete = !serves && !is_foreign(&c->at);
    say(sentences, "%s.%s", words->str, could_compete ? " pick --static lets it compete." : "");
}

static void tell_doubts(GPtrArray *sentences, const advice *a) {
    if (a->unsteady) {
        say(sentences, "The time of %s is unstable: %s. Measure again before relying on this.",
            name_with_k(a->unsteady), a->unsteady->probe.unstable);
    }
    if (a->best && is_a_guess(a->best)) {
        say(sentences,
            "The time at %s is a rough estimate, so the order may differ there; pick on that "
            "machine "
            "measures it.",
            as_bytes(a->best->bytes).text);
    }
    if (a->best && a->evidence->untimed->len) {
        g_autofree char *names = join_words(a->evidence->untimed);
        say(sentences, "Left out, for lack of measurements%s: %s.",
            is_fleet(a->evidence) ? " on some machine" : "", names);
    }
    for (guint i = 0; i < a->evidence->warnings->len; i++) {
        say(sentences, "%s", (const char *)a->evidence->warnings->pdata[i]);
    }
}

static char *describe_source(const advice *a) {
    const char *source = a->evidence->source->str;
    if (!a->evidence->machines || !a->best) {
        return g_strdup(source);
    }
    phrase below = as_bytes(a->best->probe.below), above = as_bytes(a->best->probe.above);
    return a->best->probe.below == a->best->probe.above
               ? g_strdup_printf("Taken from %s, the nearest size, in %s.", below.text, source)
               : g_strdup_printf("Interpolated between %s and %s in %s.", below.text, above.text,
                                 source);
}

/* ---- The ranking ---- */

static const char *standing_of(const advice *a, const candidate *c, bool ranked) {
    if (!ranked) {
        return !is_ours(&c->at)                  ? kind_name(&c->at)
               : c->at.updates == UPDATES_STATIC ? "fixed sets"
                                                 : "no deletes";
    }
    return c == a->choice                                      ? "use"
           : c < a->best + a->tied                             ? "tied"
           : rule_of(a->need) != RULE_COST && c == a->fastest  ? "fastest"
           : rule_of(a->need) != RULE_COST && c == a->smallest ? "smallest"
                                                               : "";
}

static bool has_cost_column(const need *n) {
    return rule_of(n) == RULE_COST || n->probes > 0;
}

static void add_row(table *t, const advice *a, const candidate *c, bool ranked) {
    const need *n = a->need;
    const candidate *classic = best_classic(a);
    double cost = cost_of(n, c),
           score = is_fleet(a->evidence) ? score_of(n, c) : score_of(n, c) / score_of(n, a->best);
    table_row(t);
    table_words(t, "%s", c->at.subject);
    table_number(t, c->bytes, "%s", as_bytes(c->bytes).text);
    table_number(t, bits_per_key(n, c), "%s", as_number(bits_per_key(n, c)).text);
    table_number(t, c->at.k ? (double)c->at.k : NAN, "%u", (unsigned)c->at.k);
    table_number(t, c->fpr, "%s", as_rate_of(n, c).text);
    table_number(t, c->probe.ns.value, "%s", as_timing(c->probe).text);
    if (has_cost_column(n)) {
        table_number(t, cost, "%s", as_number(cost).text);
    }
    table_number(t, score, "%.2fx", score);
    if (classic) {
        table_number(t, cost_of(n, classic) / cost, "%.2fx", cost_of(n, classic) / cost);
    }
    table_words(t, "%s", standing_of(a, c, ranked))->tone =
        ranked && c < a->best + a->tied ? TONE_GOOD : TONE_PLAIN;
}

static table *ranking_table(const advice *a) {
    static const char *const scores[] = {
        [RULE_PRODUCT] = "time x memory", [RULE_TIME] = "time", [RULE_COST] = "cost"};
    const need *n = a->need;
    table *t = new_table("The best of each kind for %s keys", as_count((double)n->count).text);
    table_headings(t, "subject", "memory", "bits a key", "k", "rate", "ns a key",
                   has_cost_column(n) ? "cost, ns" : nullptr, nullptr);
    table_headings(t, is_fleet(a->evidence) ? "worst loss" : scores[rule_of(n)],
                   best_classic(a) ? "speed over classic" : nullptr, nullptr);
    table_headings(t, "standing", nullptr);
    bool marked = false;
    EACH_CANDIDATE(c, a->ranked) {
        bool extreme = rule_of(n) != RULE_COST && (c == a->fastest || c == a->smallest);
        if (leads_its_kind(a->ranked, c) || extreme || c == a->unsteady) {
            add_row(t, a, c, true);
            marked |= is_rough(c->probe) || *c->probe.unstable;
        }
    }
    EACH_CANDIDATE(c, a->others) {
        bool named = g_ptr_array_find(a->alternatives, c, nullptr);
        if (named || (leads_its_kind(a->others, c) && can_be_named(n, &c->at) &&
                      !isnan(c->probe.ns.value))) {
            add_row(t, a, c, false);
            marked |= is_rough(c->probe) || *c->probe.unstable;
        }
    }
    t->note =
        marked
            ? "Brackets hold the range of a time that was not measured at this size; ? is unstable."
            : nullptr;
    return t;
}

static void tell_limits(GPtrArray *sentences, const advice *a) {
    const point *p = &a->best->at;
    if (!competes(a->need, p)) {
        say(sentences,
            "None of blockbloom's layouts %s, and blockbloom does not ship this %s filter.",
            a->need->updates == UPDATES_DELETES ? "can delete a key"
            : a->evidence->untimed->len         ? "was timed"
                                                : "meets the request",
            p->family);
    }
    if (p->updates == UPDATES_STATIC) {
        say(sentences, "This %s filter needs all of its keys at once, and takes no more.",
            p->family);
    }
    if (*p->supplied) {
        say(sentences, "The harness supplied part of what was timed: %s.", p->supplied);
    }
}

answer answer_with(const advice *a) {
    const need *n = a->need;
    answer w = {new_sentences(), new_sentences(), new_sentences(), describe_source(a),
                new_tables()};
    tell_doubts(w.doubts, a);
    if (probes_to_reject(n) == 0 && !a->best) {
        say(w.verdict, "Use no filter: every probe is a hit, so it would reject nothing.");
        return w;
    }
    if (!a->best) {
        say(w.verdict,
            "Nothing was measured near %s keys at a rate of %s; bench --sizes and --rates measure "
            "more.",
            as_count((double)n->count).text, as_percent(highest_rate(n)).text);
        return w;
    }
    g_ptr_array_add(w.tables, ranking_table(a));
    if (!a->choice) {
        say(w.verdict, "Use no filter: a key costs %s without one, and %s with the best, %s in %s.",
            as_time(wasted_ns(n, 1)).text, as_time(cost_of(n, a->best)).text, name_with_k(a->best),
            as_bytes(a->best->bytes).text);
        return w;
    }
    tell_choice(w.verdict, a);
    if (is_fleet(a->evidence)) {
        g_ptr_array_add(w.tables, tell_machines(w.verdict, a));
    }
    tell_cost(w.verdict, a);
    tell_margin(w.verdict, a);
    tell_extremes(w.verdict, a);
    tell_limits(w.verdict, a);
    for (guint i = 0; i < a->alternatives->len; i++) {
        tell_alternative(w.alternatives, a, a->alternatives->pdata[i]);
    }
    return w;
}

void answer_free(answer *w) {
    g_ptr_array_unref(w->verdict);
    g_ptr_array_unref(w->alternatives);
    g_ptr_array_unref(w->doubts);
    g_ptr_array_unref(w->tables);
    g_free(w->source);
}

void print_answer(const answer *w, bool in_full) {
    print_sentences("", w->verdict);
    print_sentences("", w->alternatives);
    print_sentences("Doubt: ", w->doubts);
    if (in_full && w->tables->len) {
        print_tables(w->tables);
        puts(w->source);
    }
}
