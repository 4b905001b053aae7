#include "accuracy.h"

#include <math.h>

enum {
    CHUNK = 1 << 16,
    MOST_MEMBERS_CHECKED = 1 << 22,
    ENOUGH_FALSE_POSITIVES = 10000, /* a 95% interval of 2% each way */
    MOST_REBUILDS = 64,
    FEWEST_REBUILDS = 8
};

static void insert_members(const instance *instances, size_t count, const key_source *source,
                           uint64_t base) {
    stream chunk = {0};
    for (uint64_t first = 0; first < source->members; first += CHUNK) {
        stream_range(&chunk, source, base + first, smaller(CHUNK, source->members - first));
        for (size_t i = 0; i < count; i++) {
            if (!instances[i].subject->is_no_filter) {
                instance_run(&instances[i], ACTION_INSERT, &chunk, 0, chunk.keys.count);
            }
        }
    }
    stream_free(&chunk);
}

void fill_instances(const instance *instances, size_t count, const key_source *source) {
    insert_members(instances, count, source, 0);
}

static uint64_t count_present(const instance *in, const key_source *source, uint64_t first,
                              uint64_t count, stream *chunk) {
    stream_range(chunk, source, first, count);
    return instance_run(in, ACTION_LOOKUP, chunk, 0, count);
}

bool report_false_negatives(const point *p, size_t missed, size_t checked) {
    return missed == 0 || fail("FALSE NEGATIVES in %s: %zu of %zu inserted keys were not found",
                               point_name(p), missed, checked);
}

bool check_members(const instance *in, const point *p, const key_source *source) {
    uint64_t stride = larger(CHUNK, source->members / (MOST_MEMBERS_CHECKED / CHUNK));
    uint64_t checked = 0, found = 0;
    stream chunk = {0};
    for (uint64_t first = 0; !in->subject->is_no_filter && first < source->members;
         first += stride) {
        uint64_t count = smaller(CHUNK, source->members - first);
        found += count_present(in, source, first, count, &chunk);
        checked += count;
    }
    stream_free(&chunk);
    return report_false_negatives(p, checked - found, checked);
}

/* Stops early once it has seen `enough` false positives. Returns the probes that it made. */
static uint64_t probe_absent(const instance *in, const key_source *source, uint64_t base,
                             uint64_t most, uint64_t enough, rate_tally *tally) {
    uint64_t probes = 0, hits = 0;
    stream chunk = {0};
    while (probes < most && hits < enough) {
        uint64_t count = smaller(CHUNK, most - probes);
        hits += count_present(in, source, base + source->members + probes, count, &chunk);
        probes += count;
    }
    stream_free(&chunk);
    tally_filter(tally, probes, hits);
    return probes;
}

bool measure_rate(const instance *in, const key_source *source, uint64_t probe_budget, record *r) {
    r->fpr = (interval){NAN, NAN, NAN};
    if (in->subject->is_no_filter) {
        return true;
    }
    /* A small filter's own rate strays from its layout's, so it is rebuilt from other keys. */
    uint64_t builds = smaller(smaller(probe_budget / 4, 1 << 22) / source->members, MOST_REBUILDS);
    if (builds < FEWEST_REBUILDS || source->file || in->count > 1) {
        builds = 1;
    }
    rate_tally tally = {0};
    uint64_t each = probe_absent(in, source, 0, smaller(probe_budget / builds, absent_keys(source)),
                                 ENOUGH_FALSE_POSITIVES / builds, &tally);
    instance other = {0};
    bool opened = builds == 1 || instance_open(&other, &r->at, source->seed, false);
    for (uint64_t build = 1; opened && build < builds; build++) {
        instance_reset(&other, NULL);
        insert_members(&other, 1, source, build << 42);
        probe_absent(&other, source, build << 42, each, UINT64_MAX, &tally);
    }
    instance_close(&other);
    r->fpr = rate_interval(&tally);
    r->false_positives = tally.hits;
    r->fpr_probes = tally.probes;
    r->fpr_is_upper_bound = tally.hits == 0;
    return opened;
}
