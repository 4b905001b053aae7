#include "advice.h"
#include "plans.h"

/* A time that was steadily disturbed has a tight interval, but may be this many times too long. */
constexpr double REACH_OF_A_DOUBT = 2.0;

static bool could_change_the_choice(const advice *a, const candidate *c) {
    const interval ns = c->probe.ns;
    double saving = ns.value - (is_scattered(ns) ? ns.low : ns.value / REACH_OF_A_DOUBT);
    return c < a->best + a->tied ||
           score_of(a->need, c) * (1 - saving / cost_of(a->need, c)) <= score_of(a->need, a->best);
}

static void survey_ranking(advice *a) {
    const need *n = a->need;
    a->fastest = a->smallest = a->best;
    EACH_CANDIDATE(c, a->ranked) {
        a->next = !a->next && !same_kind(c, a->best) ? c : a->next;
        a->fastest = cost_of(n, c) < cost_of(n, a->fastest) ? c : a->fastest;
        a->smallest = c->bytes < a->smallest->bytes ? c : a->smallest;
        bool unsteady = *c->probe.unstable && could_change_the_choice(a, c);
        a->unsteady = !a->unsteady && unsteady ? c : a->unsteady;
    }
}

/* What a layout for fixed sets would save is known from its model, even where it was not timed. */
static void add_untimed_static_layouts(advice *a) {
    need fixed = *a->need;
    fixed.fpr = rule_of(&fixed) != RULE_COST && fixed.fpr > 0 ? fixed.fpr : a->best->fpr;
    fixed.miss_ns = NAN;
    fixed.updates = UPDATES_STATIC;
    for (bb_layout layout = 1; fixed.fpr > 0 && bb_layout_name(layout); layout++) {
        if (is_static_layout(layout)) {
            candidate c = smallest_of(&fixed, layout);
            g_array_append_vals(a->others, &c, isfinite(c.bytes) && !has_subject(a->others, &c.at));
        }
    }
}

/* A peer that is smaller but slower offers nothing that the classic layout does not. */
static bool is_thriftier(const advice *a, const candidate *c) {
    bool thriftier = saves_memory(a->need, c, a->choice) &&
                     (c->at.kind != KIND_PEER || !is_dearer(cost_ratio(a->need, c, a->choice)));
    /* It must be the smallest such of its family. If it is for fixed sets, it must beat ours. */
    thriftier &= c->at.updates != UPDATES_STATIC || c->bytes < a->smallest->bytes;
    EACH_CANDIDATE(other, a->others) {
        bool kin = g_str_equal(other->at.family, c->at.family);
        bool ours =
            is_ours(&other->at) && c->at.updates == UPDATES_STATIC && c->at.kind == KIND_RIVAL;
        thriftier &= !((kin || ours) && saves_memory(a->need, other, a->choice) &&
                       (other->bytes < c->bytes || (other->bytes == c->bytes && other < c)));
    }
    return thriftier;
}

static bool is_cheaper(const advice *a, const candidate *c) {
    bool cheaper = is_dearer(cost_ratio(a->need, a->choice, c));
    EACH_CANDIDATE(kin, a->others) {
        double own = cost_of(a->need, c), its = cost_of(a->need, kin);
        cheaper &=
            !g_str_equal(kin->at.family, c->at.family) || !(its < own || (its == own && kin < c));
    }
    return cheaper;
}

advice advise(const need *n, const evidence *e) {
    advice a = {n, e, new_candidates(), .others = new_candidates(),
                .alternatives = g_ptr_array_new()};
    point_test may_win = who_may_win(n, e->timed);
    EACH_CANDIDATE(c, e->timed) {
        g_array_append_vals(may_win(n, &c->at) ? a.ranked : a.others, c, 1);
    }
    a.tied = rank_candidates(n, a.ranked);
    rank_candidates(n, a.others);
    if (a.ranked->len == 0) {
        return a;
    }
    a.best = candidate_at(a.ranked, 0);
    a.choice = rule_of(n) == RULE_COST && wasted_ns(n, 1) <= cost_of(n, a.best) ? nullptr : a.best;
    survey_ranking(&a);
    a.call = a.unsteady || is_a_guess(a.best) || e->untimed->len ? CALL_IN_DOUBT
             : a.choice && a.next && a.next < a.best + a.tied    ? CALL_TOO_CLOSE
                                                                 : CALL_CLEAR;
    if (n->updates == UPDATES_INSERTS && n->workload.op == OP_LOOKUP) {
        add_untimed_static_layouts(&a);
    }
    EACH_CANDIDATE(c, a.others) {
        if (a.choice && can_be_named(n, &c->at) && (is_cheaper(&a, c) || is_thriftier(&a, c))) {
            g_ptr_array_add(a.alternatives, c);
        }
    }
    return a;
}

void advice_free(advice *a) {
    g_array_unref(a->ranked);
    g_array_unref(a->others);
    g_ptr_array_unref(a->alternatives);
}
