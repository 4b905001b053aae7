#include "figures.h"

static const struct {
    const char *name;
    chart *(*make)(const machine *);
} own_figures[] = {{"rate-throughput", largest_curve_figure},
                   {"rate-throughput-cached", cached_curve_figure},
                   {"rate-bits", density_figure},
                   {"speed-up-size", classic_figure},
                   {"speed-up-threads", threads_figure},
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

machine *machine_new(const results *runs, size_t count, size_t which, question asked,
                     GPtrArray *guests) {
    machine *m = g_new(machine, 1);
    m->study = study_runs(runs, count, which);
    m->question = complete_question(&m->study, asked);
    m->label = which == ALL_RUNS ? "all machines" : run_label(runs, count, which);
    m->guests = guests;
    m->figures = g_ptr_array_new_with_free_func((GDestroyNotify)chart_free);
    for (size_t i = 0; which != ALL_RUNS && figure_name(i); i++) {
        chart *c = i < COUNT_OF(own_figures) ? own_figures[i].make(m)
                                             : sweep_figure(m, i - COUNT_OF(own_figures));
        if (c) {
            c->name = figure_name(i);
        }
        g_ptr_array_add(m->figures, c);
    }
    return m;
}

void machine_free(machine *m) {
    g_ptr_array_unref(m->figures);
    study_free(&m->study);
    g_free(m);
}

look look_of(const machine *m, const char *name, const point *p) {
    if (p && p->kind == KIND_BOUND) {
        return neutral_look();
    }
    if (p && is_ours(p) && find_layout(p->family) && g_str_equal(name, p->layout)) {
        return layout_look(find_layout(p->family), p->kind == KIND_INLINE);
    }
    guint guest = m->guests->len;
    if (!g_ptr_array_find_with_equal_func(m->guests, name, g_str_equal, &guest)) {
        g_ptr_array_add(m->guests, (void *)g_intern_string(name));
    }
    return guest_look(guest);
}

series *add_subject_series(chart *c, const machine *m, const point *p, drawing how) {
    return chart_add(c, short_name(p), look_of(m, short_name(p), p), how);
}

char *describe_situation(const situation *where) {
    g_autofree char *settings = describe_settings(&where->at, SITUATION_VARIES);
    return g_strjoin(", ", settings, where->estimators->len > 1 ? nullptr : where->at.backend,
                     nullptr);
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
    if (r->fpr_is_modelled) {
        g_string_append_printf(words, " rate %s (modelled),", as_measured_rate(r).text);
    } else if (has_rate(r)) {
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
        return nullptr;
    }
    return c;
}
