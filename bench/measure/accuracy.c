#include "accuracy.h"
#include "harness/disturbance.h"
#include "harness/pages.h"

#include <math.h>

enum {
    CHUNK = 1 << 16,
    MOST_MEMBERS_CHECKED = 1 << 22,
    ENOUGH_FALSE_POSITIVES = 10000, /* a 95% interval of 2% each way */
    FEWEST_FALSE_POSITIVES = 100,   /* 20% each way */
    CHECK_SHARE = 8, /* a rate that cannot be counted is checked with 1 / 8 of the probes */
    LARGEST_FILLED_ALONE = 64 << 20,
    MOST_REBUILDS = 64,
    FEWEST_REBUILDS = 8
};

/* A fill is timed only once, so time in which something else had the CPU is left out. */
static double seconds_since(watch start) {
    double wall = now_seconds() - start.wall_seconds;
    watch end = watch_start(nullptr);
    double own = end.cpu_seconds - start.cpu_seconds;
    return own > 0 && end.preemptions + end.waits > start.preemptions + start.waits
               ? fmin(wall, own)
               : wall;
}

/* A virtual machine's host can take longer to supply a page for the first time than a build takes
 * to use it. Memory that was touched and freed a moment ago comes back without that cost. */
static void touch_spare_memory(uint64_t bytes) {
    volatile uint8_t *spare = allocate_on_pages(bytes, true);
    for (uint64_t i = 0; spare && i < bytes; i += 4 * KIB) {
        spare[i] = 0;
    }
    g_free((void *)spare);
}

static void insert_timed(instance *in, void *const *filters, const stream *keys) {
    if (in->spec.scratch_bytes > MIB) {
        touch_spare_memory(in->spec.scratch_bytes + in->spec.size_bytes);
    }
    instance part = *in;
    part.handles = (void **)filters;
    watch start = watch_start(nullptr);
    in->refused += instance_run(&part, ACTION_INSERT, keys, 0, keys->keys.count);
    in->fill_seconds += seconds_since(start);
}

/* Each filter holds one range of the members, and gets it in one piece. */
static void build_members(instance *in, const key_source *source, uint64_t base) {
    uint64_t each = source->members / in->count;
    g_autofree uint64_t *words = g_try_new(uint64_t, each);
    stream chunk = {0};
    for (size_t filter = 0; words && filter < in->count; filter++) {
        for (uint64_t first = 0; first < each; first += CHUNK) {
            stream_range(&chunk, source, base + filter * each + first,
                         smaller(CHUNK, each - first));
            watch start = watch_start(nullptr);
            words_for(&in->subject->calls, chunk.keys, words + first);
            in->fill_seconds += in->spec.hashed ? seconds_since(start) : 0;
        }
        insert_timed(in, in->handles + filter, &(stream){.keys = bb_keys_hashes(words, each)});
    }
    in->refused += words ? 0 : source->members;
    stream_free(&chunk);
}

static void build_from_strings(instance *in, const key_source *source, uint64_t base) {
    uint64_t each = source->members / in->count;
    stream strings = {0};
    for (size_t filter = 0; filter < in->count; filter++) {
        stream_range(&strings, source, base + filter * each, each);
        insert_timed(in, in->handles + filter, &(stream){.keys = strings.keys});
    }
    stream_free(&strings);
}

static void insert_members(instance *instances, size_t count, const key_source *source,
                           uint64_t base) {
    bool any_inserts = false;
    for (instance *in = instances; in < instances + count; in++) {
        in->fill_seconds = 0;
        any_inserts |= !in->subject->calls.build && !in->subject->is.is_no_filter;
        if (has_string_keys(source->at) &&
            builds_from_strings(&in->subject->calls, BB_KEYS_BYTES)) {
            build_from_strings(in, source, base);
        } else if (in->subject->calls.build) {
            build_members(in, source, base);
        }
    }
    stream chunk = {0};
    for (uint64_t first = 0; any_inserts && first < source->members; first += CHUNK) {
        stream_range(&chunk, source, base + first, smaller(CHUNK, source->members - first));
        for (instance *in = instances; in < instances + count; in++) {
            if (!in->subject->calls.build && !in->subject->is.is_no_filter) {
                insert_timed(in, in->handles, &chunk);
            }
        }
    }
    stream_free(&chunk);
}

void fill_instances(instance *instances, size_t count, const key_source *source) {
    /* Making the keys once for all saves time, but filters that might stay in cache would evict
     * each other, and their builds would look slow. */
    size_t together = source->at->size_bytes > LARGEST_FILLED_ALONE ? count : 1;
    for (size_t first = 0; first < count; first += together) {
        insert_members(instances + first, together, source, 0);
    }
}

