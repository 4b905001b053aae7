#include "trial.h"
#include "cli/progress.h"
#include "measure/measure.h"
#include "ranking/ranking.h"
#include "records/results.h"
#include "subjects/subject.h"

enum { FEWEST_KEYS_SCALED = 4096 };
constexpr double SCALE_STEP = 0.8;

/* One group. Record i times the probes of candidate i, and the builds follow. */
typedef struct {
    const need *need;
    candidate *list;
    size_t count;
    results plan;
    size_t *build_of; /* each candidate's build among the records; 0 if it has none */
} heat;

/* Many filters become fewer before they become smaller. A ribbon is planned afresh for its rate,
 * since a small one needs more than its share of the memory. */
static point scaled(const need *n, const candidate *c, uint64_t keys) {
    point p = c->at;
    if (keys < n->count) {
        double share = (double)keys / (double)n->count;
        p.filters = clamp((uint64_t)((double)p.filters * share), p.fan_out, p.filters);
        p.capacity = larger(keys, p.filters);
        p.size_bytes = larger(8, (uint64_t)((double)p.size_bytes * share) / p.filters) * p.filters;
        bb_options fixed = {.capacity = p.capacity / p.filters,
                            .fpr = c->fpr,
                            .layout = find_layout(p.family),
                            .k = (unsigned)p.k};
        bb_plan plan;
        if (is_ours(&p) && p.updates == UPDATES_STATIC && bb_plan_filter(&fixed, &plan) == BB_OK) {
            p.size_bytes = plan.size_bytes * p.filters;
        }
    }
    return p;
}

static const char *add_record(heat *h, point p) {
    record r = usual_record();
    r.at = p;
    const char *obstacle = plan_point(subject_of(&p), &r);
    if (!obstacle) {
        results_add(&h->plan, &r);
    }
    return obstacle;
}

static bool plan_heat(heat *h, uint64_t keys) {
    h->plan.count = 0;
    for (size_t i = 0; i < h->count; i++) {
        const char *obstacle = add_record(h, scaled(h->need, &h->list[i], keys));
        if (obstacle) {
            return fail("%s cannot be measured with %s keys: %s", h->list[i].at.subject,
                        as_count((double)keys).text, obstacle);
        }
    }
    /* Where inserts cannot be timed in rounds, the one build that filled the filter stands. */
    for (size_t i = 0; i < h->count; i++) {
        bool timed = h->need->probes > 0 && h->list[i].at.filters == 1 &&
                     h->list[i].at.updates != UPDATES_STATIC &&
                     !add_record(h, build_workload(h->plan.records[i].at));
        h->build_of[i] = timed ? h->plan.count - 1 : 0;
    }
    return true;
}

static void collect_times(const heat *h, const record *records) {
    for (size_t i = 0; i < h->count; i++) {
        const record *probe = &records[i],
                     *build = h->build_of[i] ? &records[h->build_of[i]] : nullptr;
        candidate *c = &h->list[i];
        double threads = (double)probe->at.threads;
        interval ns = probe->ns_per_key;
        c->probe =
            measured_timing((interval){threads * ns.value, threads * ns.low, threads * ns.high},
                            *probe->unstable || !build ? probe->unstable : build->unstable);
        c->fill_ns = probe->build_ns_per_key;
        c->insert_ns = build ? build->ns_per_key.value : c->fill_ns;
        c->rounds = probe->repetitions;
        for (size_t round = 0; round < c->rounds; round++) {
            double insert_ns =
                build && round < build->repetitions ? build->samples[round] : c->insert_ns;
            c->round_ns[round] = threads * probe->samples[round] + build_ns(h->need, insert_ns);
        }
    }
}

/* Further rounds go to the best that could be recommended, to those too close to it, and to
 * those whose times are scattered. */
static void keep_close_calls(void *context, const record *records, size_t, bool *going_on) {
    const heat *h = context;
    collect_times(h, records);
    const candidate *leader = h->list;
    for (const candidate *c = h->list; c < h->list + h->count; c++) {
        int better_placed = competes(h->need, &c->at) - competes(h->need, &leader->at);
        if (better_placed > 0 ||
            (better_placed == 0 && score_of(h->need, c) < score_of(h->need, leader))) {
            leader = c;
        }
    }
    bool open = false;
    for (size_t i = 0; i < h->count; i++) {
        const candidate *c = &h->list[i];
        bool wanted = going_on[i] &&
                      (is_scattered(c->probe.ns) || is_undecided(score_ratio(h->need, c, leader)));
        going_on[i] &= wanted || c == leader;
        open |= wanted;
    }
    going_on[leader - h->list] &= open;
    for (size_t i = 0; i < h->count; i++) {
        going_on[h->build_of[i] ? h->build_of[i] : i] = going_on[i];
    }
}

