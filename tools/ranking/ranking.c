#include "ranking.h"

#include <math.h>
#include <stdlib.h>

interval cost_ratio(const contender *a, const contender *b) {
    size_t rounds = a->group == b->group ? smaller(a->rounds, b->rounds) : 0;
    return rounds ? paired_ratio(a->samples, b->samples, rounds) : ratio_interval(a->cost, b->cost);
}

bool is_dearer(interval ratio) {
    return ratio_separates(ratio) && ratio.value > 1;
}

interval blend_costs(interval from, interval to, double share) {
    return (interval){from.value * pow(to.value / from.value, share),
                      from.low * pow(to.low / from.low, share),
                      from.high * pow(to.high / from.high, share)};
}

static int by_cost(const void *a, const void *b) {
    const contender *x = a, *y = b;
    int cost = compare_numbers(x->cost.value, y->cost.value),
        memory = compare_numbers(x->bytes, y->bytes);
    return cost ? cost : memory ? memory : compare_numbers(x->fpr, y->fpr);
}

static int by_memory(const void *a, const void *b) {
    const contender *x = a, *y = b;
    int memory = compare_numbers(x->bytes, y->bytes), rate = compare_numbers(x->fpr, y->fpr);
    return memory ? memory : rate ? rate : by_cost(a, b);
}

/* Against any, and not the cheapest alone, whose own noise would otherwise tie it with all. */
static bool is_beaten(const contender *c, const contender *cheaper, size_t count) {
    for (size_t i = 0; i < count; i++) {
        if (is_dearer(cost_ratio(c, &cheaper[i]))) {
            return true;
        }
    }
    return false;
}

standing rank_contenders(contender *list, size_t count) {
    if (count == 0) {
        return (standing){0, 0};
    }
    qsort(list, count, sizeof *list, by_cost);
    standing s = {.tied = 1};
    for (size_t i = 1; i < count; i++) {
        if (!is_beaten(&list[i], list, i)) {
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
