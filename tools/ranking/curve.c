#include "curve.h"

#include <math.h>
#include <string.h>

static double distance(const point *p, const point *wanted) {
    double total =
        fabs(p->hit_rate - wanted->hit_rate) + 8 * (has_string_keys(p) != has_string_keys(wanted));
    for (axis a = 0; a < AXIS_BACKEND; a++) {
        total += !(CURVE_AXES & VARY(a)) && a != AXIS_HIT_RATE && !same_on_axis(p, wanted, a);
    }
    return total;
}

static bool is_library_record(const record *r) {
    return find_layout(r->at.layout) && !strchr(r->at.subject, '@');
}

slice nearest_curves(const results *run, const point *workload) {
    const point *nearest = NULL;
    for (const record *r = run->records; r < run->records + run->count; r++) {
        const point *p = &r->at;
        if (is_library_record(r) && p->op == workload->op && p->access == workload->access &&
            p->threads == workload->threads &&
            (!nearest || distance(p, workload) < distance(nearest, workload))) {
            nearest = p;
        }
    }
    return nearest ? slice_like(run, nearest, CURVE_AXES, is_library_record) : (slice){0};
}

/* Prefers the nearer size, then the nearer k. */
static void keep_nearer(const record **kept, const record *r, const bb_plan *plan) {
    double gaps[2][2] = {{0}};
    for (size_t i = 0; *kept && i < 2; i++) {
        const point *p = i ? &(*kept)->at : &r->at;
        gaps[i][0] = fabs((double)p->size_bytes - (double)plan->size_bytes);
        gaps[i][1] = fabs(log((double)p->k / plan->k));
    }
    if (!*kept || gaps[0][0] < gaps[1][0] ||
        (gaps[0][0] == gaps[1][0] && gaps[0][1] < gaps[1][1])) {
        *kept = r;
    }
}

static double blend(double low, double high, double share) {
    return low * pow(high / low, share);
}

interval speed_on_curve(slice curves, const bb_plan *plan) {
    const record *below = NULL, *above = NULL;
    for (size_t i = 0; i < curves.count; i++) {
        const record *r = curves.records[i];
        if (strcmp(r->at.layout, bb_layout_name(plan->layout)) == 0) {
            keep_nearer(r->at.size_bytes <= plan->size_bytes ? &below : &above, r, plan);
        }
    }
    if (!below && !above) {
        return (interval){NAN, NAN, NAN};
    }
    double share = below && above
                       ? log((double)plan->size_bytes / (double)below->at.size_bytes) /
                             log((double)above->at.size_bytes / (double)below->at.size_bytes)
                       : 0;
    interval a = (below ? below : above)->ns_per_key, b = (above ? above : below)->ns_per_key;
    double threads = (double)curves.records[0]->at.threads;
    return (interval){threads * blend(a.value, b.value, share),
                      threads * blend(a.low, b.low, share), threads * blend(a.high, b.high, share)};
}

void time_from_curves(slice curves, candidates *list) {
    size_t kept = 0;
    for (size_t i = 0; i < list->count; i++) {
        list->items[i].probe_ns = speed_on_curve(curves, &list->items[i].plan);
        if (!isnan(list->items[i].probe_ns.value)) {
            list->items[kept++] = list->items[i];
        }
    }
    list->count = kept;
}
