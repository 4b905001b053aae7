#include "chart.h"
#include "gnuplot.h"
#include "subjects/subject.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

series *chart_add(chart *c, series s) {
    c->series = reallocate(c->series, c->count + 1, sizeof *c->series);
    c->series[c->count] = s;
    return &c->series[c->count++];
}

void series_add(series *s, datum d) {
    s->data = reallocate(s->data, s->count + 1, sizeof *s->data);
    s->data[s->count++] = d;
}

void chart_free(chart *c) {
    for (size_t i = 0; i < c->count; i++) {
        free(c->series[i].data);
    }
    free(c->series);
    *c = (chart){0};
}

/* By the order of subject_name. The colours are Okabe and Ito's and Paul Tol's, which colour-blind
 * readers can tell apart; the markers differ too. */
static const char *look_of(const char *layout) {
    static const struct {
        const char *colour;
        int marker;
    } looks[] = {{"000000", 5}, {"E69F00", 9}, {"0072B2", 7},  {"009E73", 13}, {"CC79A7", 15},
                 {"56B4E9", 6}, {"888888", 1}, {"AAAAAA", 2},  {"DDCC77", 3},  {"661100", 2},
                 {"117733", 3}, {"AA4499", 1}, {"44AA99", 12}, {"D55E00", 6},  {"882255", 4},
                 {"999933", 8}, {"332288", 14}};
    for (size_t i = 0; layout && subject_name(i); i++) {
        if (strcmp(layout, subject_name(i)) == 0) {
            size_t look = i % COUNT_OF(looks);
            return text("lc rgb '#%s' pt %d", looks[look].colour, looks[look].marker);
        }
    }
    return "lc rgb '#BBBBBB' pt 2";
}

static interval extent(const chart *c, bool vertical) {
    interval range = {0, INFINITY, -INFINITY};
    for (const series *s = c->series; s < c->series + c->count; s++) {
        for (size_t i = 0; i < s->count; i++) {
            interval v = vertical ? s->data[i].y : s->data[i].x;
            range.low = fmin(range.low, v.low > 0 ? v.low : v.value);
            range.high = fmax(range.high, v.high);
        }
    }
    return range;
}

/* Round values, as many as fit: powers of two for sizes and counts, otherwise 1, 2, 5. */
static void write_log_ticks(gnuplot *g, char name, scale kind, interval range) {
    static const char *(*const formats[])(double) = {[SCALE_LOG] = format_count,
                                                     [SCALE_BYTES] = format_bytes,
                                                     [SCALE_COUNTS] = format_count,
                                                     [SCALE_PERCENT] = format_percent,
                                                     [SCALE_TIME] = format_time};
    static const double steps[] = {1, 1.5, 2, 3, 5, 7};
    bool binary = kind == SCALE_BYTES || kind == SCALE_COUNTS;
    double base = binary ? 2 : 10, span = log(range.high / range.low) / log(base);
    int stride = (int)ceil(span / (name == 'x' ? 6.5 : 9)), written = 0;
    size_t step = binary || span > 2.7 ? COUNT_OF(steps) : span > 1.2 ? 2 : 1;
    fprintf(g->script, "set logscale %c\nset %ctics (", name, name);
    for (int power = (int)floor(log(range.low) / log(base)); pow(base, power) <= range.high;
         power++) {
        for (size_t i = 0; i < COUNT_OF(steps) && power % stride == 0; i += step) {
            double value = steps[i] * pow(base, power);
            fprintf(g->script, "%s%s %g", written++ ? ", " : "",
                    gnuplot_label(g, formats[kind](value)), value);
        }
    }
    fputs(")\n", g->script);
}

static void write_axis(gnuplot *g, const chart *c, char name) {
    bool vertical = name == 'y';
    scale kind = vertical ? c->y_scale : c->x_scale;
    interval range = extent(c, vertical);
    if (kind == SCALE_LINEAR) {
        double margin = range.high > range.low ? 0.04 * (range.high - range.low) : 1;
        range = (interval){0, vertical ? 0 : range.low - margin, range.high + margin};
    } else {
        double ratio = range.high / range.low;
        double margin =
            c->series[0].drawing == DRAW_CELLS ? 1 : fmax(pow(ratio, 0.05), sqrt(2.2 / ratio));
        range = (interval){0, range.low / margin, range.high * margin};
        write_log_ticks(g, name, kind, range);
    }
    fprintf(g->script, "set %crange [%g:%g]\nset %clabel %s\n", name, range.low, range.high, name,
            gnuplot_label(g, vertical ? c->y_label : c->x_label));
    for (size_t i = 0; !vertical && kind == SCALE_BYTES && i < COUNT_OF(c->caches); i++) {
        double size = (double)c->caches[i];
        if (size > range.low && size < range.high) {
            fprintf(g->script,
                    "set arrow from %g, graph 0 to %g, graph 1 nohead dt 3 lc rgb '#555555'\n"
                    "set label 'L%zu' at %g, graph 1 center offset 0,0.5 font ',12'\n",
                    size, size, i + 1, size);
        }
    }
}

