#include "figures.h"

static const struct {
    const char *name;
    chart *(*make)(const machine *);
} own_figures[] = {{"rate-throughput", largest_curve_figure},
                   {"rate-throughput-cached", cached_curve_figure},
                   {"rate-bits", density_figure},
                   {"winner-map", winner_map},
                   {"peers-lookup", peer_lookup_figure},
                   {"peers-insert", peer_insert_figure},
                   {"rivals", rivals_figure},
                   {"key-shapes", key_shapes_figure},
                   {"backends", backends_figure}};

const char *figure_name(size_t index) {
    return index < COUNT_OF(own_figures) ? own_figures[index].name
                                         : sweep_name(index - COUNT_OF(own_figures));
}

static void free_machine(void *item) {
    machine *m = item;
    g_ptr_array_unref(m->figures);
    g_ptr_array_unref(m->curves);
    g_ptr_array_unref(m->guests);
    g_free(m->label);
    study_free(&m->study);
    g_free(m);
}

/* Ever longer names for a run, until one is its own. */
static char *label_attempt(const results *run, size_t index, int attempt) {
    const char *label = context_text(run, "label");
    g_autofree char *path = g_utf8_make_valid(run->path, -1);
    const char *plain = *label ? label : base_name(path);
    return attempt == 0   ? g_strdup(plain)
           : attempt == 2 ? g_strdup_printf("%s (%zu)", plain, index + 1)
           : *label       ? g_strdup_printf("%s (%s)", label, path)
                          : g_strdup(path);
}

static char *unique_label(const results *runs, size_t count, size_t index) {
    for (int attempt = 0;; attempt++) {
        g_autofree char *label = label_attempt(&runs[index], index, attempt);
        size_t alike = 0;
        for (size_t i = 0; i < count; i++) {
            g_autofree char *other = label_attempt(&runs[i], i, attempt);
            alike += g_str_equal(label, other) != 0;
        }
        if (alike == 1) {
            return g_steal_pointer(&label);
        }
    }
}

static void define_charts(machine *m) {
    m->figures = g_ptr_array_new_with_free_func((GDestroyNotify)chart_free);
    m->curves = g_ptr_array_new_with_free_func((GDestroyNotify)chart_free);
    for (size_t i = 0; figure_name(i); i++) {
        chart *c = i < COUNT_OF(own_figures) ? own_figures[i].make(m)
                                             : sweep_figure(m, i - COUNT_OF(own_figures));
        if (c) {
            c->name = figure_name(i);
        }
        g_ptr_array_add(m->figures, c);
    }
    for (size_t i = 0; i < m->study.count; i++) {
        g_ptr_array_add(m->curves, curve_figure(m, &m->study.situations[i]));
    }
}

GPtrArray *prepare_machines(const results *runs, size_t count, double rate) {
    GPtrArray *machines = g_ptr_array_new_with_free_func(free_machine);
    for (size_t i = 0; i < count; i++) {
        machine *m = g_new0(machine, 1);
        m->study = study_run(&runs[i]);
        m->rate = rate;
        m->label = unique_label(runs, count, i);
        m->guests = g_ptr_array_new();
        for (const record *r = runs[i].records; r < runs[i].records + runs[i].count; r++) {
            if (!is_ours(r) && r->at.kind != KIND_BOUND &&
                !g_ptr_array_find_with_equal_func(m->guests, r->at.layout, g_str_equal, NULL)) {
                g_ptr_array_add(m->guests, (void *)r->at.layout);
            }
        }
        define_charts(m);
        g_ptr_array_add(machines, m);
    }
    return machines;
}

/* A subject has the same look in every plot. Forms of one layout differ by their dashes. */
series *add_subject_series(chart *c, const machine *m, const point *p, drawing how) {
    guint guest;
    unsigned number = g_ptr_array_find_with_equal_func(m->guests, p->layout, g_str_equal, &guest)
                          ? LOOK_OTHERS + guest
                          : (unsigned)find_layout(p->family);
    unsigned alike = 0;
    for (guint i = 0; i < c->series->len; i++) {
        const series *other = c->series->pdata[i];
        alike += other->title && look_numbered(other->look).colour == look_numbered(number).colour;
    }
    series *s = chart_add(c, short_name(p), number, how);
    s->dash = alike;
    return s;
}

interval throughput_of(const record *r) {
    return ratio_interval(exactly(1e3), r->ns_per_key);
}

char *describe_record(const results *run, const record *r) {
    GString *words = g_string_new(r->at.subject);
    if (r->at.k) {
        g_string_append_printf(words, ", k = %u", (unsigned)r->at.k);
    }
    g_string_append_printf(words, ", %s bits a key, %s:", as_number(r->real_bits_per_key).text,
                           as_size_and_level(run, r->at.size_bytes).text);
    if (has_rate(r)) {
        g_string_append_printf(words, " rate %s (%s-%s),", as_measured_rate(r).text,
                               as_percent(r->fpr.low).text, as_percent(r->fpr.high).text);
    }
    g_string_append_printf(words, " %s ns a key (%s-%s), %s million keys a second%s",
                           as_number(r->ns_per_key.value).text, as_number(r->ns_per_key.low).text,
                           as_number(r->ns_per_key.high).text,
                           as_number(throughput_of(r).value).text,
                           *r->unstable ? "; unstable" : "");
    return g_string_free(words, FALSE);
}

void mark_caches(chart *c, const results *run) {
    for (size_t i = 0; i < COUNT_OF(c->caches); i++) {
        c->caches[i] = context_cache(run, (int)i + 1);
    }
}

void drop_lone_points(chart *c) {
    bool any_curve = false;
    for (guint i = 0; i < c->series->len; i++) {
        any_curve |= ((series *)c->series->pdata[i])->data->len > 1;
    }
    for (guint i = c->series->len; any_curve && i-- > 0;) {
        if (((series *)c->series->pdata[i])->data->len == 1) {
            g_ptr_array_remove_index(c->series, i);
        }
    }
}

chart *unless_empty(chart *c) {
    if (c->series->len == 0) {
        chart_free(c);
        return NULL;
    }
    return c;
}
