/* Checks that results files can answer a request, and says what they lack if they cannot. */
#include "candidates.h"
#include "sources.h"

static size_t differences(const point *p, const point *wanted) {
    size_t count = 0;
    for (axis a = 0; a < AXES; a++) {
        count += workloads_differ_on(a, p, wanted);
    }
    return count;
}

/* Of the run's layouts, the point nearest to the workload; of two, the one with that backend. */
static const record *nearest_point(const estimator *e, const point *wanted) {
    const record *nearest = nullptr;
    size_t least = SIZE_MAX;
    for (const record *r = e->run->records; r < e->run->records + e->run->count; r++) {
        size_t off = 2 * differences(&r->at, wanted) +
                     (g_strcmp0(instruction_set(e->run, r), e->backend) != 0);
        if (is_ours(&r->at) && off < least) {
            nearest = r;
            least = off;
        }
    }
    return nearest;
}

/* Returns true if no file is to blame, since no layout could meet the request. */
static bool explain_gap(const estimator *e, const need *n) {
    const point *wanted = &n->workload, usual = usual_point();
    const record *nearest = nearest_point(e, wanted);
    double least = least_memory(n);
    g_autoptr(GString) lack = g_string_new("");
    if (!nearest) {
        g_string_assign(lack, "none of the library's layouts");
    } else if (differences(&nearest->at, wanted) > 0) {
        g_string_assign(lack, "no point with");
        for (axis a = 0; a < AXES; a++) {
            if ((workloads_differ_on(a, &nearest->at, wanted) ||
                 workloads_differ_on(a, &usual, wanted)) &&
                a != AXIS_STRATEGY && !(a == AXIS_KEYS && has_file_keys(wanted))) {
                g_string_append_printf(lack, " --%s %s", fields[a].option,
                                       field_text(&fields[a], wanted));
            }
        }
    } else if (g_strcmp0(instruction_set(e->run, nearest), e->backend) != 0) {
        return fail("%s cannot answer: it has no layout measured with --backends %s; it can answer "
                    "for --backend %s",
                    e->run->path, e->backend, instruction_set(e->run, nearest));
    } else {
        g_string_printf(
            lack,
            "no %s for a filter that meets the request, at its k and around its size of %s or more",
            n->probes > 0 ? "probes and batch inserts" : "times", as_bytes(least).text);
    }
    return isinf(least) ||
           fail("%s cannot answer: it has %s; measure that with bench, or leave out --from",
                e->run->path, lack->str);
}

static bool check_can_answer(const estimator *e, const need *n, const key_file *keys) {
    const results *run = e->run;
    if (keys &&
        keys->fingerprint != g_ascii_strtoull(context_text(run, "keys_fingerprint"), nullptr, 16)) {
        return fail("%s cannot answer: it was not measured on these keys; --keys and --key-bytes "
                    "describe generated ones",
                    run->path);
    }
    g_autoptr(GArray) timed = estimate_candidates(e, n);
    for (size_t i = 0; i < run->count; i++) {
        note_if_left_out(n, &run->records[i].at, timed,
                         "the file has no times for it that meet the request");
    }
    if (n->updates == UPDATES_DELETES) {
        return any_candidate(can_serve, n, timed) ||
               fail("%s cannot answer: it has no times for a filter that deletes keys and meets "
                    "the request",
                    run->path);
    }
    return any_candidate(competes, n, timed) || explain_gap(e, n);
}

GPtrArray *consult_runs(const results *runs, size_t count, const need *n, const char *backend,
                        const key_file *keys) {
    g_autoptr(GPtrArray) machines = g_ptr_array_new_with_free_func((GDestroyNotify)estimator_free);
    for (size_t i = 0; i < count; i++) {
        estimator *e = estimator_new(&runs[i], run_label(runs, count, i), &n->workload, backend);
        g_ptr_array_add(machines, e);
        if (!check_can_answer(e, n, keys)) {
            return nullptr;
        }
        if (!backend && !g_str_equal(e->backend, context_text(&runs[i], "backend"))) {
            note("%s has no times for %s, its CPU's best, so it answers as for --backend %s",
                 runs[i].path, context_text(&runs[i], "backend"), e->backend);
        }
    }
    return g_steal_pointer(&machines);
}
