#include "draw.h"
#include "gnuplot.h"
#include "markup.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* A page's plot shrinks to a phone's width while its text does not, so it has room for large text.
 */
enum { FILE_WIDTH = 720, FILE_FONT = 13, PAGE_WIDTH = 560, PAGE_FONT = 17 };
enum { LEGEND_ROW = 20, LEGEND_SAMPLE = 52, LONGEST_LABEL = 92 };
constexpr double CHARACTER_WIDTH = 0.58; /* of the font's size, on average */
#define GREY "lc rgb '#888888'"
#define NEXT_CLAUSE ", \\\n" /* gnuplot 6 misreads very long lines */

/* ---- Axes ---- */

static phrase tick_label(scale kind, double value) {
    phrase label = kind == SCALE_BYTES     ? as_bytes(value)
                   : kind == SCALE_PERCENT ? as_percent(value)
                   : kind == SCALE_TIME    ? as_time(value)
                                           : as_count(value);
    if (kind == SCALE_PERCENT && value < 0.99e-4) { /* a row of zeros is hard to count, and wide */
        g_snprintf(label.text, sizeof label.text, "%.2g", value);
    }
    g_strlcat(label.text, kind == SCALE_RATIO ? "x" : "", sizeof label.text);
    return label;
}

/* Round values, as many as fit: powers of two for sizes and counts, otherwise parts of ten. */
static GArray *log_ticks(scale kind, interval range, guint most) {
    static const double steps[][7] = {{1, 1.5, 2, 3, 5, 7}, {1, 2, 5}, {1, 3}, {1}};
    const int coarsest = COUNT_OF(steps) - 1;
    bool binary = kind == SCALE_BYTES || kind == SCALE_COUNTS;
    double base = binary ? 2 : 10;
    GArray *ticks = g_array_new(FALSE, FALSE, sizeof(double));
    for (int attempt = binary ? coarsest : 0;; attempt++) {
        int stride = MAX(1, 1 + attempt - coarsest);
        for (int power = (int)floor(log(range.low) / log(base)); pow(base, power) <= range.high;
             power++) {
            for (const double *step = steps[MIN(attempt, coarsest)]; *step > 0; step++) {
                double value = *step * pow(base, power);
                if (power % stride == 0 && value >= range.low * 0.999 &&
                    value <= range.high * 1.001) {
                    g_array_append_val(ticks, value);
                }
            }
        }
        if (ticks->len <= most) {
            return ticks;
        }
        g_array_set_size(ticks, 0);
    }
}

enum { MOST_X_TICKS = 6, MOST_Y_TICKS = 9 };

static double left_margin(const chart *c, interval range, double font) {
    size_t longest = strlen("1000");
    for (guint i = 0; i < c->names->len; i++) {
        longest = larger(longest, strlen(c->names->pdata[i]));
    }
    if (is_logarithmic(c->y.scale)) {
        g_autoptr(GArray) ticks = log_ticks(c->y.scale, range, MOST_Y_TICKS);
        for (guint i = 0; i < ticks->len; i++) {
            longest = larger(longest,
                             strlen(tick_label(c->y.scale, g_array_index(ticks, double, i)).text));
        }
    }
    return font * (1.6 + CHARACTER_WIDTH * (double)longest);
}

static void write_axis(gnuplot *g, const chart *c, char name, interval range) {
    scale kind = name == 'y' ? c->y.scale : c->x.scale;
    gnuplot_write(g, "set %crange [%.9g:%.9g]\n", name, range.low, range.high);
    if (is_logarithmic(kind)) {
        g_autoptr(GArray) ticks = log_ticks(kind, range, name == 'y' ? MOST_Y_TICKS : MOST_X_TICKS);
        gnuplot_write(g, "set logscale %c\nset %ctics (", name, name);
        for (guint i = 0; i < ticks->len; i++) {
            double value = g_array_index(ticks, double, i);
            gnuplot_write(g, "%s%s %.9g", i ? ", " : "",
                          gnuplot_label(g, tick_label(kind, value).text, LONGEST_LABEL).text,
                          value);
        }
        gnuplot_write(g, ")\n");
    } else if (kind == SCALE_NAMES) {
        gnuplot_write(g, "unset grid\nset grid xtics lc rgb '#AAAAAA'\nset %ctics (", name);
        for (guint i = 0; i < c->names->len; i++) {
            gnuplot_write(g, "%s%s %u", i ? ", " : "",
                          gnuplot_label(g, c->names->pdata[i], LONGEST_LABEL).text, i);
        }
        gnuplot_write(g, ")\n");
        for (guint i = 1; i < c->names->len; i++) {
            gnuplot_write(
                g, "set arrow from graph 0, first %g to graph 1, first %g nohead lw 0.4 " GREY "\n",
                i - 0.5, i - 0.5);
        }
    }
    if (kind == SCALE_RATIO) {
        gnuplot_write(
            g, name == 'y' ? "set arrow from graph 0, first 1 to graph 1, first 1 nohead lw 2 " GREY
                             "\n"
                           : "set arrow from 1, graph 0 to 1, graph 1 nohead lw 2 " GREY "\n");
    }
    if (kind == SCALE_PERCENT && c->counted_from > range.low) {
        double edge = fmin(c->counted_from, range.high);
        gnuplot_write(g,
                      name == 'y'
                          ? "set object rectangle from graph 0, graph 0 to graph 1, first %g"
                          : "set object rectangle from graph 0, graph 0 to first %g, graph 1",
                      edge);
        gnuplot_write(g, " back fc rgb '#888888' fs transparent solid 0.13 noborder\n");
    }
    for (size_t i = 0; kind == SCALE_BYTES && i < COUNT_OF(c->caches); i++) {
        double size = (double)c->caches[i];
        if (size > range.low && size < range.high) {
            gnuplot_write(g,
                          "set arrow from %g, graph 0 to %g, graph 1 nohead dt 3 " GREY "\n"
                          "set label 'L%zu' at %g, graph 1 center offset 0,0.5\n",
                          size, size, i + 1, size);
        }
    }
}

