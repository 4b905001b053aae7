/* For each number of keys and cost of a miss, what pick would choose from this run. */
#include "answer.h"
#include "figures.h"

enum { COLUMNS = 20, ROWS = 18 };
constexpr double LEAST_MISS_NS = 0.1;
constexpr double MOST_MISS_NS = 1e5;

static interval cell_edges(double low, double high, unsigned index, unsigned cells) {
    double step = pow(high / low, 1.0 / cells), start = low * pow(step, index);
    return (interval){start * sqrt(step), start, start * step};
}

static char *describe_cell(const advice *a) {
    const need *n = a->need;
    g_autofree char *what = a->choice
                                ? g_strdup_printf("%s at %s bits a key", name_with_k(a->choice),
                                                  as_number(bits_per_key(n, a->choice)).text)
                                : g_strdup("no filter");
    return g_strdup_printf("%s keys, %s a miss: %s, about %s a probe",
                           as_count((double)n->count).text, as_time(n->miss_ns).text, what,
                           as_time(a->choice ? cost_of(n, a->choice) : wasted_ns(n, 1)).text);
}

static void add_column(chart *c, const machine *m, interval keys) {
    need n = need_for(m->study.usual, (question){(uint64_t)ceil(keys.value), 0});
    n.miss_ns = MOST_MISS_NS; /* any cost gives the same candidates */
    g_auto(evidence) e = estimate(m->study.usual->estimators, &n);
    for (unsigned row = 0; row < ROWS && any_candidate(competes, &n, e.timed); row++) {
        interval miss = cell_edges(LEAST_MISS_NS, MOST_MISS_NS, row, ROWS);
        n.miss_ns = miss.value;
        g_auto(advice) a = advise(&n, &e);
        const char *title = a.choice ? a.choice->at.layout : "no filter";
        series *s = series_titled(c, title);
        s = s ? s
              : chart_add(c, title, a.choice ? look_of(m, title, &a.choice->at) : neutral_look(),
                          DRAW_CELLS);
        series_add(s, (datum){keys, miss, .details = describe_cell(&a)});
    }
}

chart *winner_map(const machine *m) {
    const situation *usual = m->study.usual;
    if (!usual || usual->at.op != OP_LOOKUP || usual->at.hit_rate == 1) {
        return nullptr;
    }
    g_auto(slice) sizes = distinct(usual->filters, AXIS_SIZE),
                  subjects = distinct(usual->filters, AXIS_SUBJECT);
    if (sizes.count < 2 || subjects.count < 2) {
        return nullptr;
    }
    chart *c = chart_new(
        (chart){.on_page = true,
                .title = "The cheapest layout",
                .subtitle = describe_situation(usual),
                .caption = "What pick --miss-cost answers from this run. A probe costs its lookup, "
                           "plus a miss for "
                           "each false positive, and each layout takes its best k and size.",
                .x = {"keys", SCALE_LOG},
                .y = {"cost of a miss", SCALE_TIME}});
    /* The key counts of the measured sizes, at a middling density. */
    double fewest = (double)sizes.records[0]->at.size_bytes / 2;
    double most = (double)sizes.records[sizes.count - 1]->at.size_bytes / 2;
    for (unsigned column = 0; column < COLUMNS; column++) {
        add_column(c, m, cell_edges(fewest, most, column, COLUMNS));
    }
    return unless_empty(c);
}
