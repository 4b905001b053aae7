/* Reads candidates' times off a results file. Only the size is ever interpolated: a record of
 * another workload, backend or k never stands in. */
#include "cost.h"
#include "curve.h"
#include "evidence.h"
#include "ranking/study.h"

#include <math.h>
#include <string.h>

/* A size this near to a measured one is taken as that size. */
#define SAME_SIZE 1.1

typedef struct {
    const results *run;
    const need *need;
    const char *backend;
    bool backend_asked;
    uint64_t caches[CURVE_CACHES];
} source;

static bool differs_on(axis a, const point *p, const point *wanted) {
    if (a == AXIS_HIT_RATE) { /* files keep six digits */
        return fabs(p->hit_rate - wanted->hit_rate) > 1e-6;
    }
    return a != AXIS_SIZE && a != AXIS_BITS && !same_on_axis(p, wanted, a);
}

static size_t differences(const point *p, const point *wanted) {
    size_t count = 0;
    for (axis a = 0; a < AXIS_BACKEND; a++) {
        count += differs_on(a, p, wanted);
    }
    return count;
}

static bool has_backend(const source *from, const record *r) {
    const char *set = instruction_set(from->run, r);
    /* Inlined code may have been built for narrower vectors than the run's backend. */
    return !set || strcmp(set, from->backend) == 0 ||
           (!from->backend_asked && !r->at.backend_asked);
}

static bool measures(const source *from, const record *r, const point *wanted) {
    return r->at.k == wanted->k && strcmp(r->at.layout, wanted->layout) == 0 &&
           (is_shipped(wanted) ? has_backend(from, r) : same_kernel(&r->at, wanted)) &&
           differences(&r->at, wanted) == 0;
}

/* Prefers the nearer size, then the nearer density. */
static void keep_nearer(const record **kept, const record *r, const point *wanted) {
    double gaps[2][2] = {{0}};
    for (size_t i = 0; *kept && i < 2; i++) {
        const record *one = i ? *kept : r;
        gaps[i][0] = fabs((double)one->real_bytes - (double)wanted->size_bytes);
        gaps[i][1] = fabs(one->real_bits_per_key - wanted->bits_per_key);
    }
    if (!*kept || gaps[0][0] < gaps[1][0] ||
        (gaps[0][0] == gaps[1][0] && gaps[0][1] < gaps[1][1])) {
        *kept = r;
    }
}

/* The records on either side of a size; the same one twice where it stands alone. */
typedef struct {
    const record *below, *above;
} bracket;

/* Beyond the measured sizes a time holds only where size has ceased to matter. */
static bool holds_at(const source *from, const record *r, double bytes) {
    double measured = (double)r->real_bytes, last_cache = (double)from->caches[CURVE_CACHES - 1];
    return fmax(bytes / measured, measured / bytes) <= SAME_SIZE ||
           fmax(bytes, measured) <= (double)from->caches[0] ||
           (last_cache > 0 && fmin(bytes, measured) >= (double)BEYOND_CACHES * last_cache);
}

static bracket find_bracket(const source *from, const point *wanted) {
    bracket b = {NULL, NULL};
    for (size_t i = 0; i < from->run->count; i++) {
        const record *r = &from->run->records[i];
        if (measures(from, r, wanted)) {
            keep_nearer(r->real_bytes <= wanted->size_bytes ? &b.below : &b.above, r, wanted);
        }
    }
    const record *only = b.below ? b.below : b.above;
    if (!b.below || !b.above || b.below->real_bytes == wanted->size_bytes) {
        b.below = b.above = only && holds_at(from, only, (double)wanted->size_bytes) ? only : NULL;
    }
    return b;
}

static double mix(double low, double high, double share) {
    return low + share * (high - low);
}

/* The record that a run at the size in between would have given. */
static record interpolate(const source *from, bracket b, double bytes) {
    double share = share_of_rise(from->caches, (double)b.below->real_bytes, bytes,
                                 (double)b.above->real_bytes);
    const record *low = b.below, *high = share > 0 ? b.above : b.below;
    record r = *low;
    r.ns_per_key = (interval){mix(low->ns_per_key.value, high->ns_per_key.value, share),
                              mix(low->ns_per_key.low, high->ns_per_key.low, share),
                              mix(low->ns_per_key.high, high->ns_per_key.high, share)};
    r.build_ns_per_key = mix(low->build_ns_per_key, high->build_ns_per_key, share);
    r.repetitions = smaller(low->repetitions, high->repetitions);
    for (size_t i = 0; i < r.repetitions; i++) {
        r.samples[i] = mix(low->samples[i], high->samples[i], share);
    }
    r.unstable = *low->unstable ? low->unstable : high->unstable;
    return r;
}

