#include "workload.h"
#include "accuracy.h"
#include "harness/runner.h"

#include <math.h>

enum {
    LOOKUPS_AN_ITERATION = 1 << 14,
    SHORTEST_STREAM = 1 << 18,
    LARGEST_WHOLE_BUILD = 1 << 23,
    READER_STEP = 256,
    RUNS_IN_ONE_PLACE = 3,
    MOST_KEYS_VERIFIED = 1 << 15
};

uint64_t stream_length(const session *s, const point *p) {
    /* Several visits to every line, or to several times more lines than the caches hold. */
    uint64_t lines = smaller(p->size_bytes, larger(2 * last_cache_bytes(&s->cpus), 64 * MIB)) / 64;
    /* Long keys push the filter's lines out themselves, so fewer of them do. */
    uint64_t most = 512 * MIB / stream_bytes_per_key(p, s->file);
    return larger(smaller(clamp(4 * lines, SHORTEST_STREAM, 1 << 23), most),
                  2 * lookups_an_iteration(p));
}

/* A slice never splits a call. */
static uint64_t keys_a_call(const point *p) {
    return p->access == ACCESS_BATCH ? p->batch : 1;
}

uint64_t lookups_an_iteration(const point *p) {
    return larger(1, LOOKUPS_AN_ITERATION / keys_a_call(p)) * keys_a_call(p);
}

bool builds_from_empty(const session *s, const point *p) {
    return p->op == OP_BUILD || !can_add_to_copy(subject_of(p)) ||
           (p->op != OP_MIXED && (s->file || point_members(p) <= LARGEST_WHOLE_BUILD));
}

uint64_t keys_written(const session *s, const point *p) {
    uint64_t members = point_members(p);
    if (builds_from_empty(s, p)) {
        return members;
    }
    uint64_t unused = s->file ? s->file->count - members : UINT64_MAX;
    /* Enough to write over all the lines of the last cache several times. */
    uint64_t enough = smaller(stream_length(s, p), 4 * last_cache_bytes(&s->cpus) / 64);
    return larger(1, smaller(smaller(members / 8, enough), unused));
}

uint64_t scratch_filters(const point *p) {
    return p->op == OP_LOOKUP ? 0 : p->strategy == STRATEGY_MERGE ? p->threads : 1;
}

/* What the threads of one repetition share. */
typedef struct {
    workload *w;
    const point *p;
    unsigned threads;
    instance *scratch;
    size_t written_from; /* where in the fresh keys the last iteration began */
    uint64_t iterations;
    uint64_t parts; /* of an iteration that is too long for one slice; otherwise 1 */
    slicer slices;
    core_gauge **gauges; /* of each thread's CPU */
    atomic_bool writing, unpinned;
    atomic_size_t keys_read, keys_refused;
} repetition;

typedef struct {
    repetition *rep;
    unsigned index;
    uint8_t *bitmap;
    size_t cursor, cursor_of_writes; /* in the probes, and in the fresh keys */
    uint64_t writes_begun;
} worker;

static void meet(const worker *me) {
    barrier_wait(&me->rep->slices.gate, me->rep->threads);
}

static request request_for(const point *p, const stream *keys, size_t first, size_t count,
                           uint8_t *bitmap) {
    request r = {.keys = keys_slice(keys->keys, first, count),
                 .filter_of = keys->filter_of ? keys->filter_of + first : nullptr,
                 .access = p->access,
                 .batch = p->batch,
                 .fan_out = p->fan_out};
    r.bitmap = bitmap;
    return r;
}

static void look_up_next(worker *me, const instance *in, size_t count) {
    const stream *probes = me->rep->w->probes;
    me->cursor = me->cursor + count <= probes->keys.count ? me->cursor : 0;
    request r = request_for(me->rep->p, probes, me->cursor, count, me->bitmap);
    run_subject(in->subject, ACTION_LOOKUP, in->handles, &r);
    me->cursor += count;
}

uint64_t reads_to_warm(const session *s, uint64_t bytes) {
    uint64_t lines = bytes / 64, cache_lines = last_cache_bytes(&s->cpus) / 64;
    return lines <= 2 * cache_lines ? smaller(8 * lines, 4 * cache_lines) : 0;
}