/* ---- Frames ---- */

frame page_frame(const chart *c) {
    frame f = {PAGE_WIDTH, 380, 0, 34, 26, 38, axis_range(c, false), axis_range(c, true)};
    f.left = left_margin(c, f.y, PAGE_FONT);
    return f;
}

double share_from_left(const chart *c, const frame *f, double x) {
    return (f->left + (f->width - f->left - f->right) * share_of_axis(c->x.scale, f->x, x)) /
           f->width;
}

double share_from_top(const chart *c, const frame *f, double y) {
    return 1 - (f->bottom + (f->height - f->top - f->bottom) * share_of_axis(c->y.scale, f->y, y)) /
                   f->height;
}

typedef struct {
    size_t columns, rows;
} legend;

static legend legend_of(const chart *c) {
    size_t titles = 0, longest = 0;
    for (guint i = 0; i < c->series->len; i++) {
        const char *title = ((const series *)c->series->pdata[i])->title;
        titles += title != nullptr;
        longest = larger(longest, title ? (size_t)g_utf8_strlen(title, -1) : 0);
    }
    double entry = LEGEND_SAMPLE + 10 + (double)FILE_FONT * CHARACTER_WIDTH * (double)longest;
    size_t columns = larger(1, (size_t)((FILE_WIDTH - 20) / entry));
    return (legend){columns, (titles + columns - 1) / columns};
}

/* The legend goes below, and the picture grows to make room for it. */
static frame file_frame(const chart *c) {
    double legend_height = (double)LEGEND_ROW * (double)legend_of(c).rows;
    frame f = {FILE_WIDTH,           480 + legend_height, 0, 36, 80, 72 + legend_height,
               axis_range(c, false), axis_range(c, true)};
    f.left = 26 + left_margin(c, f.y, FILE_FONT);
    return f;
}

static void write_frame(gnuplot *g, const chart *c, const frame *f, bool file) {
    gnuplot_write(g,
                  "reset\nset terminal svg size %g,%g dynamic noenhanced font 'sans-serif,%d' "
                  "background '#ffffff'\n",
                  f->width, f->height, file ? FILE_FONT : PAGE_FONT);
    gnuplot_write(g,
                  "set lmargin at screen %g\nset rmargin at screen %g\nset bmargin at screen %g\n"
                  "set tmargin at screen %g\n",
                  f->left / f->width, 1 - f->right / f->width, f->bottom / f->height,
                  1 - f->top / f->height);
    /* Without the interval box at 0, gnuplot 6 blanks a disc around the point of each error bar. */
    gnuplot_write(g,
                  "set grid lc rgb '#AAAAAA'\nset border 3 " GREY
                  "\nset tics nomirror out scale 0 tc rgb '#000000'\n"
                  "set errorbars 0\nset pointintervalbox 0\n%s\n",
                  file ? "set key Left reverse samplen 3" : "unset key");
    gnuplot_write(g, "set pointsize %g\n", file ? 0.8 : 0.6);
    write_axis(g, c, 'x', f->x);
    write_axis(g, c, 'y', f->y);
    if (file) {
        double middle_x = (f->left + f->width - f->right) / 2,
               middle_y = (f->bottom + f->height - f->top) / 2;
        const struct {
            const char *words;
            double x, y;
            const char *style;
        } labels[] = {{c->title, 16, f->height - 22, "font ',17'"},
                      {c->subtitle, 16, f->height - 45, "font ',12' tc rgb '#555555'"},
                      {c->x.label, middle_x, f->bottom - 44, "center"},
                      {c->y.label, 18, middle_y, "center rotate by 90"},
                      {"shaded: rates from the model", f->left + 6, f->height - f->top + 10,
                       "font ',12' tc rgb '#555555'"}};
        for (size_t i = 0; i < COUNT_OF(labels) - !shades_rates(c); i++) {
            gnuplot_write(g, "set label %s at screen %g, screen %g %s\n",
                          gnuplot_label(g, labels[i].words, LONGEST_LABEL + 10).text,
                          labels[i].x / f->width, labels[i].y / f->height, labels[i].style);
        }
    }
}

