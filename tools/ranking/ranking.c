#include "ranking.h"

#include <stdlib.h>

interval cost_ratio(const contender *a, const contender *b) {
    size_t rounds = a->group == b->group ? smaller(a->rounds, b->rounds) : 0;
    return rounds ? paired_ratio(a->samples, b->samples, rounds) : ratio_interval(a->cost, b->cost);
}

bool is_dearer(interval ratio) {
    return ratio_separates(ratio) && ratio.value > 1;
}

static int order(double x, double y) {
    return (x > y) - (x < y);
}

static int by_cost(const void *a, const void *b) {
    const contender *x = a, *y = b;
    int cost = order(x->cost.value, y->cost.value), memory = order(x->bytes, y->bytes);
    return cost ? cost : memory ? memory : order(x->fpr, y->fpr);
}

static int by_memory(const void *a, const void *b) {
    const contender *x = a, *y = b;
    int memory = order(x->bytes, y->bytes), rate = order(x->fpr, y->fpr);
    return memory ? memory : rate ? rate : by_cost(a, b);
}

standing rank_contenders(contender *list, size_t count) {
    if (count == 0) {
        return (standing){0, 0};
    }
    qsort(list, count, sizeof *list, by_cost);
    standing s = {.tied = 1};
    for (size_t i = 1; i < count; i++) {
        if (!is_dearer(cost_ratio(&list[i], &list[0]))) {
            contender displaced = list[s.tied];
            list[s.tied++] = list[i];
            list[i] = displaced;
        }
    }
    qsort(list, s.tied, sizeof *list, by_memory);
    qsort(list + s.tied, count - s.tied, sizeof *list, by_cost);
    for (size_t i = 1; i < s.tied; i++) {
        s.fastest = by_cost(&list[i], &list[s.fastest]) < 0 ? i : s.fastest;
    }
    return s;
}