static bool read_times(const source *from, candidate *c) {
    const need *n = from->need;
    bracket probes = find_bracket(from, &c->at);
    if (!probes.below) {
        return false;
    }
    point inserting = build_workload(&c->at);
    bracket builds = n->probes > 0 ? find_bracket(from, &inserting) : (bracket){NULL, NULL};
    record probe = interpolate(from, probes, c->bytes);
    record build = builds.below ? interpolate(from, builds, c->bytes) : probe;
    take_times(n, &probe, builds.below ? &build : NULL, c);
    c->at.backend = is_shipped(&c->at) ? probe.at.backend : c->at.backend;
    /* Rounds pair up only between candidates that were read off the same groups. */
    const unsigned group_axes = VARY(AXIS_OP) - 1;
    c->group =
        3 * axes_key(&probes.below->at, group_axes) + axes_key(&probes.above->at, group_axes);
    return !isnan(build_ns(n, c->insert_ns));
}

/* The file's other subjects have no model here, so each competes at the densities that it had. */
static void add_others(const source *from, GArray *list) {
    const need *n = from->need;
    for (size_t i = 0; i < from->run->count; i++) {
        const record *r = &from->run->records[i];
        bool other =
            r->at.kind == KIND_PEER || r->at.kind == KIND_RIVAL || r->at.kind == KIND_PLUGIN;
        if (!other || !has_backend(from, r) || differences(&r->at, &n->workload) > 0) {
            continue;
        }
        candidate c = candidate_of(r);
        take_rate(r, &c);
        c.bytes = ceil(r->real_bits_per_key * (double)n->count / 8);
        c.at.size_bytes = (uint64_t)c.bytes;
        /* A density may vary with the number of keys, so the nearest number speaks for it. */
        double gap = fabs(log((double)r->at.capacity / (double)n->count));
        candidate *known = NULL;
        EACH_CANDIDATE(old, list) {
            bool same_density = c.at.sizes_itself || old->at.bits_per_key == c.at.bits_per_key;
            known = same_kernel(&old->at, &c.at) && same_density ? old : known;
        }
        if (!known) {
            g_array_append_val(list, c);
        } else if (gap < fabs(log((double)known->at.capacity / (double)n->count))) {
            *known = c;
        }
    }
}

static void append_axes(GString *words, const point *wanted, const point *unlike) {
    const point usual = usual_point();
    for (axis a = 0; a < AXIS_BACKEND; a++) {
        if ((differs_on(a, unlike, wanted) || differs_on(a, &usual, wanted)) &&
            a != AXIS_STRATEGY && !(a == AXIS_KEYS && has_file_keys(wanted))) {
            g_string_append_printf(words, " --%s %s", fields[a].option,
                                   field_text(&fields[a], wanted));
        }
    }
}

static bool explain_gap(const source *from, const candidate *sought) {
    const need *n = from->need;
    const point *nearest = NULL;
    for (size_t i = 0; i < from->run->count; i++) {
        const point *p = &from->run->records[i].at;
        if (is_shipped(p) && has_backend(from, &from->run->records[i]) &&
            (!nearest || differences(p, &n->workload) < differences(nearest, &n->workload))) {
            nearest = p;
        }
    }
    g_autoptr(GString) lack = g_string_new("");
    if (!nearest) {
        g_string_printf(lack, "no layout measured with --backends %s", from->backend);
    } else if (differences(nearest, &n->workload) > 0) {
        g_string_assign(lack, "no point with");
        append_axes(lack, &n->workload, nearest);
    } else {
        g_autofree char *example = describe_candidate(sought);
        g_string_printf(
            lack,
            "no %s for a filter that meets the request, such as %s, at its k and around its size",
            n->probes > 0 ? "probes and batch inserts" : "times", example);
    }
    return fail(
        "%s cannot answer: it has %s; measure that with bench --sizes ladder, or leave out --from",
        from->run->path, lack->str);
}

