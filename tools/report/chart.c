#include "chart.h"

#include <math.h>

static void clear_datum(void *d) {
    g_free(((datum *)d)->details);
}

static void free_series(void *s) {
    g_free(((series *)s)->title);
    g_array_unref(((series *)s)->data);
    g_free(s);
}

chart *chart_new(chart model) {
    model.series = g_ptr_array_new_with_free_func(free_series);
    model.names = g_ptr_array_new();
    return g_memdup2(&model, sizeof model);
}

void chart_free(chart *c) {
    if (c) {
        g_ptr_array_unref(c->series);
        g_ptr_array_unref(c->names);
        g_free(c->subtitle);
        g_free(c->file_svg);
        g_free(c->page_svg);
        g_free(c);
    }
}

series *chart_add(chart *c, const char *title, look style, drawing how) {
    series *s = g_new(series, 1);
    *s = (series){g_strdup(title), style, how, g_array_new(FALSE, FALSE, sizeof(datum))};
    g_array_set_clear_func(s->data, clear_datum);
    g_ptr_array_add(c->series, s);
    return s;
}

void series_add(series *s, datum d) {
    g_array_append_val(s->data, d);
}

void series_rename(series *s, char *title) {
    g_free(s->title);
    s->title = title;
}

series *series_titled(const chart *c, const char *title) {
    for (guint i = 0; i < c->series->len; i++) {
        if (g_strcmp0(((series *)c->series->pdata[i])->title, title) == 0) {
            return c->series->pdata[i];
        }
    }
    return nullptr;
}

interval place_by_name(chart *c, const char *name, unsigned index, unsigned count) {
    guint row = c->names->len;
    if (!g_ptr_array_find_with_equal_func(c->names, name, g_str_equal, &row)) {
        g_ptr_array_add(c->names, (void *)name);
    }
    return exactly(row + 0.8 * ((index + 0.5) / count - 0.5));
}

/* Past the end of a palette, hues follow each other by the golden angle, and so never repeat. */
static look coloured(const char *const *palette, size_t length, unsigned number, int marker) {
    look l = {.marker = marker};
    if (number < length) {
        g_strlcpy(l.colour, palette[number], sizeof l.colour);
        return l;
    }
    unsigned char parts[3];
    for (size_t i = 0; i < COUNT_OF(parts); i++) {
        parts[i] =
            (unsigned char)(130 + 20 * sin(number) +
                            70 * cos(2.39996 * number + (double)length + 2 * G_PI * (double)i / 3));
    }
    g_snprintf(l.colour, sizeof l.colour, "#%02X%02X%02X", parts[0], parts[1], parts[2]);
    return l;
}

/* Mid tones, which show on white and on black, mostly from Okabe and Ito's and Paul Tol's palettes
 * for colour-blind readers. Each of gnuplot's filled markers follows its hollow form. */
look layout_look(unsigned layout, bool inlined) {
    static const char *const colours[] = {"#777777", "#E69F00", "#0072B2", "#009E73",
                                          "#CC79A7", "#D55E00", "#56B4E9", "#7766DD"};
    static const int filled[] = {5, 9, 7, 13, 15, 11};
    look l = coloured(colours, COUNT_OF(colours), layout - 1,
                      filled[(layout - 1) % COUNT_OF(filled)] - inlined);
    l.dash = inlined;
    return l;
}

look guest_look(unsigned number) {
    static const char *const colours[] = {"#CC3344", "#999933", "#AA4499", "#A0693D",
                                          "#44AA99", "#E7298A", "#66A61E", "#8855CC",
                                          "#DD7722", "#3388BB", "#BB5566", "#117733"};
    static const int open[] = {2, 3, 1, 4, 6, 8, 12, 14, 10};
    return coloured(colours, COUNT_OF(colours), number, open[number % COUNT_OF(open)]);
}

look neutral_look(void) {
    return (look){"#AAAAAA", 1, 0};
}

static interval extent(const chart *c, bool vertical, scale kind) {
    interval range = kind == SCALE_RATIO ? exactly(1) : (interval){0, INFINITY, -INFINITY};
    range = !vertical && c->x_also.high > 0 ? c->x_also : range;
    for (guint i = 0; i < c->series->len; i++) {
        const series *s = c->series->pdata[i];
        for (guint j = 0; j < s->data->len; j++) {
            interval v = vertical ? datum_at(s, j)->y : datum_at(s, j)->x;
            range.low = fmin(range.low, v.low > 0 ? fmin(v.low, v.value) : v.value);
            range.high = fmax(range.high, fmax(v.high, v.value));
        }
    }
    return range;
}

interval axis_range(const chart *c, bool vertical) {
    scale kind = vertical ? c->y.scale : c->x.scale;
    interval range = extent(c, vertical, kind);
    if (kind == SCALE_NAMES) {
        return (interval){0, c->names->len - 0.5, -0.5};
    }
    if (kind == SCALE_LINEAR) {
        double margin =
            range.high > range.low ? 0.05 * (range.high - range.low) : fmax(1, 0.05 * range.high);
        return (interval){0, vertical ? 0 : range.low - margin, range.high + margin};
    }
    /* A damaged file may hold any number, and the ticks of an endless range never end. */
    const double largest = 1e30;
    range.low = fmin(fmax(range.low, 1 / largest), largest);
    range.high = fmin(fmax(range.high, range.low), largest);
    /* At least wide enough for two round values, even between 2 and 5. */
    double ratio = range.high / range.low, margin = fmax(pow(ratio, 0.06), sqrt(2.6 / ratio));
    margin = ((const series *)c->series->pdata[0])->drawing == DRAW_CELLS ? 1 : margin;
    return (interval){0, range.low / margin, range.high * margin};
}

double share_of_axis(scale kind, interval range, double value) {
    return is_logarithmic(kind) ? log(value / range.low) / log(range.high / range.low)
                                : (value - range.low) / (range.high - range.low);
}

bool shades_rates(const chart *c) {
    return c->counted_from > 0 && c->counted_from > axis_range(c, c->y.scale == SCALE_PERCENT).low;
}
