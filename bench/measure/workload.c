#include "workload.h"
#include "accuracy.h"
#include "harness/barrier.h"

#include <stdlib.h>

enum {
    LOOKUPS_AN_ITERATION = 1 << 14,
    SHORTEST_STREAM = 1 << 18,
    LARGEST_WHOLE_BUILD = 1 << 23,
    READER_STEP = 256,
    MOST_KEYS_VERIFIED = 1 << 15
};

uint64_t stream_length(const session *s, const point *p) {
    /* Several visits to every line, or to several times more lines than the caches hold. */
    uint64_t lines = smaller(p->size_bytes, larger(2 * last_cache_bytes(&s->cpus), 64 * MIB)) / 64;
    return larger(clamp(4 * lines, SHORTEST_STREAM, 1 << 23), 2 * p->batch);
}

bool builds_from_empty(const session *s, const point *p) {
    return p->op == OP_BUILD ||
           (p->op != OP_MIXED && (s->file || point_members(p) <= LARGEST_WHOLE_BUILD));
}

uint64_t keys_written(const session *s, const point *p) {
    uint64_t members = point_members(p);
    if (builds_from_empty(s, p)) {
        return members;
    }
    uint64_t unused = s->file ? s->file->count - members : UINT64_MAX;
    return larger(1, smaller(smaller(members / 8, stream_length(s, p)), unused));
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
    barrier gate;
    atomic_bool writing, unpinned;
    atomic_size_t keys_read;
} repetition;

typedef struct {
    repetition *rep;
    unsigned index;
    uint8_t *bitmap;
    size_t cursor;
} worker;

static void meet(const worker *me) {
    barrier_wait(&me->rep->gate, me->rep->threads);
}