static void describe_source(const source *from, size_t listed, evidence *e) {
    rank_candidates(from->need, e->timed);
    const candidate *best = candidate_at(e->timed, 0);
    bracket b = find_bracket(from, &best->at);
    g_assert(b.below && b.above); /* it was timed from them */
    phrase below = as_bytes((double)b.below->real_bytes),
           above = as_bytes((double)b.above->real_bytes);
    if (b.below == b.above) {
        g_string_printf(e->source, "%s from %s, the nearest size",
                        best->bytes > SAME_SIZE * (double)b.below->real_bytes ? "Extrapolated"
                                                                              : "Taken",
                        below.text);
    } else {
        g_string_printf(e->source, "Interpolated between %s and %s", below.text, above.text);
    }
    g_string_append_printf(e->source,
                           " in %s (%s, %s backend), which has times for %u of %zu candidates.",
                           base_name(from->run->path), context_text(from->run, "cpu"),
                           from->backend, e->timed->len, listed);
    double rise = b.above->ns_per_key.value / b.below->ns_per_key.value;
    if (rise > 1.3 && b.above->real_bytes > 2 * b.below->real_bytes) {
        add_doubt(e,
                  "The time grows %.1fx between those two sizes, so it is a rough one; bench "
                  "--sizes ladder measures those in between.",
                  rise);
    }
}

static void carry_doubts(const source *from, evidence *e) {
    const results *run = from->run;
    if (run->records[0].slices == 0) {
        add_doubt(e, "The file is from blockbloom 0.1, which timed older code and could not tell "
                     "when other work took the CPU.");
    }
    g_autofree char *failures = describe_failures(run);
    if (failures) {
        add_doubt(e, "%s.", failures);
    }
    if (is_cut_short(run)) {
        add_doubt(e, "The run was cut short at %zu of %.0f points.", run->count,
                  context_number(run, "points"));
    }
    size_t i;
    json_t *warning;
    json_array_foreach (json_object_get(run->context, "warnings"), i, warning) {
        if (json_is_string(warning)) {
            add_doubt(e, "The run noted: %s.", json_string_value(warning));
        }
    }
}

static void note_lost_plugins(const source *from, const GArray *timed) {
    for (size_t i = 0; i < from->run->count; i++) {
        note_if_left_out(from->need, &from->run->records[i].at, timed,
                         "the file has no times for it that meet the request");
    }
}

static bool read_candidates(const source *from, evidence *e) {
    add_others(from, e->timed);
    g_autoptr(GArray) listed = e->timed;
    e->timed = new_candidates();
    const candidate *smallest = NULL;
    EACH_CANDIDATE(c, listed) {
        if (within_ceilings(from->need, c) && read_times(from, c)) {
            g_array_append_vals(e->timed, c, 1);
        }
        smallest = is_shipped(&c->at) && (!smallest || c->bytes < smallest->bytes) ? c : smallest;
    }
    g_autoptr(GString) missing = g_string_new("");
    bool answered = false;
    for (bb_layout layout = 1; bb_layout_name(layout); layout++) {
        bool has_row[2] = {false, false};
        for (size_t timed = 0; timed < 2; timed++) {
            const GArray *list = timed ? e->timed : listed;
            EACH_CANDIDATE(c, list) {
                has_row[timed] |= is_shipped(&c->at) && find_layout(c->at.family) == layout;
            }
        }
        if (has_row[0] && !has_row[1]) {
            g_string_append_printf(missing, "%s%s", missing->len ? ", " : "",
                                   bb_layout_name(layout));
        }
        answered |= has_row[1];
    }
    if (from->need->updates == UPDATES_DELETES && !any_serves(from->need, e->timed)) {
        return fail("%s cannot answer: it has no times for a filter that deletes keys and meets "
                    "the request",
                    from->run->path);
    }
    if (!answered && smallest && from->need->updates != UPDATES_DELETES) {
        return explain_gap(from, smallest);
    }
    if (e->timed->len > 0) {
        describe_source(from, listed->len, e);
    }
    if (missing->len) {
        add_doubt(e, "The file has no times for %s at a k and size that meet the request.",
                  missing->str);
    }
    note_lost_plugins(from, e->timed);
    carry_doubts(from, e);
    return true;
}

bool look_up_candidates(const char *path, const need *n, const char *backend, const key_file *keys,
                        evidence *e) {
    results run;
    if (!results_read_measured(path, &run)) {
        return false;
    }
    source from = {
        &run, n, backend ? backend : context_text(&run, "backend"), backend != NULL, {0}};
    for (int level = 1; level <= CURVE_CACHES; level++) {
        from.caches[level - 1] = context_cache(&run, level);
    }
    uint64_t fingerprint = g_ascii_strtoull(context_text(&run, "keys_fingerprint"), NULL, 16);
    bool ok = !keys || keys->fingerprint == fingerprint ||
              fail("%s cannot answer: it was not measured on these keys; --keys and --key-bytes "
                   "describe generated ones",
                   path);
    ok = ok && read_candidates(&from, e);
    results_free(&run);
    return ok;
}
