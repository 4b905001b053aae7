/* For each number of keys and cost of a miss, the subject and density that make a probe cheapest.
 */
#include "figures.h"

#include <math.h>

enum { COLUMNS = 20, ROWS = 18 };
#define LEAST_MISS_NS 0.1
#define MOST_MISS_NS 1e5
#define MAP_VARIES (SITUATION_VARIES | VARY(AXIS_SIZE))

/* A time is carried this factor beyond the sizes that were measured, and no further. */
#define SIZE_REACH 2.0

/* One subject at one density, holding a column's keys. */
typedef struct {
    const record *nearest; /* NULL for no filter at all */
    double bytes;
    interval ns;
} entrant;

static interval cell_edges(double low, double high, unsigned cell, unsigned cells) {
    double step = pow(high / low, 1.0 / cells), start = low * pow(step, cell);
    return (interval){start * sqrt(step), start, start * step};
}

/* Interpolates one thread's time in the logarithm of the number of keys. */
static bool enter(slice sizes, double keys, entrant *e) {
    size_t above = 0;
    while (above + 1 < sizes.count && (double)point_members(&sizes.records[above]->at) < keys) {
        above++;
    }
    const record *low = sizes.records[above ? above - 1 : 0], *high = sizes.records[above];
    double fewest = (double)point_members(&low->at), most = (double)point_members(&high->at);
    double share = most > fewest ? fmin(1, log(keys / fewest) / log(most / fewest)) : 0;
    e->nearest = share < 0.5 ? low : high;
    e->bytes = keys * e->nearest->real_bits_per_key / e->nearest->at.load / 8;
    e->ns = ratio_interval(blend_costs(low->ns_per_key, high->ns_per_key, share),
                           exactly(1.0 / (double)low->at.threads));
    return keys >= fewest / SIZE_REACH && keys <= most * SIZE_REACH;
}

static char *describe_cell(const contender *winner, size_t tied, double keys, double miss_ns) {
    const record *r = ((const entrant *)winner->owner)->nearest;
    g_autofree char *what = r ? g_strdup_printf("%s at %s bits a key", short_name(&r->at),
                                                as_number(r->real_bits_per_key).text)
                              : g_strdup("no filter");
    return g_strdup_printf("%s keys, %s a miss: %s, about %s a probe%s", as_count(round(keys)).text,
                           as_time(miss_ns).text, what, as_time(winner->cost.value).text,
                           tied > 1 ? "; the smallest of a tie" : "");
}

static void add_cell(chart *c, const machine *m, const record *winner, datum cell) {
    const char *title = winner ? short_name(&winner->at) : "no filter";
    series *s = series_titled(c, title);
    if (!s) {
        s = winner ? add_subject_series(c, m, &winner->at, DRAW_CELLS)
                   : chart_add(c, title, LOOK_NEUTRAL, DRAW_CELLS);
    }
    series_add(s, cell);
}

static void add_column(chart *c, const machine *m, const GArray *curves, interval keys) {
    g_autofree entrant *entrants = g_new0(entrant, curves->len + 1);
    g_autofree contender *list = g_new(contender, curves->len + 1);
    size_t count = 1;
    for (guint i = 0; i < curves->len; i++) {
        g_auto(slice) sizes = distinct(g_array_index(curves, slice, i), AXIS_SIZE);
        count += enter(sizes, keys.value, &entrants[count]);
    }
    for (unsigned row = 0; count > 1 && row < ROWS; row++) {
        interval miss = cell_edges(LEAST_MISS_NS, MOST_MISS_NS, row, ROWS);
        for (size_t i = 0; i < count; i++) {
            const entrant *e = &entrants[i];
            double rate = e->nearest ? rate_of(e->nearest) : 1;
            double wasted =
                cost_of_false_positives(entrants[1].nearest->at.hit_rate, rate, miss.value);
            list[i] = (contender){e,
                                  {e->ns.value + wasted, e->ns.low + wasted, e->ns.high + wasted},
                                  .bytes = e->bytes,
                                  .fpr = rate};
        }
        size_t tied = rank_contenders(list, count).tied;
        add_cell(c, m, ((const entrant *)list->owner)->nearest,
                 (datum){keys, miss, .details = describe_cell(list, tied, keys.value, miss.value)});
    }
}

chart *winner_map(const machine *m) {
    const situation *usual = m->study.usual;
    if (!usual || usual->at.op != OP_LOOKUP || usual->at.hit_rate == 1) {
        return NULL;
    }
    g_autoptr(GPtrArray) records = g_ptr_array_new();
    for (const situation *s = m->study.situations; s < m->study.situations + m->study.count; s++) {
        bool alike = same_on_axes(&s->at, &usual->at, ~MAP_VARIES | VARY(AXIS_BACKEND));
        for (size_t i = 0; alike && i < s->filters.count; i++) {
            if (can_be_recommended(s->filters.records[i])) {
                g_ptr_array_add(records, (void *)s->filters.records[i]);
            }
        }
    }
    slice all = {(const record **)records->pdata, records->len};
    g_auto(slice) sizes = distinct(all, AXIS_SIZE), subjects = distinct(all, AXIS_SUBJECT);
    if (sizes.count < 2 || subjects.count < 2) {
        return NULL;
    }
    g_autofree char *settings = describe_settings(&usual->at, MAP_VARIES);
    chart *c = chart_new((chart){
        .on_page = true,
        .title = "The cheapest layout",
        .subtitle = g_strdup_printf("%s, %s", settings, usual->at.backend),
        .caption =
            "A probe costs its lookup, plus a miss for each false positive. Each subject takes "
            "the best of its measured densities, with times interpolated between the measured "
            "sizes. Ties go to less memory.",
        .x = {"keys", SCALE_LOG},
        .y = {"cost of a miss", SCALE_TIME}});
    g_autoptr(GArray) curves = split_slice(all, VARY(AXIS_SUBJECT) | VARY(AXIS_BITS));
    /* The key counts of the measured sizes, at a middling density. */
    double fewest = (double)sizes.records[0]->at.size_bytes / 2;
    double most = (double)sizes.records[sizes.count - 1]->at.size_bytes / 2;
    for (unsigned column = 0; column < COLUMNS; column++) {
        add_column(c, m, curves, cell_edges(fewest, most, column, COLUMNS));
    }
    return unless_empty(c);
}
