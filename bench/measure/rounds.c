#include "rounds.h"
#include "base/random.h"
#include "control.h"
#include "estimate.h"
#include "group.h"

#include <math.h>
#include <string.h>

enum { MOST_ROUNDS = 35 };

/* A point is unstable when it is scattered, or when this share of its samples was flawed. */
#define MOST_FLAWED_SHARE (1.0 / 3)

/* Of the time of the rounds, and of that allowed for further ones, for samples taken again. */
constexpr double RETAKE_SHARE = 0.5;

/* The samples of one point, or of the control. */
typedef struct {
    sample samples[MAX_SAMPLES];
    size_t count;
    uint64_t spoiled; /* slices of samples that were replaced */
} series;

typedef struct {
    const session *session;
    workload *workloads;
    record *records;
    size_t count;   /* of points; the control comes after them */
    series *series; /* count + 1 */
    bool *going_on; /* count + 1 */
    control control;
    cpu_losses losses_before;
    double started, retake_seconds;
} timetable;

static bool take_sample(timetable *t, size_t i, sample *taken) {
    if (i == t->count) {
        *taken = time_control(&t->control);
        return true;
    }
    return run_workload(&t->workloads[i], t->records[i].iterations, taken);
}

/* Finds how long an iteration takes, which sets the length of a slice and of a sample. */
static bool calibrate(timetable *t, size_t i) {
    sample trial;
    if (i == t->count) {
        return take_sample(t, i, &trial);
    }
    const effort *e = &t->session->effort;
    workload *w = &t->workloads[i];
    w->iteration_seconds = rough_iteration_seconds(t->session, w->at);
    if (!run_workload(w, 1, &trial)) {
        return false;
    }
    uint64_t longer = (uint64_t)(e->min_seconds / 4 / w->iteration_seconds);
    if (!e->iterations && longer > 1 && !run_workload(w, longer, &trial)) {
        return false;
    }
    t->records[i].iterations =
        e->iterations ? e->iterations
                      : larger(1, (uint64_t)round(e->min_seconds / w->iteration_seconds));
    return true;
}

static bool add_sample(timetable *t, size_t i) {
    series *s = &t->series[i];
    return take_sample(t, i, &s->samples[s->count++]);
}

/* Disturbances come in bursts, so a sample that had too few clean slices gets another chance after
 * each round, the latest first. */
static bool retake_flawed(timetable *t, size_t rounds) {
    for (size_t round = rounds; round-- > 0;) {
        for (size_t i = 0; i <= t->count && t->retake_seconds > 0; i++) {
            sample *old = &t->series[i].samples[round], again;
            if (round >= t->series[i].count || old->flaw == UNDISTURBED) {
                continue;
            }
            double start = now_seconds();
            if (!take_sample(t, i, &again)) {
                return false;
            }
            t->retake_seconds -= now_seconds() - start;
            const sample *dropped = again.flaw < old->flaw ? old : &again;
            t->series[i].spoiled += dropped->kept + dropped->spoiled;
            *old = again.flaw < old->flaw ? again : *old;
        }
    }
    return true;
}

static const char *name_disturbance(const timetable *t, disturbance kind) {
    if (kind == CORE_SHARED) {
        return "the core's other hardware thread was busy";
    }
    if (kind == CPU_WITHHELD) {
        return "the hypervisor or interrupts took the CPU";
    }
    return read_cpu_losses("").throttled_periods > t->losses_before.throttled_periods
               ? "the cgroup's CPU quota ran out"
               : "other processes took the CPU";
}

/* Why clean samples still differ. */
static const char *explain_scatter(const timetable *t, size_t i) {
    double stolen = read_cpu_losses("").stolen_seconds - t->losses_before.stolen_seconds;
    if (stolen > 0.05 * (now_seconds() - t->started) + 0.02) {
        return name_disturbance(t, CPU_WITHHELD);
    }
    if (t->workloads[i].unpinned) {
        return "threads were not pinned";
    }
    if (scales_frequency(t->session)) {
        return "the CPU governor varies the clock";
    }
    return t->session->facts.virtualised ||
                   t->records[i].at.size_bytes > t->session->cpus.cache_bytes[1]
               ? "other work shares this machine's caches and memory"
               : "repetitions are short; raise --min-time";
}

static const char *find_doubt(const timetable *t, size_t i) {
    const series *s = &t->series[i];
    size_t flawed[DISTURBANCES] = {0};
    disturbance commonest = CORE_SHARED;
    for (size_t round = 0; round < s->count; round++) {
        disturbance flaw = s->samples[round].flaw;
        flawed[flaw]++;
        commonest = flaw != UNDISTURBED && flawed[flaw] > flawed[commonest] ? flaw : commonest;
    }
    if ((double)(s->count - flawed[UNDISTURBED]) > MOST_FLAWED_SHARE * (double)s->count) {
        return name_disturbance(t, commonest);
    }
    return is_scattered(t->records[i].ns_per_key) ? explain_scatter(t, i) : "";
}