/* ---- Series ---- */

/* Columns: x, y, their lows and highs, and the marker. */
static void write_data(gnuplot *g, const frame *f, const series *s, guint index) {
    gnuplot_write(g, "$series%u << END\n", index);
    for (guint i = 0; i < s->data->len; i++) {
        const datum *d = datum_at(s, i);
        interval x = d->x, y = d->y;
        gnuplot_write(g, "%g %g %g %g %g %g %d\n", x.value, y.value,
                      x.low > 0 ? x.low : fmin(x.value, f->x.low), x.high,
                      y.low > 0 || f->y.low <= 0 || f->y.low > f->y.high ? y.low : f->y.low, y.high,
                      s->look.marker);
    }
    gnuplot_write(g, "END\n");
}

/* Adds one to `owners` for each clause, since gnuplot numbers its groups by clause. */
static void write_clauses(gnuplot *g, const series *s, guint index, guint owner, GArray *owners) {
    static const char *const bars = "using 1:2:3:4:5:6 with xyerrorbars pt -1";
    static const char *const markers = "using 1:2:7 with points pt variable lw 1.6";
    static const char *const clauses[][3] = {
        [DRAW_JOINED] = {bars, "with lines lw 1.6", markers},
        [DRAW_POINTS] = {bars, markers},
        [DRAW_LINE] = {"with lines lw 1.2"},
        [DRAW_CELLS] = {"using 1:2:3:4:5:6 with boxxyerror fs transparent solid 0.5 noborder",
                        "using 1:2:7 with points pt variable ps 0.5"}};
    for (size_t i = 0; i < COUNT_OF(*clauses) && clauses[s->drawing][i]; i++) {
        const char *clause = clauses[s->drawing][i];
        gnuplot_write(g, "%s$series%u %s lc rgb '%s' dt %u notitle",
                      owners->len ? NEXT_CLAUSE : "plot ", index, clause, s->look.colour,
                      strstr(clause, "lines") ? s->look.dash % DASHES + 1 : 1);
        g_array_append_val(owners, owner);
    }
}

/* Each entry is placed by hand: gnuplot drops a legend that it thinks too wide. */
static void write_legend(gnuplot *g, const chart *c, const frame *f) {
    legend grid = legend_of(c);
    size_t entry = 0;
    for (guint i = 0; i < c->series->len; i++) {
        const series *s = c->series->pdata[i];
        if (s->title) {
            size_t column = entry % grid.columns, row = entry / grid.columns;
            double x = LEGEND_SAMPLE + 8 + (double)column * (f->width - 20) / (double)grid.columns;
            double y = (double)LEGEND_ROW * (double)(grid.rows - row) - 4;
            look l = s->look;
            gnuplot_write(g,
                          NEXT_CLAUSE
                          "NaN with %s lc rgb '%s' pt %d ps 0.8 lw 1.6 dt %u title %s at screen "
                          "%g, screen %g",
                          s->drawing == DRAW_JOINED ? "linespoints" : "points", l.colour, l.marker,
                          s->look.dash % DASHES + 1, gnuplot_label(g, s->title, LONGEST_LABEL).text,
                          x / f->width, y / f->height);
            entry++;
        }
    }
}

/* Returns the number of the legend's entry that each clause belongs to. */
static GArray *write_chart(gnuplot *g, const chart *c, bool file) {
    frame f = file ? file_frame(c) : page_frame(c);
    write_frame(g, c, &f, file);
    for (guint i = 0; i < c->series->len; i++) {
        write_data(g, &f, c->series->pdata[i], i);
    }
    GArray *owners = g_array_new(FALSE, FALSE, sizeof(guint));
    for (guint i = 0, owner = 0; i < c->series->len; i++) {
        const series *s = c->series->pdata[i];
        owner = s->title ? i : owner;
        write_clauses(g, s, i, owner, owners);
    }
    if (file) {
        write_legend(g, c, &f);
    }
    gnuplot_write(g, "\n");
    return owners;
}

/* ---- gnuplot's output ---- */

typedef struct {
    GRegex *clutter, *page_clutter, *plot_id, *position, *idle_move;
} patterns;

