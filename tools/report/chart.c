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

series *chart_add(chart *c, const char *title, unsigned look_number, drawing how) {
    series *s = g_new(series, 1);
    *s = (series){g_strdup(title), look_number, 0, how, g_array_new(FALSE, FALSE, sizeof(datum))};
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
    return NULL;
}

interval place_by_name(chart *c, const char *name, unsigned index, unsigned count) {
    guint row = c->names->len;
    if (!g_ptr_array_find_with_equal_func(c->names, name, g_str_equal, &row)) {
        g_ptr_array_add(c->names, (void *)name);
    }
    return exactly(row + 0.8 * ((index + 0.5) / count - 0.5));
}

/* Mid tones, which show on white and on black, mostly from Okabe and Ito's and Paul Tol's palettes
 * for colour-blind readers. The markers differ too; type 10 is kept for upper bounds. */
look look_numbered(unsigned number) {
    static const look looks[] = {{"#AAAAAA", 1},  {"#777777", 5},  {"#E69F00", 9},  {"#0072B2", 7},
                                 {"#009E73", 13}, {"#CC79A7", 15}, {"#D55E00", 11}, {"#56B4E9", 6},
                                 {"#AA4499", 4},  {"#999933", 8},  {"#7766DD", 12}, {"#CC3344", 14},
                                 {"#44AA99", 2},  {"#A0693D", 3},  {"#66A61E", 6},  {"#E7298A", 8},
                                 {"#6688AA", 4}};
    const unsigned others = COUNT_OF(looks) - LOOK_OTHERS;
    return looks[number < LOOK_OTHERS ? number : LOOK_OTHERS + (number - LOOK_OTHERS) % others];
}

static interval extent(const chart *c, bool vertical, scale kind) {
    interval range = kind == SCALE_RATIO ? exactly(1) : (interval){0, INFINITY, -INFINITY};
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
