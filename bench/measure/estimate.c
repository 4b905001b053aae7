#include "estimate.h"
#include "control.h"
#include "group.h"
#include "plan/sweep.h"
#include "workload.h"

#include <math.h>

/* Filling, and counting a rate, lay out this many keys at a time. */
enum { KEYS_A_CHUNK = 1 << 16 };

constexpr double NS_TO_HASH_A_BYTE = 0.045;
constexpr double NS_TO_LAY_OUT_A_BYTE = 0.25;
constexpr double NS_TO_TOUCH_A_BYTE = 0.2;

static double key_length(const session *s, const point *p) {
    return !has_string_keys(p) ? 0 : (double)(s->file ? s->file->mean_length : p->key_bytes);
}

static double rough_ns_a_key(const session *s, const point *p, int access) {
    bool cached = p->size_bytes <= last_cache_bytes(&s->cpus);
    double ns = subject_of(p)->is.rough_ns;
    ns *= cached ? 1 : 4;
    ns *= access == ACCESS_BATCH ? 1 : access == ACCESS_SINGLE ? 4 : 16;
    return ns + (has_string_keys(p) ? 4 + NS_TO_HASH_A_BYTE * key_length(s, p) : 0);
}

/* Filters that move keys about, or solve for them all, write far more slowly than they read. */
static double write_slowdown(const point *p) {
    return p->updates == UPDATES_INSERTS ? 1 : 8;
}

double rough_iteration_seconds(const session *s, const point *p) {
    double ns = rough_ns_a_key(s, p, p->access) * (double)larger(1, p->fan_out);
    if (p->op == OP_LOOKUP) {
        return 1e-9 * ns * (double)lookups_an_iteration(p);
    }
    ns *= (p->strategy == STRATEGY_SHARED ? 5 : 1) * write_slowdown(p);
    return 1e-9 * ns * (double)keys_written(s, p) / (double)p->threads;
}

static double repetition_seconds(const session *s, const point *p) {
    double iteration = rough_iteration_seconds(s, p);
    double iterations = s->effort.iterations ? (double)s->effort.iterations
                                             : fmax(1, s->effort.min_seconds / iteration);
    double scratch = (double)(scratch_filters(p) * point_bytes(p));
    double untimed_ns = 3 * (double)warm_up_reads(s, p) + NS_TO_TOUCH_A_BYTE * scratch;
    return 1.2 * iterations * iteration + 1e-9 * untimed_ns;
}

/* A subject that is built from strings needs them all laid out at once. */
static uint64_t first_build_bytes(const session *s, const point *p) {
    bool from_strings =
        has_string_keys(p) && builds_from_strings(&subject_of(p)->calls, BB_KEYS_BYTES);
    return build_bytes_of(p) +
           from_strings * point_members(p) / p->filters * stream_bytes_per_key(p, s->file);
}

group_cost estimate_group(const session *s, const record *records, size_t count) {
    const double probes_a_rate = fmin(5e6, (double)s->effort.probe_budget);
    const point *first = &records[0].at;
    stream_lengths lengths = lengths_for(s, records, count);
    uint64_t scratch = 0, first_build = 0, opened_later = 0,
             keys_held = KEYS_A_CHUNK + lengths.fresh;
    double keys_laid_out = (double)point_members(first), round = control_seconds(s);
    group_cost cost = {.bytes = 16 * MIB + (s->without_control ? 0 : control_bytes(first))};
    for (size_t i = 0; i < count; i++) {
        const point *p = &records[i].at;
        if (first_alike(records, i, same_filters) == i) {
            double members = (double)point_members(p), checked = fmin(members, 4e6) + probes_a_rate;
            cost.bytes += filter_bytes_of(p) + 512 * p->filters;
            opened_later += p->updates == UPDATES_STATIC ? 0 : filter_bytes_of(p);
            first_build = larger(first_build, first_build_bytes(s, p));
            cost.fill_seconds +=
                1e-9 * rough_ns_a_key(s, p, ACCESS_BATCH) * (write_slowdown(p) * members + checked);
            keys_laid_out += checked;
        }
        if (looks_up(p) && first_alike(records, i, same_probes) == i) {
            keys_held += lengths.probes;
        }
        scratch = larger(scratch, (scratch_filters(p) + moves_about(s, p)) * filter_bytes_of(p) +
                                      (p->op == OP_LOOKUP ? 0 : build_bytes_of(p)));
        round += repetition_seconds(s, p);
    }
    scratch = larger(scratch, first_build - smaller(first_build, opened_later));
    scratch =
        larger(scratch, sizeof(uint64_t) * larger(lengths.probes, lengths.fresh)); /* a copy */
    cost.bytes += scratch + keys_held * stream_bytes_per_key(first, s->file);
    cost.fill_seconds += 1e-9 * (keys_laid_out + (double)keys_held) *
                         (1 + NS_TO_LAY_OUT_A_BYTE * key_length(s, first));
    cost.seconds = cost.fill_seconds + round * (s->effort.repetitions + 1);
    return cost;
}

bool check_placement(const session *s, const point *p) {
    const topology *t = &s->cpus;
    if (p->threads > t->cpus) {
        return fail("%u threads are more than the %u allowed CPU%s of this process",
                    (unsigned)p->threads, t->cpus, t->cpus == 1 ? "" : "s");
    }
    if (p->threads > t->usable_cpus) {
        return fail("%u threads are more than the cgroup's quota of %g CPUs keeps running",
                    (unsigned)p->threads, t->cpu_quota);
    }
    return p->numa != NUMA_INTERLEAVE || can_interleave(t);
}

bool check_resources(const session *s, const record *records, size_t count) {
    for (size_t i = 0; i < count; i++) {
        if (!check_placement(s, &records[i].at)) {
            return false;
        }
    }
    memory_limit limit = available_memory("");
    for (size_t first = 0, length; first < count; first += length) {
        length = group_length(records + first, count - first);
        uint64_t bytes = estimate_group(s, records + first, length).bytes;
        if (bytes > limit.bytes) {
            return fail("the size %s needs %s for its filters and keys, and %s leaves %s; lower "
                        "--sizes or name fewer --layouts",
                        as_bytes((double)records[first].at.size_bytes).text,
                        as_bytes((double)bytes).text, limit.name,
                        as_bytes((double)limit.bytes).text);
        }
    }
    return true;
}