static gboolean name_series(const GMatchInfo *match, GString *out, void *owners) {
    g_autofree char *digits = g_match_info_fetch(match, 1);
    size_t clause = strtoul(digits, nullptr, 10) - 1;
    if (clause < ((GArray *)owners)->len) {
        g_string_append_printf(out, "data-series=\"%u\"",
                               g_array_index((GArray *)owners, guint, clause));
    }
    return FALSE;
}

static gboolean round_position(const GMatchInfo *match, GString *out, void *) {
    g_autofree char *x = g_match_info_fetch(match, 1), *y = g_match_info_fetch(match, 2);
    g_string_append_printf(out, "%.0f,%.0f", g_ascii_strtod(x, nullptr),
                           g_ascii_strtod(y, nullptr));
    return FALSE;
}

static char *without(const GRegex *pattern, const char *svg) {
    return g_regex_replace_literal(pattern, svg, -1, 0, "", 0, nullptr);
}

static char *finish_file(const patterns *p, const chart *c, const char *drawn) {
    g_autofree char *clean = without(p->clutter, drawn);
    const char *inside = strchr(clean, '>') + 1;
    GString *svg = g_string_new_len(clean, inside - clean);
    markup(svg, "\n" PLOT_MARK "\n<title>%s</title>\n<desc>%s</desc>", c->title, c->caption);
    g_string_append_printf(svg, "%s\n", inside);
    return g_string_free(svg, FALSE);
}

static char *finish_for_page(const patterns *p, GArray *owners, const char *drawn) {
    g_autofree char *clean = without(p->clutter, drawn), *bare = without(p->page_clutter, clean);
    g_autofree char *rounded =
        g_regex_replace_eval(p->position, bare, -1, 0, 0, round_position, nullptr, nullptr);
    g_autofree char *lean = without(p->idle_move, rounded);
    return g_regex_replace_eval(p->plot_id, lean, -1, 0, 0, name_series, owners, nullptr);
}

static char *markers_in(const char *svg) {
    const char *start = strstr(svg, "<defs>"), *end = start ? strstr(start, "</defs>") : nullptr;
    return end ? g_strndup(start, (size_t)(end - start) + strlen("</defs>")) : g_strdup("");
}

bool draw_charts(const GPtrArray *charts, char **markers) {
    g_auto(gnuplot) g = gnuplot_start();
    g_autoptr(GPtrArray) owners = g_ptr_array_new_with_free_func((GDestroyNotify)g_array_unref);
    for (guint i = 0; i < charts->len; i++) {
        const chart *c = charts->pdata[i];
        if (c->name) {
            g_ptr_array_add(owners, write_chart(&g, c, true));
        }
        if (c->on_page) {
            g_ptr_array_add(owners, write_chart(&g, c, false));
        }
    }
    g_autoptr(GPtrArray) drawn = gnuplot_run(&g, owners->len);
    if (!drawn) {
        return false;
    }
    /* gnuplot's own titles would show as tooltips, and half of its groups are empty. What the
     * page's style sheet or its other plots say need not be said again. */
    g_autoptr(GRegex) clutter =
        g_regex_new("<title>[^<]*</title>|<desc>[^<]*</desc>|<g [^>]*>\\s*</g>\\s*", 0, 0, nullptr);
    g_autoptr(GRegex) page_clutter = g_regex_new(
        "<defs>.*?</defs>|<rect [^>]*/>| id=\"gnuplot_canvas\"| "
        "(xmlns(:xlink)?|stroke-linecap|stroke-linejoin|font-family|font-size)=\"[^\"]*\"|\t",
        G_REGEX_DOTALL, 0, nullptr);
    g_autoptr(GRegex) plot_id = g_regex_new("id=\"gnuplot_plot_([0-9]+)[a-z]?\"", 0, 0, nullptr);
    /* A page has hundreds of plots, so they keep whole pixels, and no stroke that goes nowhere. */
    g_autoptr(GRegex) position = g_regex_new("(?<=[ML(])([0-9]+\\.[0-9]+),([0-9]+\\.[0-9]+)",
                                             G_REGEX_RAW | G_REGEX_OPTIMIZE, 0, nullptr);
    g_autoptr(GRegex) idle_move = g_regex_new("M([0-9,]+)\\s+(L\\1\\s+)?(?=[M'])",
                                              G_REGEX_RAW | G_REGEX_OPTIMIZE, 0, nullptr);
    const patterns p = {clutter, page_clutter, plot_id, position, idle_move};
    for (guint i = 0, next = 0; i < charts->len; i++) {
        chart *c = charts->pdata[i];
        if (c->name) {
            c->file_svg = finish_file(&p, c, drawn->pdata[next++]);
        }
        if (c->on_page) {
            c->page_svg = finish_for_page(&p, owners->pdata[next], drawn->pdata[next]);
            next++;
        }
    }
    *markers = markers_in(drawn->len ? drawn->pdata[0] : "");
    return true;
}