/* Columns: x, y, their lows and highs. An upper bound has its own block, for its own marker. */
static void write_data(gnuplot *g, const series *s, size_t index) {
    for (int bounds = 0; bounds < 2; bounds++) {
        fprintf(g->script, "$d%zu_%d << END\n", index, bounds);
        for (const datum *d = s->data; d < s->data + s->count; d++) {
            if (d->y_is_bound == bounds) {
                fprintf(g->script, "%g %g %g %g %g %g\n", d->x.value, d->y.value, d->x.low,
                        d->x.high, d->y.low, d->y.high);
            }
        }
        fputs("END\n", g->script);
    }
    for (const datum *d = s->data; d < s->data + s->count; d++) {
        if (d->label) {
            fprintf(g->script,
                    "set label %s at %g, %g left offset 0.8,0 font ',11' tc rgb '#444444' front\n",
                    gnuplot_label(g, d->label), d->x.high, d->y.value);
        }
    }
}

static void write_series(gnuplot *g, const series *s, size_t index) {
    const char *look = look_of(s->layout), *data = text("$d%zu_0", index);
    const char *title = s->title ? text("title %s", gnuplot_label(g, s->title)) : "notitle";
    int colour = (int)(strstr(look, " pt") - look);
    size_t bounds = 0;
    for (size_t i = 0; i < s->count; i++) {
        bounds += s->data[i].y_is_bound;
    }
    if (bounds) {
        fprintf(g->script, "$d%zu_1 with points %.*s pt 10 %s, ", index, colour, look,
                bounds == s->count ? title : "notitle");
    }
    if (bounds == s->count) {
        return;
    }
    if (s->drawing == DRAW_CELLS) {
        fprintf(g->script,
                "%s using 1:2:3:4:5:6 with boxxyerror %.*s fs solid 0.45 noborder notitle, ", data,
                colour, look);
    } else if (s->drawing == DRAW_JOINED || s->drawing == DRAW_POINTS) {
        fprintf(g->script, "%s using 1:2:3:4:5:6 with xyerrorbars %.*s pt -1 notitle, ", data,
                colour, look);
    }
    if (s->drawing == DRAW_FRONT || s->drawing == DRAW_LINE) {
        fprintf(g->script, "%s with lines %.*s lw %s %s, ", data, colour, look,
                s->drawing == DRAW_FRONT ? "9" : "1.2", title);
    } else {
        fprintf(g->script, "%s with %s %s ps %s lw 1.6 dt %u %s, ", data,
                s->drawing == DRAW_JOINED ? "linespoints" : "points", look,
                s->drawing == DRAW_CELLS ? "0.6" : "0.8", s->dash % 5 + 1, title);
    }
}

const char *draw_chart(const chart *c) {
    gnuplot g;
    if (!gnuplot_start(&g)) {
        return NULL;
    }
    size_t titles = 0, longest = 1;
    for (size_t i = 0; i < c->count; i++) {
        titles += c->series[i].title != NULL;
        longest = larger(longest, c->series[i].title ? strlen(c->series[i].title) : 0);
    }
    /* The legend goes below, and the picture grows to make room for it. */
    size_t columns = clamp(80 / (longest + 7), 1, 5), rows = (titles + columns - 1) / columns;
    fprintf(g.script,
            "set terminal svg size 720,%zu dynamic noenhanced font 'sans-serif,14' background "
            "'#ffffff'\n"
            "set key at screen 0.5, screen 0.01 center bottom vertical maxrows %zu Left reverse "
            "samplen 2.5 width -1 font ',13'\n"
            "set tmargin 4.2\nset rmargin 4\nset bmargin %g\nset grid lc rgb '#DDDDDD' dt 1\n"
            "set border 3\nset tics nomirror out scale 0.4\nset errorbars 0.6\n"
            "set label %s at screen 0.02, screen 1 offset 0,-1 font ',17'\n"
            "set label %s at screen 0.02, screen 1 offset 0,-2.2 font ',12' tc rgb '#555555'\n",
            480 + 20 * rows, rows, 4.2 + 0.95 * (double)rows, gnuplot_label(&g, c->title),
            gnuplot_label(&g, c->subtitle));
    write_axis(&g, c, 'x');
    write_axis(&g, c, 'y');
    for (size_t i = 0; i < c->count; i++) {
        write_data(&g, &c->series[i], i);
    }
    fputs("plot ", g.script);
    for (size_t i = 0; i < c->count; i++) {
        write_series(&g, &c->series[i], i);
    }
    fputs("NaN notitle\n", g.script);
    return gnuplot_finish(&g);
}
