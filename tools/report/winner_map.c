#include "figures.h"
#include "ranking/curve.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { COLUMNS = 20, ROWS = 18, MOST_BITS = 32, TYPICAL_COUNT = 1000000 };
#define LEAST_MISS_NS 0.1
#define MOST_MISS_NS 1e5

static interval cell_edges(double low, double high, unsigned cell, unsigned cells) {
    double step = pow(high / low, 1.0 / cells), start = low * pow(step, cell);
    return (interval){start * sqrt(step), start, start * step};
}

static void add_cell(chart *c, const char *winner, datum cell) {
    size_t i = 0;
    while (i < c->count && strcmp(c->series[i].title, winner) != 0) {
        i++;
    }
    series_add(i < c->count ? &c->series[i]
                            : chart_add(c, (series){winner, winner, .drawing = DRAW_CELLS}),
               cell);
}

/* Rates depend only on bits a key, so one list of candidates is scaled to every key count. */
static void add_column(chart *c, need n, slice curves, candidates typical, interval keys) {
    candidates list = {allocate(typical.count, sizeof(candidate)), typical.count};
    for (size_t i = 0; i < list.count; i++) {
        list.items[i] = typical.items[i];
        list.items[i].plan.size_bytes =
            (uint64_t)((double)typical.items[i].plan.size_bytes * keys.value / TYPICAL_COUNT);
    }
    time_from_curves(curves, &list);
    for (unsigned row = 0; list.count && row < ROWS; row++) {
        interval miss = cell_edges(LEAST_MISS_NS, MOST_MISS_NS, row, ROWS);
        n.miss_ns = miss.value;
        rank_candidates(&n, list);
        add_cell(c,
                 no_filter_wins(&n, list.items) ? "no filter"
                                                : bb_layout_name(list.items[0].plan.layout),
                 (datum){.x = keys, .y = miss});
    }
    free(list.items);
}

chart winner_map(const results *run) {
    need n = {.count = TYPICAL_COUNT,
              .memory = TYPICAL_COUNT / 8.0 * MOST_BITS,
              .workload = usual_point()};
    slice curves = nearest_curves(run, &n.workload);
    slice sizes = distinct(curves, AXIS_SIZE), subjects = distinct(curves, AXIS_SUBJECT);
    chart c = {"winner-map",
               "The cheapest layout",
               "",
               "A probe costs its lookup, plus the miss cost for each false positive. Each layout "
               "takes its best size up to 32 bits a key, with times interpolated between the "
               "measured sizes. Ties go to less memory.",
               "keys",
               "cost of a miss",
               SCALE_LOG,
               .y_scale = SCALE_TIME};
    if (sizes.count > 1 && subjects.count > 1) {
        n.workload = curves.records[0]->at;
        c.subtitle = describe_fixed(&n.workload, CURVE_AXES);
        candidates typical = list_candidates(&n);
        /* The key counts of the measured sizes, at a middling density. */
        double fewest = (double)sizes.records[0]->at.size_bytes / 2;
        double most = (double)sizes.records[sizes.count - 1]->at.size_bytes / 2;
        for (unsigned column = 0; column < COLUMNS; column++) {
            add_column(&c, n, curves, typical, cell_edges(fewest, most, column, COLUMNS));
        }
        free(typical.items);
    }
    slice_free(&subjects);
    slice_free(&sizes);
    slice_free(&curves);
    return c;
}