uint64_t warm_up_reads(const session *s, const point *p) {
    return p->op == OP_LOOKUP ? reads_to_warm(s, point_bytes(p)) : 0;
}

/* Other subjects ran since, so a filter that fits the caches is brought back into them. Caches do
 * not keep what is read once or in order, so it is read at random, several times over. */
static void warm_up(const workload *w) {
    instance_warm(w->loaded, warm_up_reads(w->session, w->at));
}

/* The iterations that a slice runs, or runs a part of. */
static uint64_t iterations_in(const repetition *rep, uint64_t slice) {
    uint64_t slices = rep->slices.tally.wanted, i = slice % slices;
    return rep->parts > 1 ? 1 : rep->iterations * (i + 1) / slices - rep->iterations * i / slices;
}

/* Where a part begins among an iteration's keys. */
static size_t start_of_part(const repetition *rep, size_t keys, uint64_t part) {
    size_t call = keys_a_call(rep->p);
    return part == rep->parts ? keys : keys / call * part / rep->parts * call;
}

static size_t keys_in_part(const repetition *rep, size_t keys, uint64_t part) {
    return start_of_part(rep, keys, part + 1) - start_of_part(rep, keys, part);
}

static void prepare_lookups(void *context, uint64_t slice) {
    worker *me = context;
    if (slice == 0) {
        warm_up(me->rep->w);
        look_up_next(me, me->rep->w->loaded, lookups_an_iteration(me->rep->p));
    }
}

static span time_lookups(void *context, uint64_t slice) {
    worker *me = context;
    const repetition *rep = me->rep;
    uint64_t iterations = iterations_in(rep, slice);
    size_t keys = keys_in_part(rep, lookups_an_iteration(rep->p), slice % rep->parts);
    meet(me);
    double start = now_seconds();
    for (uint64_t i = 0; i < iterations; i++) {
        look_up_next(me, rep->w->loaded, keys);
    }
    meet(me);
    return (span){now_seconds() - start, (double)(iterations * keys * rep->threads)};
}

static void write_keys(const worker *me, const instance *in, size_t first, size_t count) {
    const point *p = me->rep->p;
    request r = request_for(p, me->rep->w->fresh, first, count, me->bitmap);
    if (p->strategy == STRATEGY_OWNER) {
        r.shard = me->index;
        r.shards = me->rep->threads;
    }
    action what = p->op == OP_INSERT_NEW ? ACTION_INSERT_NEW : ACTION_INSERT;
    size_t counted = run_subject(in->subject, what, in->handles, &r);
    if (what == ACTION_INSERT && counted) {
        atomic_fetch_add(&me->rep->keys_refused, counted);
    }
}

/* Thread 0 writes; the others read until it is done. */
static void read_beside_writer(worker *me, size_t first, size_t count) {
    repetition *rep = me->rep;
    if (me->index == 0) {
        write_keys(me, rep->scratch, first, count);
        atomic_store(&rep->writing, false);
        return;
    }
    size_t step = rep->p->access == ACCESS_BATCH ? rep->p->batch : READER_STEP, read = 0;
    do {
        look_up_next(me, rep->scratch, step);
        read += step;
    } while (atomic_load(&rep->writing));
    atomic_fetch_add(&rep->keys_read, read);
}

static void merge_pairwise(const worker *me) {
    const instance *parts = me->rep->scratch;
    for (unsigned gap = 1; gap < me->rep->threads; gap *= 2) {
        meet(me);
        if (me->index % (2 * gap) == 0 && me->index + gap < me->rep->threads) {
            instance_merge(&parts[me->index], &parts[me->index + gap]);
        }
    }
}

static void write_share(worker *me, size_t first, size_t count) {
    const repetition *rep = me->rep;
    size_t start = count * me->index / rep->threads, end = count * (me->index + 1) / rep->threads;
    if (rep->p->op == OP_MIXED) {
        read_beside_writer(me, first, count);
    } else if (rep->p->strategy == STRATEGY_OWNER) {
        write_keys(me, rep->scratch, first, count);
    } else if (rep->p->strategy == STRATEGY_MERGE) {
        write_keys(me, &rep->scratch[me->index], first + start, end - start);
        merge_pairwise(me);
    } else {
        write_keys(me, rep->scratch, first + start, end - start);
    }
}

