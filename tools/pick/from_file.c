#include "evidence.h"
#include "ranking/curve.h"

#include <math.h>

static const char *describe_source(const results *run, slice curves, const candidates *list) {
    slice sizes = distinct(curves, AXIS_SIZE);
    uint64_t lowest = sizes.records[0]->at.size_bytes,
             highest = sizes.records[sizes.count - 1]->at.size_bytes;
    uint64_t winner = list->items[0].plan.size_bytes;
    const char *how = winner < lowest || winner > highest
                          ? text("Extrapolated from %s, the nearest size",
                                 format_bytes((double)clamp(winner, lowest, highest)))
                          : text("Interpolated between the %zu sizes", sizes.count);
    slice_free(&sizes);
    g_autofree char *settings = describe_settings(&curves.records[0]->at, CURVE_AXES);
    return text("%s in %s (%s, %s backend; %s).", how, base_name(run->path),
                context_text(run, "cpu"), context_text(run, "backend"), settings);
}

static const char *read_times(const results *run, const need *n, slice probes, candidates *list) {
    time_from_curves(probes, list);
    if (list->count == 0) {
        complain("%s has no layout that meets the request, measured with --ops %s --access %s "
                 "--threads %s",
                 run->path, axis_label(AXIS_OP, &n->workload),
                 axis_label(AXIS_ACCESS, &n->workload), axis_label(AXIS_THREADS, &n->workload));
        return NULL;
    }
    const point *found = &probes.records[0]->at;
    if (has_string_keys(found) != has_string_keys(&n->workload) ||
        found->hit_rate != n->workload.hit_rate) {
        note("%s has no points for this workload; using those with %s keys and %s hits", run->path,
             axis_label(AXIS_KEYS, found), axis_label(AXIS_HIT_RATE, found));
    }
    point build = build_workload(n);
    slice inserts = nearest_curves(run, &build);
    bool complete = true;
    for (size_t i = 0; n->probes > 0 && i < list->count; i++) {
        list->items[i].insert_ns = speed_on_curve(inserts, &list->items[i].plan).value;
        complete = complete && !isnan(list->items[i].insert_ns);
    }
    slice_free(&inserts);
    if (!complete) {
        complain("%s lacks the batch inserts that the build's cost needs; --probes 0 leaves it out",
                 run->path);
        return NULL;
    }
    rank_candidates(n, *list);
    return describe_source(run, probes, list);
}

const char *look_up_candidates(const char *path, const need *n, candidates *list) {
    results run;
    if (!results_read_measured(path, &run)) {
        return NULL;
    }
    slice probes = nearest_curves(&run, &n->workload);
    const char *source = read_times(&run, n, probes, list);
    slice_free(&probes);
    results_free(&run);
    return source;
}