static uint64_t count_present(const instance *in, const key_source *source, uint64_t first,
                              uint64_t count, stream *chunk) {
    stream_range(chunk, source, first, count);
    return instance_run(in, ACTION_LOOKUP, chunk, 0, count);
}

bool report_false_negatives(const point *p, size_t missed, size_t checked) {
    if (missed == 0) {
        return true;
    }
    mark_failed(p->layout);
    return fail("FALSE NEGATIVES in %s: %zu of %zu inserted keys were not found", point_name(p),
                missed, checked);
}

bool report_refusals(const point *p, size_t refused) {
    if (refused == 0) {
        return true;
    }
    mark_failed(p->layout);
    return fail("%s: %s %zu keys", point_name(p),
                p->updates == UPDATES_STATIC ? "the build failed on" : "there was no room for",
                refused);
}

bool check_members(const instance *in, const point *p, const key_source *source) {
    if (!report_refusals(p, in->refused)) {
        return false;
    }
    uint64_t stride = larger(CHUNK, source->members / (MOST_MEMBERS_CHECKED / CHUNK));
    uint64_t checked = 0, found = 0;
    stream chunk = {0};
    for (uint64_t first = 0; !in->subject->is.is_no_filter && first < source->members;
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

static bool record_memory(const instance *in, record *r) {
    uint64_t bytes = instance_bytes(in);
    if (!bytes) {
        return fail(
            "%s does not tell its size: give it 'bytes_used', or allocate from spec->memory",
            r->at.layout);
    }
    set_real_bytes(r, bytes);
    /* What a plug-in or the library's builder takes from malloc is not seen. */
    bool seen = in->memory->peak_bytes ||
                (in->subject->is.kind != KIND_PLUGIN && !in->subject->calls.build);
    uint64_t scratch = in->memory->peak_bytes - in->memory->bytes;
    r->build_peak_bytes = seen ? (double)(bytes + scratch) : NAN;
    return true;
}

static bool count_rate(const instance *in, const key_source *source, uint64_t probe_budget,
                       record *r) {
    /* A small filter's own rate strays from its layout's, so it is rebuilt from other keys. */
    uint64_t builds = smaller(smaller(probe_budget / 4, 1 << 22) / source->members, MOST_REBUILDS);
    if (builds < FEWEST_REBUILDS || source->file || in->count > 1) {
        builds = 1;
    }
    rate_tally tally = {0};
    uint64_t each = probe_absent(in, source, 0, smaller(probe_budget / builds, absent_keys(source)),
                                 ENOUGH_FALSE_POSITIVES / builds, &tally);
    instance other = {0};
    double seconds[MOST_REBUILDS] = {in->fill_seconds};
    bool ok = builds == 1 || instance_open(&other, &r->at, source->seed, false);
    for (uint64_t build = 1; ok && build < builds; build++) {
        uint64_t base = build * (source->members + each);
        instance_reset(&other, nullptr);
        insert_members(&other, 1, source, base);
        seconds[build] = other.fill_seconds;
        ok = report_refusals(&r->at, other.refused);
        probe_absent(&other, source, base, ok ? each : 0, UINT64_MAX, &tally);
    }
    instance_close(&other);
    r->build_ns_per_key = 1e9 * median_interval(seconds, builds).value / (double)source->members;
    r->fpr = rate_interval(&tally);
    r->false_positives = tally.hits;
    r->fpr_probes = tally.probes;
    r->fpr_is_upper_bound = tally.hits == 0;
    return ok;
}

/* Whether more false positives were seen than the promise explains, by that many deviations. */
static bool contradicts_promise(const record *r, double deviations) {
    double expected = r->fpr_model * (double)r->fpr_probes;
    return (double)r->false_positives > expected + deviations * (sqrt(expected) + 1);
}

bool measure_rate(const instance *in, const key_source *source, uint64_t probe_budget, record *r) {
    r->fpr = (interval){NAN, NAN, NAN};
    if (in->subject->is.is_no_filter) {
        return true;
    }
    if (!record_memory(in, r)) {
        return false;
    }
    bool too_low =
        r->fpr_model > 0 && r->fpr_model * (double)probe_budget < (double)FEWEST_FALSE_POSITIVES;
    if (!count_rate(in, source, too_low ? larger(1, probe_budget / CHECK_SHARE) : probe_budget,
                    r)) {
        return false;
    }
    if (too_low && contradicts_promise(r, 1) && !count_rate(in, source, probe_budget, r)) {
        return false;
    }
    r->fpr_is_modelled = too_low && !contradicts_promise(r, 4);
    if (r->fpr_is_modelled) {
        r->fpr = (interval){r->fpr_model, r->fpr_model, r->fpr_model};
        r->fpr_is_upper_bound = false;
    }
    return true;
}