/* Resets the filters that are written to, and moves on to keys that are not in them. */
static void begin_writes(worker *me) {
    repetition *rep = me->rep;
    const workload *w = rep->w;
    bool from_empty = builds_from_empty(w->session, w->at);
    if (me->index < scratch_filters(w->at)) {
        instance_reset(&rep->scratch[me->index], from_empty ? nullptr : w->loaded);
    }
    size_t count = keys_written(w->session, w->at), length = w->fresh->keys.count, unused = length;
    if (w->session->file && !from_empty) { /* the stream may begin among the file's members */
        unused = clamp(w->session->file->count - point_members(w->at), count, length);
    }
    me->cursor_of_writes = length - unused + me->writes_begun++ % (unused / count) * count;
    if (me->index == 0) {
        rep->written_from = me->cursor_of_writes;
    }
}

static void prepare_writes(void *context, uint64_t slice) {
    worker *me = context;
    if (slice % me->rep->parts == 0) {
        begin_writes(me);
    }
}

static span time_writes(void *context, uint64_t slice) {
    worker *me = context;
    repetition *rep = me->rep;
    size_t keys = keys_written(rep->w->session, rep->p);
    size_t first = start_of_part(rep, keys, slice % rep->parts);
    size_t count = keys_in_part(rep, keys, slice % rep->parts);
    span total = {0, 0};
    for (uint64_t i = 0; i < iterations_in(rep, slice); i++) {
        if (i > 0) {
            begin_writes(me);
        }
        if (me->index == 0) {
            atomic_store(&rep->writing, true);
        }
        meet(me);
        double start = now_seconds();
        write_share(me, me->cursor_of_writes + first, count);
        meet(me);
        total.seconds += now_seconds() - start;
        total.keys += (double)count;
    }
    if (rep->p->op == OP_MIXED && me->index == 0) {
        total.keys = (double)atomic_exchange(&rep->keys_read, 0);
    }
    return total;
}

static void run_thread(void *context, unsigned index) {
    repetition *rep = context;
    workload *w = rep->w;
    bool pinned = topology_pin(&w->session->cpus, w->at->placement, index);
    if (!pinned) {
        atomic_store(&rep->unpinned, true);
    }
    g_autofree uint8_t *bitmap = g_malloc0(w->at->batch / 8 + 1);
    worker me = {.rep = rep, .index = index, .bitmap = bitmap};
    if (looks_up(w->at)) { /* far apart, so that no thread finds another's lines in cache */
        size_t length = w->probes->keys.count;
        me.cursor = (w->cursor + length / rep->threads * index) % length;
    }
    /* With more threads than cores, sharing a core is what is measured. */
    bool alone = pinned && rep->threads <= w->session->cpus.cores;
    take_slices(&rep->slices, index, &me, alone ? rep->gauges[index] : nullptr);
    if (index == 0) {
        w->cursor = me.cursor;
        /* This is the main thread, whose binding the next repetition's threads would inherit. */
        topology_unpin(&w->session->cpus);
    }
}

/* Joins short iterations into one slice, or cuts a long one into parts. */
static void plan_slices(repetition *rep) {
    const point *p = rep->p;
    bool lookups = p->op == OP_LOOKUP;
    double slices_each = rep->w->iteration_seconds / SLICE_SECONDS;
    uint64_t keys = lookups ? lookups_an_iteration(p) : keys_written(rep->w->session, p);
    uint64_t calls = keys / keys_a_call(p) / (lookups ? 1 : p->threads);
    bool divisible = p->strategy != STRATEGY_MERGE && (lookups || p->updates != UPDATES_STATIC);
    rep->parts = divisible ? clamp((uint64_t)slices_each, 1, larger(1, calls)) : 1;
    uint64_t wanted = rep->parts > 1
                          ? rep->iterations * rep->parts
                          : (uint64_t)ceil((double)rep->iterations * fmin(1, slices_each));
    rep->slices.threads = rep->threads;
    rep->slices.prepare = lookups ? prepare_lookups : prepare_writes;
    rep->slices.work = lookups ? time_lookups : time_writes;
    rep->slices.tally =
        (slice_tally){.wanted = larger(1, wanted), .parts = lookups ? 1 : rep->parts};
}

