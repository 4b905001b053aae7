#include "ranking.h"

double cost_of(const need *n, const candidate *c) {
    return c->probe.ns.value + build_ns(n, c->insert_ns) + wasted_ns(n, c->fpr);
}

double score_of(const need *n, const candidate *c) {
    return c->worst_loss > 0 ? c->worst_loss
                             : cost_of(n, c) * (rule_of(n) == RULE_PRODUCT ? c->bytes : 1);
}

static interval cost_interval(const need *n, const candidate *c) {
    double cost = cost_of(n, c), fixed = cost - c->probe.ns.value;
    return (interval){cost, c->probe.ns.low + fixed, c->probe.ns.high + fixed};
}

interval cost_ratio(const need *n, const candidate *a, const candidate *b) {
    interval ratio = ratio_interval(cost_interval(n, a), cost_interval(n, b));
    size_t rounds = a->group == b->group ? smaller(a->rounds, b->rounds) : 0;
    double costs[2][MAX_SAMPLES];
    for (size_t i = 0; i < rounds; i++) {
        costs[0][i] = a->round_ns[i] + wasted_ns(n, a->fpr);
        costs[1][i] = b->round_ns[i] + wasted_ns(n, b->fpr);
    }
    /* Rounds narrow the interval. The value stays the ratio of the costs that the reader sees. */
    interval paired = rounds ? paired_ratio(costs[0], costs[1], rounds) : ratio;
    return (interval){ratio.value, fmin(paired.low, ratio.value), fmax(paired.high, ratio.value)};
}

interval score_ratio(const need *n, const candidate *a, const candidate *b) {
    interval cost = cost_ratio(n, a, b);
    double weight = score_of(n, a) / score_of(n, b) / cost.value;
    return (interval){weight * cost.value, weight * cost.low, weight * cost.high};
}

static int by_score(const void *a, const void *b, void *n) {
    const candidate *x = a, *y = b;
    int score = compare_numbers(score_of(n, x), score_of(n, y));
    return score ? score : compare_numbers(x->bytes, y->bytes);
}

static void move_up(GArray *list, size_t from, size_t to) {
    candidate moved = *candidate_at(list, from);
    g_array_insert_val(g_array_remove_index(list, (guint)from), (guint)to, moved);
}

size_t rank_candidates(const need *n, GArray *list) {
    if (list->len == 0) {
        return 0;
    }
    g_array_sort_with_data(list, by_score, (void *)n);
    const candidate *first = candidate_at(list, 0), *winner = first;
    EACH_CANDIDATE(c, list) {
        /* Of two of one size the more accurate wins, unless the cost has counted that already. */
        bool better = c->bytes < winner->bytes || (c->bytes == winner->bytes &&
                                                   rule_of(n) != RULE_COST && c->fpr < winner->fpr);
        winner = better && score_of(n, c) <= (1 + TIE_MARGIN) * score_of(n, first) ? c : winner;
    }
    move_up(list, (size_t)(winner - first), 0);
    size_t tied = 1;
    for (size_t i = 1; i < list->len; i++) {
        if (!is_dearer(score_ratio(n, candidate_at(list, i), candidate_at(list, 0)))) {
            move_up(list, i, tied++);
        }
    }
    return tied;
}
