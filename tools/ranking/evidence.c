#include "evidence.h"
#include "ranking.h"

evidence evidence_start(GArray *timed) {
    return (evidence){timed, g_string_new(""), g_ptr_array_new(),
                      g_ptr_array_new_with_free_func(g_free),
                      .on_machine = g_ptr_array_new_with_free_func((GDestroyNotify)g_array_unref)};
}

void evidence_free(evidence *e) {
    g_array_unref(e->timed);
    g_string_free(e->source, true);
    g_ptr_array_unref(e->untimed);
    g_ptr_array_unref(e->warnings);
    g_ptr_array_unref(e->on_machine);
}

void add_warning(evidence *e, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    g_ptr_array_add(e->warnings, g_strdup_vprintf(format, arguments));
    va_end(arguments);
}

static void add_untimed(evidence *e, const char *name) {
    if (!g_ptr_array_find_with_equal_func(e->untimed, name, g_str_equal, nullptr)) {
        g_ptr_array_add(e->untimed, (void *)name);
    }
}

/* The same filter in another machine's list, or NULL. A size that follows from counted rates
 * differs a little from one run to the next. */
static const candidate *find_alike(const GArray *list, const candidate *c) {
    const candidate *alike = nullptr;
    EACH_CANDIDATE(other, list) {
        if (other->at.k == c->at.k && g_str_equal(other->at.subject, c->at.subject) &&
            fabs(other->bytes - c->bytes) <
                (alike ? fabs(alike->bytes - c->bytes) : 0.05 * c->bytes)) {
            alike = other;
        }
    }
    return alike;
}

/* Gives each machine a list of the candidates that all of them have, in one order. */
static void list_common(evidence *e, const need *n) {
    g_autoptr(GPtrArray) own = g_ptr_array_new_with_free_func((GDestroyNotify)g_array_unref);
    for (guint m = 0; m < e->machines->len; m++) {
        g_ptr_array_add(own, estimate_candidates(e->machines->pdata[m], n));
        g_ptr_array_add(e->on_machine, new_candidates());
    }
    EACH_CANDIDATE(c, (GArray *)own->pdata[0]) {
        bool common = true;
        for (guint m = 1; m < own->len; m++) {
            common &= find_alike(own->pdata[m], c) != nullptr;
        }
        for (guint m = 0; common && m < own->len; m++) {
            g_array_append_vals(e->on_machine->pdata[m], m ? find_alike(own->pdata[m], c) : c, 1);
        }
    }
}

/* Sets each candidate's loss on its own machine, and finds the machine whose best is worst. */
static void weigh_machines(evidence *e, const need *n) {
    double worst_best = 0;
    for (guint m = 0; m < e->on_machine->len; m++) {
        const GArray *list = e->on_machine->pdata[m];
        point_test may_win = who_may_win(n, list);
        double best = INFINITY;
        EACH_CANDIDATE(c, list) {
            best = may_win(n, &c->at) ? fmin(best, score_of(n, c)) : best;
        }
        EACH_CANDIDATE(c, list) {
            c->worst_loss = score_of(n, c) / best;
        }
        e->slowest = best > worst_best ? m : e->slowest;
        worst_best = fmax(worst_best, best);
    }
}

/* A candidate is as bad, as large and as unsteady as it is on any machine. */
static void take_worst(candidate *c, const candidate *alike) {
    c->worst_loss = fmax(c->worst_loss, alike->worst_loss);
    c->bytes = fmax(c->bytes, alike->bytes);
    c->probe.unstable = *c->probe.unstable ? c->probe.unstable : alike->probe.unstable;
    c->probe.extrapolated |= alike->probe.extrapolated;
}

/* A layout matters if it has no time, or none at a k that would save a tenth of its memory. One
 * that needs twice the memory of a timed filter could hardly win. */
static void find_untimed(evidence *e, const need *n, bb_layout layout) {
    double own = INFINITY, any = INFINITY;
    EACH_CANDIDATE(c, e->timed) {
        own = is_ours(&c->at) && find_layout(c->at.family) == layout ? fmin(own, c->bytes) : own;
        any = competes(n, &c->at) ? fmin(any, c->bytes) : any;
    }
    candidate least = smallest_of(n, layout);
    if (least.bytes < 2 * any &&
        (isinf(own) || (rule_of(n) != RULE_COST && least.bytes < 0.9 * own))) {
        add_untimed(e, isinf(own) ? least.at.layout : name_with_k(&least));
    }
}

/* The model does not know of plug-ins and inline forms, but the records do. */
static void find_untimed_guests(evidence *e, const need *n, const estimator *machine) {
    for (size_t i = 0; i < machine->records.count; i++) {
        const point *p = &machine->records.records[i]->at;
        if (p->kind != KIND_LAYOUT && competes(n, p) && !has_subject(e->timed, p)) {
            add_untimed(e, p->layout);
        }
    }
}

static bool every_run_noted(const evidence *e, const json_t *warning) {
    guint noting = 0;
    for (guint m = 0; m < e->machines->len; m++) {
        const json_t *own =
            json_object_get(((estimator *)e->machines->pdata[m])->run->context, "warnings");
        for (size_t i = 0; i < json_array_size(own); i++) {
            noting += (guint)json_equal(json_array_get(own, i), warning);
        }
    }
    return is_fleet(e) && noting == e->machines->len;
}

static void carry_warnings(evidence *e, const estimator *machine) {
    const results *run = machine->run;
    const char *name = is_fleet(e) ? machine->label : "The run";
    if (run->records[0].slices == 0) {
        add_warning(e,
                    "%s is from blockbloom 0.1, which timed older code and could not tell when "
                    "other work took the CPU.",
                    name);
    }
    g_autofree char *failures = describe_failures(run);
    if (failures) {
        add_warning(e, "%s.", failures);
    }
    if (is_cut_short(run)) {
        add_warning(e, "%s was cut short at %zu of %.0f points.", name, run->count,
                    context_number(run, "points"));
    }
    size_t i;
    json_t *warning;
    json_array_foreach (json_object_get(run->context, "warnings"), i, warning) {
        bool shared = every_run_noted(e, warning);
        if (json_is_string(warning) && (!shared || machine == e->machines->pdata[0])) {
            add_warning(e, "%s noted: %s.", shared ? "Each run" : name, json_string_value(warning));
        }
    }
}

evidence estimate(const GPtrArray *machines, const need *n) {
    evidence e = evidence_start(new_candidates());
    e.machines = machines;
    list_common(&e, n);
    if (is_fleet(&e)) {
        weigh_machines(&e, n);
    }
    const GArray *shown = e.on_machine->pdata[e.slowest];
    g_array_append_vals(e.timed, shown->data, shown->len);
    for (guint m = 0; m < machines->len; m++) {
        for (guint row = 0; row < shown->len; row++) {
            candidate_at(e.timed, row)->row = row;
            take_worst(candidate_at(e.timed, row), candidate_at(e.on_machine->pdata[m], row));
        }
        find_untimed_guests(&e, n, machines->pdata[m]);
        carry_warnings(&e, machines->pdata[m]);
    }
    for (bb_layout layout = 1; bb_layout_name(layout); layout++) {
        find_untimed(&e, n, layout);
    }
    const estimator *machine = machines->pdata[e.slowest];
    g_string_printf(e.source, "%s (%s, %s backend)", machine->label,
                    context_text(machine->run, "cpu"), machine->backend);
    return e;
}