/* Looks up keys that must be there: those just written, or members in the way that was timed. */
static bool verify(const repetition *rep) {
    const workload *w = rep->w;
    if (w->loaded->subject->is.is_no_filter) {
        return true;
    }
    size_t count, found;
    if (w->at->op == OP_LOOKUP) {
        count = w->members->keys.count;
        g_autofree uint8_t *bitmap = g_malloc0(w->at->batch / 8 + 1);
        request r = request_for(w->at, w->members, 0, count, bitmap);
        found = run_subject(w->loaded->subject, ACTION_LOOKUP, w->loaded->handles, &r);
    } else { /* the last keys of each thread's share */
        size_t written = keys_written(w->session, w->at);
        count = found = 0;
        for (unsigned i = 0; i < rep->threads; i++) {
            size_t end = written * (i + 1) / rep->threads;
            size_t part = smaller(end, MOST_KEYS_VERIFIED / rep->threads + 1);
            found += instance_run(rep->scratch, ACTION_LOOKUP, w->fresh,
                                  rep->written_from + end - part, part);
            count += part;
        }
    }
    return report_false_negatives(w->at, count - found, count);
}

bool moves_about(const session *s, const point *p) {
    return warm_up_reads(s, p) > 0 && p->filters == 1 && can_add_to_copy(subject_of(p));
}

/* The pages that a cached filter happens to get can slow it by a sixth for as long as it keeps
 * them. Moving it turns that luck into scatter, which the median sheds and the interval shows. */
static bool move_filter(workload *w) {
    if (++w->runs % RUNS_IN_ONE_PLACE != 0 || !moves_about(w->session, w->at)) {
        return true;
    }
    instance moved;
    topology_pin(&w->session->cpus, false, 0);
    bool opened = instance_open(&moved, w->at, w->session->seed, false);
    if (opened) {
        instance_merge(&moved, w->loaded);
    }
    instance_close(opened ? w->loaded : &moved);
    *w->loaded = opened ? moved : *w->loaded;
    return opened;
}

bool run_workload(workload *w, uint64_t iterations, sample *result) {
    const point *p = w->at;
    size_t scratch_count = scratch_filters(p);
    repetition rep = {.w = w,
                      .p = p,
                      .threads = (unsigned)p->threads,
                      .scratch = g_new0(instance, scratch_count),
                      .iterations = iterations,
                      .gauges = g_new(core_gauge *, p->threads)};
    plan_slices(&rep);
    for (unsigned i = 0; i < rep.threads; i++) {
        rep.gauges[i] = gauge_of_cpu(w->session->cpus.order[p->placement][i]);
    }
    bool ok = move_filter(w);
    for (unsigned i = 0; ok && i < scratch_count; i++) {
        topology_pin(&w->session->cpus, p->placement, i); /* its pages go to its thread's node */
        ok = instance_open(&rep.scratch[i], p, w->session->seed, p->strategy == STRATEGY_SHARED);
    }
    topology_unpin(&w->session->cpus);
    if (ok) {
        runner_job job = {point_name(p), rep.threads, run_thread, &rep};
        const char *error = runner_run(&job);
        ok = !error || fail("Google Benchmark failed on %s: %s", job.name, error);
    }
    if (ok) {
        *result = tally_finish(&rep.slices.tally);
        w->iteration_seconds =
            result->slice_seconds * (double)rep.slices.tally.wanted / (double)iterations;
        ok = report_refusals(p, atomic_load(&rep.keys_refused)) && verify(&rep);
    }
    w->unpinned |= atomic_load(&rep.unpinned);
    for (size_t i = 0; i < scratch_count; i++) {
        instance_close(&rep.scratch[i]);
    }
    g_free(rep.scratch);
    g_free(rep.gauges);
    return ok;
}
