#include "measure.h"
#include "accuracy.h"
#include "workload.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { MEMBERS_SAMPLED = 4096, MOST_ROUNDS_WHEN_UNSTABLE = 35 };

/* A point is unstable when its interval is wider than this share of its median. */
#define STABLE_WIDTH 0.2

typedef struct {
    const session *session;
    record *records;
    size_t count;
    key_source source;
    workload *workloads;
    instance *instances;
    size_t instance_count;
    stream *probes; /* at the position of the first point that needs each */
    stream members, fresh;
    long *preempted;
} group;

static bool same_filters(const point *a, const point *b) {
    return strcmp(a->layout, b->layout) == 0 && strcmp(a->backend, b->backend) == 0 &&
           a->k == b->k && a->size_bytes == b->size_bytes;
}

static bool same_probes(const point *a, const point *b) {
    return looks_up(a) && looks_up(b) && a->hit_rate == b->hit_rate && a->probes == b->probes;
}

/* The first record that matches record i, which may be i itself. */
static size_t first_alike(const record *records, size_t i,
                          bool (*alike)(const point *, const point *)) {
    size_t first = 0;
    while (first < i && !alike(&records[first].at, &records[i].at)) {
        first++;
    }
    return first;
}

typedef struct {
    uint64_t probes, fresh;
} stream_lengths;

static stream_lengths lengths_for(const session *s, const record *records, size_t count) {
    stream_lengths lengths = {0, 0};
    for (size_t i = 0; i < count; i++) {
        const point *p = &records[i].at;
        lengths.probes = larger(lengths.probes, stream_length(s, p));
        if (p->op != OP_LOOKUP) {
            lengths.fresh = larger(lengths.fresh, larger(keys_written(s, p), stream_length(s, p)));
        }
    }
    lengths.fresh = s->file ? smaller(lengths.fresh, s->file->count) : lengths.fresh;
    return lengths;
}

static bool prepare_filters(group *g) {
    for (size_t i = 0; i < g->count; i++) {
        size_t first = first_alike(g->records, i, same_filters);
        g->workloads[i] = (workload){.session = g->session,
                                     .at = &g->records[i].at,
                                     .loaded = g->workloads[first].loaded,
                                     .members = &g->members,
                                     .fresh = &g->fresh};
        if (first == i) {
            instance *in = &g->instances[g->instance_count++];
            g->workloads[i].loaded = in;
            if (!instance_open(in, &g->records[i].at, g->session->seed, false)) {
                return false;
            }
        }
    }
    fill_instances(g->instances, g->instance_count, &g->source);
    return true;
}

static bool measure_accuracy(const group *g) {
    for (size_t i = 0; i < g->count; i++) {
        record *r = &g->records[i];
        const instance *in = g->workloads[i].loaded;
        size_t first = first_alike(g->records, i, same_filters);
        if (first < i) {
            point own = r->at;
            *r = g->records[first];
            r->at = own;
            continue;
        }
        if (!check_members(in, &r->at, &g->source) ||
            !measure_rate(in, &g->source, g->session->effort.probe_budget, r)) {
            return false;
        }
        r->huge_page_share = huge_page_share(bb_data(in->storage[0]));
        if (r->at.pages == PAGES_HUGE && r->at.size_bytes / r->at.filters >= 8 * MIB &&
            r->huge_page_share < 0.5) {
            note("the system gave small pages where huge ones were asked for; see huge_page_share");
        }
    }
    return true;
}

static void prepare_streams(group *g) {
    stream_lengths lengths = lengths_for(g->session, g->records, g->count);
    for (size_t i = 0; i < g->count; i++) {
        const point *p = &g->records[i].at;
        if (looks_up(p)) {
            size_t first = first_alike(g->records, i, same_probes);
            if (first == i) {
                stream_probes(&g->probes[i], &g->source, p->hit_rate, p->probes, lengths.probes);
            }
            g->workloads[i].probes = &g->probes[first];
        }
    }
    stream_probes(&g->members, &g->source, 1, PROBES_UNIFORM, MEMBERS_SAMPLED);
    /* A file's keys are taken from its end, where those that the filters lack are. */
    const key_file *file = g->source.file;
    stream_range(&g->fresh, &g->source, file ? file->count - lengths.fresh : g->source.members,
                 lengths.fresh);
}

static bool calibrate(const group *g, size_t i) {
    const effort *e = &g->session->effort;
    record *r = &g->records[i];
    r->iterations = e->iterations;
    timing trial;
    if (!r->iterations) {
        if (!run_workload(&g->workloads[i], 0, e->min_seconds / 4, &trial)) {
            return false;
        }
        r->iterations =
            larger(1, (uint64_t)round(e->min_seconds / trial.seconds * (double)trial.iterations));
    }
    return true;
}

static bool repeat(const group *g, size_t i) {
    record *r = &g->records[i];
    long before = preemptions();
    timing span;
    if (!run_workload(&g->workloads[i], r->iterations, 0, &span)) {
        return false;
    }
    g->preempted[i] += preemptions() - before;
    r->samples[r->repetitions++] = 1e9 * span.seconds / span.keys;
    return true;
}

static const char *likely_disturbance(const group *g, size_t i) {
    const record *r = &g->records[i];
    if (g->preempted[i] > (long)(2 * r->repetitions * r->at.threads)) {
        return "other processes took the CPU";
    }
    if (g->workloads[i].unpinned) {
        return "threads were not pinned";
    }
    if (scales_frequency(g->session)) {
        return "the CPU governor varies the clock";
    }
    return g->session->facts.virtualised ? "other guests share this machine's cores and caches"
                                         : "repetitions are short; raise --min-time";
}