static void summarise(const timetable *t, size_t i) {
    const series *s = &t->series[i];
    record *r = &t->records[i];
    double control_ns[MAX_SAMPLES];
    r->repetitions = s->count;
    r->slices = 0;
    r->retaken = s->spoiled;
    for (size_t round = 0; round < s->count; round++) {
        r->samples[round] = s->samples[round].ns_per_key;
        r->slices += s->samples[round].kept;
        r->retaken += s->samples[round].spoiled;
        control_ns[round] =
            t->going_on[t->count] ? t->series[t->count].samples[round].ns_per_key : NAN;
    }
    r->ns_per_key = median_interval(r->samples, s->count);
    r->mkeys_per_s = 1e3 / r->ns_per_key.value;
    r->control_ns = median_interval(control_ns, s->count);
}

bool is_undecided(interval ratio) {
    return !ratio_separates(ratio) && ratio.high - ratio.low > TIE_MARGIN * ratio.value;
}

/* Whether more rounds would help the point, or its standing against the fastest of its contest. */
static bool is_open(const record *records, size_t count, size_t i) {
    const record *r = &records[i], *fastest = r;
    for (const record *other = records; other < records + count; other++) {
        if (same_contest(&other->at, &r->at) && other->at.kind != KIND_BOUND &&
            other->ns_per_key.value < fastest->ns_per_key.value) {
            fastest = other;
        }
    }
    size_t rounds = smaller(r->repetitions, fastest->repetitions);
    return is_scattered(r->ns_per_key) ||
           is_undecided(paired_ratio(r->samples, fastest->samples, rounds));
}

void keep_open_contests(void *, const record *records, size_t count, bool *going_on) {
    g_autofree bool *open = g_new0(bool, count); /* at each contest's first point */
    for (size_t i = 0; i < count; i++) {
        open[first_alike(records, i, same_contest)] |= going_on[i] && is_open(records, count, i);
    }
    for (size_t i = 0; i < count; i++) {
        going_on[i] = open[first_alike(records, i, same_contest)];
    }
}

/* Each round has its own order, so that no point always follows the same other. */
static size_t *shuffled_turns(size_t turns, size_t round) {
    size_t *order = g_new0(size_t, turns);
    for (size_t i = 1; i < turns; i++) {
        size_t place = scale_to(scramble(i, round), i + 1);
        order[i] = order[place];
        order[place] = i;
    }
    return order;
}

/* Round 0 calibrates. */
static bool run_round(timetable *t, size_t round, progress_sink progress, double filled) {
    size_t turns = t->count + 1;
    g_autofree size_t *order = shuffled_turns(turns, round);
    double steps = (double)((1 + t->session->effort.repetitions) * turns), start = now_seconds();
    for (size_t step = round * turns; step < (round + 1) * turns; step++) {
        if (progress.report) {
            progress.report(progress.context,
                            fmin(1, filled + (1 - filled) * (double)step / steps));
        }
        size_t i = order[step % turns];
        if (t->going_on[i] && !(round ? add_sample(t, i) : calibrate(t, i))) {
            return false;
        }
    }
    t->retake_seconds += round ? RETAKE_SHARE * (now_seconds() - start) : 0;
    return retake_flawed(t, round);
}

static bool run_rounds(timetable *t, referee judge, progress_sink progress) {
    const effort *e = &t->session->effort;
    group_cost cost = estimate_group(t->session, t->records, t->count);
    double seconds_left = e->extra_seconds;
    t->retake_seconds = RETAKE_SHARE * e->extra_seconds;
    for (size_t round = 0;; round++) {
        double start = now_seconds();
        if (!run_round(t, round, progress, cost.fill_seconds / cost.seconds)) {
            return false;
        }
        if (round < e->repetitions) {
            continue;
        }
        for (size_t i = 0; i < t->count; i++) {
            summarise(t, i);
        }
        seconds_left -= now_seconds() - start;
        if (seconds_left <= 0 || round >= MOST_ROUNDS) {
            return true;
        }
        judge.choose(judge.context, t->records, t->count, t->going_on);
        if (!memchr(t->going_on, true, t->count)) {
            return true;
        }
    }
}

bool time_rounds(workload *workloads, record *records, size_t count, referee judge,
                 progress_sink progress) {
    g_autofree series *all = g_new0(series, count + 1);
    g_autofree bool *going_on = memset(g_new(bool, count + 1), true, count + 1);
    const session *s = workloads->session;
    timetable t = {s,
                   workloads,
                   records,
                   count,
                   all,
                   going_on,
                   .losses_before = read_cpu_losses(""),
                   .started = now_seconds()};
    going_on[count] = !s->without_control;
    bool ok = (s->without_control || control_open(&t.control, s, &records->at)) &&
              run_rounds(&t, judge, progress);
    control_close(&t.control);
    for (size_t i = 0; ok && i < count; i++) {
        const point *p = &records[i].at;
        records[i].unstable = find_doubt(&t, i);
        records[i].cpus = workloads[i].unpinned
                              ? ""
                              : topology_cpu_list(&s->cpus, p->placement, (unsigned)p->threads);
    }
    return ok;
}