/* The fewest keys at which every filter is still as far beyond the caches as it can be. */
static double keys_beyond_caches(const session *s, const need *n, const candidate *list,
                                 size_t count) {
    double least_bytes = INFINITY;
    for (size_t i = 0; i < count; i++) {
        least_bytes = fmin(least_bytes, list[i].bytes);
    }
    return (double)n->count *
           fmin(1, (double)BEYOND_CACHES * (double)last_cache_bytes(&s->cpus) / least_bytes);
}

/* Lowers the keys until the heat fits the memory, and if it can, the time. */
static bool fit_heat(const session *s, heat *h, double seconds, trial_scale *scale,
                     double *estimate) {
    memory_limit memory = available_memory("");
    double floor = keys_beyond_caches(s, h->need, h->list, h->count);
    for (;;) {
        if (!plan_heat(h, scale->keys)) {
            return false;
        }
        group_cost cost = estimate_group(s, h->plan.records, h->plan.count);
        double fewer = SCALE_STEP * (double)scale->keys;
        bool too_large = cost.bytes > memory.bytes / 4 * 3;
        *estimate = cost.seconds;
        if (!too_large && (cost.seconds <= seconds || fewer < floor)) {
            return true;
        }
        if (fewer < (double)FEWEST_KEYS_SCALED) {
            scale->into_cache = true;
            return h->count > 1 || cost.bytes <= memory.bytes ||
                   fail("measuring needs at least %s, and %s leaves %s; --from answers from a "
                        "results file",
                        as_bytes((double)cost.bytes).text, memory.name,
                        as_bytes((double)memory.bytes).text);
        }
        *scale = (trial_scale){(uint64_t)fewer, too_large ? memory.name : "the time allowed",
                               fewer < floor};
    }
}

static heat heat_start(const need *n, candidate *list, size_t count) {
    return (heat){n, list, count, .build_of = g_new0(size_t, count)};
}

static void heat_free(heat *h) {
    results_free(&h->plan);
    g_free(h->build_of);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(heat, heat_free)

static bool run_heat(const session *s, heat *h, uint64_t keys, progress *bar) {
    static uint64_t heats_run;
    heats_run++;
    for (size_t i = 0; i < h->count; i++) {
        h->list[i].group = heats_run;
    }
    if (!plan_heat(h, keys) ||
        !measure_refereed(s, h->plan.records, h->plan.count, (referee){keep_close_calls, h},
                          (progress_sink){bar ? progress_report : nullptr, bar})) {
        return false;
    }
    collect_times(h, h->plan.records);
    for (size_t i = 0; i < h->count; i++) {
        take_rate(&h->plan.records[i], &h->list[i]);
        if (!is_ours(&h->list[i].at) && keys == h->need->count) {
            h->list[i].bytes = (double)h->plan.records[i].real_bytes;
        }
    }
    return true;
}

/* Finds one scale for all, with `together` candidates in each heat. */
static bool fit_trial(const session *s, const need *n, trial t, candidate *list, size_t count,
                      size_t together, trial_scale *scale, double *seconds) {
    *scale = (trial_scale){t.most_keys ? smaller(t.most_keys, n->count) : n->count, nullptr, false};
    if (s->file && s->file->usable < scale->keys) {
        *scale =
            (trial_scale){s->file->usable, "what the key file holds beside its absent keys", false};
    }
    *seconds = 0;
    for (size_t first = 0; first < count; first += together) {
        g_auto(heat) h = heat_start(n, list + first, smaller(together, count - first));
        double estimate;
        if (!fit_heat(s, &h, t.most_seconds * (double)h.count / (double)count, scale, &estimate)) {
            return false;
        }
        *seconds += estimate;
    }
    return true;
}

bool run_trial(session *s, const need *n, trial t, candidate *list, size_t count,
               trial_scale *scale) {
    s->effort = t.effort;
    trial_scale fitted;
    double seconds;
    /* Short of memory, it is better to time fewer at once than filters that fit the caches. */
    size_t together = count;
    bool ok = fit_trial(s, n, t, list, count, together, &fitted, &seconds);
    while (ok && fitted.into_cache && together > 1) {
        together = (together + 1) / 2;
        ok = fit_trial(s, n, t, list, count, together, &fitted, &seconds);
    }
    progress bar = progress_start(seconds);
    for (size_t first = 0; ok && first < count; first += together) {
        g_auto(heat) h = heat_start(n, list + first, smaller(together, count - first));
        bool slow = seconds > 1;
        if (slow) {
            progress_step(&bar, seconds * (double)h.count / (double)count, t.label);
        }
        ok = run_heat(s, &h, fitted.keys, slow ? &bar : nullptr);
    }
    show_status("");
    *scale = fitted;
    return ok;
}