static request request_for(const point *p, const stream *keys, size_t first, size_t count,
                           uint8_t *bitmap) {
    request r = {.keys = keys_slice(keys->keys, first, count),
                 .filter_of = keys->filter_of ? keys->filter_of + first : NULL,
                 .access = p->access,
                 .batch = p->batch};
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

uint64_t warm_up_reads(const session *s, const point *p) {
    uint64_t lines = p->size_bytes / 64, cache_lines = last_cache_bytes(&s->cpus) / 64;
    bool fits = p->op == OP_LOOKUP && lines <= 2 * cache_lines;
    return fits ? smaller(8 * lines, 4 * cache_lines) : 0;
}

/* Other subjects ran since, so a filter that fits the caches is brought back into them. Caches do
 * not keep what is read once or in order, so it is read at random, several times over. */
static void warm_up(const workload *w) {
    const instance *in = w->loaded;
    uint64_t reads = warm_up_reads(w->session, w->at) / in->count;
    for (size_t filter = 0; filter < in->count; filter++) {
        const volatile uint8_t *bits = bb_data(in->storage[filter]);
        uint64_t size = bb_size_bytes(in->storage[filter]);
        for (uint64_t i = 0; i < reads; i++) {
            (void)bits[scale_to(i * 0x9e3779b97f4a7c15, size)];
        }
    }
}

static timing time_lookups(worker *me, uint64_t iterations) {
    workload *w = me->rep->w;
    const point *p = w->at;
    size_t step = larger(1, LOOKUPS_AN_ITERATION / p->batch) * p->batch;
    warm_up(w);
    look_up_next(me, w->loaded, step);
    meet(me);
    double start = now_seconds();
    for (uint64_t i = 0; i < iterations; i++) {
        look_up_next(me, w->loaded, step);
    }
    meet(me);
    return (timing){now_seconds() - start, (double)(iterations * step * p->threads), iterations};
}

static void write_keys(const worker *me, const instance *in, size_t first, size_t count) {
    const point *p = me->rep->p;
    request r = request_for(p, me->rep->w->fresh, first, count, me->bitmap);
    if (p->strategy == STRATEGY_OWNER) {
        r.shard = me->index;
        r.shards = me->rep->threads;
    }
    run_subject(in->subject, p->op == OP_INSERT_NEW ? ACTION_INSERT_NEW : ACTION_INSERT,
                in->handles, &r);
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
            bb_merge(parts[me->index].storage[0], parts[me->index + gap].storage[0]);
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

static timing time_writes(worker *me, uint64_t iterations) {
    repetition *rep = me->rep;
    const workload *w = rep->w;
    size_t count = keys_written(w->session, w->at), windows = w->fresh->keys.count / count;
    timing total = {.iterations = iterations};
    for (uint64_t i = 0; i < iterations; i++) {
        size_t first = i % windows * count;
        if (me->index < scratch_filters(w->at)) {
            instance_reset(&rep->scratch[me->index],
                           builds_from_empty(w->session, w->at) ? NULL : w->loaded);
        }
        if (me->index == 0) {
            rep->written_from = first;
            atomic_store(&rep->writing, true);
        }
        meet(me);
        double start = now_seconds();
        write_share(me, first, count);
        meet(me);
        total.seconds += now_seconds() - start;
        total.keys += (double)count;
    }
    if (w->at->op == OP_MIXED && me->index == 0) {
        total.keys = (double)atomic_exchange(&rep->keys_read, 0);
    }
    return total;
}

static timing run_thread(void *context, unsigned index, uint64_t iterations) {
    repetition *rep = context;
    workload *w = rep->w;
    if (!topology_pin(&w->session->cpus, w->at->placement, index)) {
        atomic_store(&rep->unpinned, true);
    }
    worker me = {rep, index, allocate(w->at->batch / 8 + 1, 1), 0};
    if (looks_up(w->at)) { /* far apart, so that no thread finds another's lines in cache */
        size_t length = w->probes->keys.count;
        me.cursor = (w->cursor + length / rep->threads * index) % length;
    }
    meet(&me);
    timing result = (w->at->op == OP_LOOKUP ? time_lookups : time_writes)(&me, iterations);
    if (index == 0) {
        w->cursor = me.cursor;
        /* This is the main thread, whose binding the next repetition's threads would inherit. */
        topology_unpin(&w->session->cpus);
    }
    free(me.bitmap);
    return result;
}

/* Looks up keys that must be there: those just written, or members in the way that was timed. */
static bool verify(const repetition *rep) {
    const workload *w = rep->w;
    if (w->loaded->subject->is_no_filter) {
        return true;
    }
    size_t count, found;
    if (w->at->op == OP_LOOKUP) {
        count = w->members->keys.count;
        uint8_t *bitmap = allocate(w->at->batch / 8 + 1, 1);
        request r = request_for(w->at, w->members, 0, count, bitmap);
        found = run_subject(w->loaded->subject, ACTION_LOOKUP, w->loaded->handles, &r);
        free(bitmap);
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

bool run_workload(workload *w, uint64_t iterations, double min_seconds, timing *result) {
    const point *p = w->at;
    size_t scratch_count = scratch_filters(p);
    repetition rep = {.w = w,
                      .p = p,
                      .threads = (unsigned)p->threads,
                      .scratch = allocate(scratch_count, sizeof(instance))};
    bool ok = true;
    for (unsigned i = 0; ok && i < scratch_count; i++) {
        topology_pin(&w->session->cpus, p->placement, i); /* its pages go to its thread's node */
        ok = instance_open(&rep.scratch[i], p, w->session->seed, p->strategy == STRATEGY_SHARED);
    }
    topology_unpin(&w->session->cpus);
    if (ok) {
        runner_job job = {point_name(p), rep.threads, iterations, min_seconds, run_thread, &rep};
        const char *error = runner_run(&job, result);
        ok = error ? fail("Google Benchmark failed on %s: %s", job.name, error) : verify(&rep);
    }
    w->unpinned |= atomic_load(&rep.unpinned);
    for (size_t i = 0; i < scratch_count; i++) {
        instance_close(&rep.scratch[i]);
    }
    free(rep.scratch);
    return ok;
}