static void summarise(const group *g, size_t i) {
    record *r = &g->records[i];
    interval ns = median_interval(r->samples, r->repetitions);
    r->ns_per_key = ns;
    r->mkeys_per_s = 1e3 / ns.value;
    r->unstable = ns.high - ns.low > STABLE_WIDTH * ns.value ? likely_disturbance(g, i) : "";
    r->cpus = g->workloads[i].unpinned
                  ? ""
                  : topology_cpu_list(&g->session->cpus, r->at.placement, (unsigned)r->at.threads);
}

/* Round 0 calibrates. Each starts one point later, so that none always follows the same other. */
static bool run_round(const group *g, size_t round, progress_sink progress, double filled) {
    double steps = (double)((1 + g->session->effort.repetitions) * g->count);
    for (size_t step = round * g->count; step < (round + 1) * g->count; step++) {
        if (progress.report) {
            progress.report(progress.context,
                            fmin(1, filled + (1 - filled) * (double)step / steps));
        }
        size_t i = (step + round) % g->count;
        if (!(round ? repeat(g, i) : calibrate(g, i))) {
            return false;
        }
    }
    return true;
}

/* Disturbances come in bursts, which more rounds outlast. No repetition is ever dropped. */
static bool time_points(const group *g, progress_sink progress) {
    const effort *e = &g->session->effort;
    group_cost cost = estimate_group(g->session, g->records, g->count);
    double seconds_left = e->extra_seconds;
    bool unstable = false;
    for (size_t round = 0; round <= e->repetitions ||
                           (unstable && seconds_left > 0 && round <= MOST_ROUNDS_WHEN_UNSTABLE);
         round++) {
        double start = now_seconds();
        if (!run_round(g, round, progress, cost.fill_seconds / cost.seconds)) {
            return false;
        }
        seconds_left -= round >= e->repetitions ? now_seconds() - start : 0;
        unstable = false;
        for (size_t i = 0; round > 0 && i < g->count; i++) {
            summarise(g, i);
            unstable |= *g->records[i].unstable != '\0';
        }
    }
    return true;
}

bool measure_group(const session *s, record *records, size_t count, progress_sink progress) {
    const point *first = &records[0].at;
    group g = {.session = s,
               .records = records,
               .count = count,
               .source = {first, s->file, s->seed, point_members(first)},
               .workloads = allocate(count, sizeof(workload)),
               .instances = allocate(count, sizeof(instance)),
               .probes = allocate(count, sizeof(stream)),
               .preempted = allocate(count, sizeof(long))};
    topology_pin(&s->cpus, PLACEMENT_COMPACT, 0);
    bool ok =
        topology_place_memory(&s->cpus, first->numa) && prepare_filters(&g) && measure_accuracy(&g);
    if (ok) {
        prepare_streams(&g);
        ok = time_points(&g, progress);
    }
    topology_unpin(&s->cpus);
    for (size_t i = 0; i < count; i++) {
        instance_close(&g.instances[i]);
        stream_free(&g.probes[i]);
    }
    stream_free(&g.members);
    stream_free(&g.fresh);
    free(g.workloads);
    free(g.instances);
    free(g.probes);
    free(g.preempted);
    return ok;
}

/* ---- Estimates ---- */

static double rough_seconds_a_key(const session *s, const point *p) {
    double ns = subject_of(p)->rough_ns * (strcmp(p->layout, "classic") == 0 ? 4 : 1);
    ns *= p->size_bytes > last_cache_bytes(&s->cpus) ? 4 : 1;
    ns += has_string_keys(p) ? 4 : 0;
    return 1e-9 * ns;
}

group_cost estimate_group(const session *s, const record *records, size_t count) {
    const double seconds_a_byte = 2e-10, probes_a_rate = fmin(5e6, (double)s->effort.probe_budget);
    stream_lengths lengths = lengths_for(s, records, count);
    uint64_t key_bytes = stream_bytes_per_key(&records[0].at, s->file), scratch = 0;
    group_cost cost = {.bytes = 16 * MIB + lengths.fresh * key_bytes};
    for (size_t i = 0; i < count; i++) {
        const point *p = &records[i].at;
        double per_key = rough_seconds_a_key(s, p), each = 1.2 * s->effort.min_seconds;
        if (first_alike(records, i, same_filters) == i) {
            cost.bytes += p->size_bytes + 512 * p->filters;
            cost.fill_seconds += per_key * ((double)point_members(p) + probes_a_rate);
        }
        if (looks_up(p) && first_alike(records, i, same_probes) == i) {
            cost.bytes += lengths.probes * key_bytes;
        }
        if (p->op != OP_LOOKUP) {
            double slowdown = p->strategy == STRATEGY_SHARED || p->access != ACCESS_BATCH ? 5 : 1;
            each = fmax(each, slowdown * per_key * (double)keys_written(s, p) / (double)p->threads);
        }
        each += 3e-9 * (double)warm_up_reads(s, p);
        uint64_t own_scratch = scratch_filters(p) * p->size_bytes;
        scratch = larger(scratch, own_scratch);
        cost.seconds += (each + seconds_a_byte * (double)own_scratch) * (s->effort.repetitions + 1);
    }
    cost.bytes += scratch;
    cost.seconds += cost.fill_seconds;
    return cost;
}
