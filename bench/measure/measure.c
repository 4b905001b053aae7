#include "measure.h"
#include "accuracy.h"
#include "group.h"
#include "harness/pages.h"

#include <math.h>
#include <string.h>

enum { MEMBERS_SAMPLED = 4096 };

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
} group;

/* Opens and fills the filters that are built whole, or else the others. */
static bool prepare_filters(group *g, bool built_whole) {
    const size_t before = g->instance_count;
    for (size_t i = 0; i < g->count; i++) {
        if ((g->records[i].at.updates == UPDATES_STATIC) != built_whole) {
            continue;
        }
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
    fill_instances(g->instances + before, g->instance_count - before, &g->source);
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
        r->huge_page_share = instance_data(in) ? huge_page_share(instance_data(in)) : NAN;
        if (r->at.pages == PAGES_HUGE &&
            r->at.size_bytes / r->at.filters >= 4 * g->session->facts.huge_page_bytes &&
            r->huge_page_share < 0.5) {
            note("the system gave small pages where huge ones were asked for; see huge_page_share");
        }
    }
    return true;
}

/* On small pages, reading the keys costs the fastest filters up to a seventh more, or by luck
 * does not. The stream is left as it is if there is no room for the copy. */
static void move_to_huge_pages(stream *keys) {
    size_t bytes = keys->keys.count * sizeof *keys->words;
    void *copy =
        keys->keys.items == keys->words && bytes ? allocate_on_pages(bytes, true) : nullptr;
    if (copy) {
        memcpy(copy, keys->words, bytes);
        g_free(keys->words);
        keys->keys.items = keys->words = copy;
    }
}

static void prepare_streams(group *g) {
    stream_lengths lengths = lengths_for(g->session, g->records, g->count);
    for (size_t i = 0; i < g->count; i++) {
        const point *p = &g->records[i].at;
        if (looks_up(p)) {
            size_t first = first_alike(g->records, i, same_probes);
            if (first == i) {
                stream_probes(&g->probes[i], &g->source, p->hit_rate, p->probes, lengths.probes);
                move_to_huge_pages(&g->probes[i]);
            }
            g->workloads[i].probes = &g->probes[first];
        }
    }
    stream_probes(&g->members, &g->source, 1, PROBES_UNIFORM, MEMBERS_SAMPLED);
    /* A file's keys are taken from its end, where those that the filters lack are. */
    const key_file *file = g->source.file;
    stream_range(&g->fresh, &g->source, file ? file->count - lengths.fresh : g->source.members,
                 lengths.fresh);
    move_to_huge_pages(&g->fresh);
}

bool measure_refereed(const session *s, record *records, size_t count, referee judge,
                      progress_sink progress) {
    const point *first = &records[0].at;
    group g = {.session = s,
               .records = records,
               .count = count,
               .source = {first, s->file, s->seed, point_members(first)},
               .workloads = g_new0(workload, count),
               .instances = g_new0(instance, count),
               .probes = g_new0(stream, count)};
    topology_pin(&s->cpus, PLACEMENT_COMPACT, 0);
    /* A whole build holds all its keys, so it goes first, while the others take no memory. */
    bool ok = topology_place_memory(&s->cpus, first->numa) && prepare_filters(&g, true) &&
              prepare_filters(&g, false) && measure_accuracy(&g);
    if (ok) {
        prepare_streams(&g);
        ok = time_rounds(g.workloads, records, count, judge, progress);
    }
    topology_unpin(&s->cpus);
    for (size_t i = 0; i < count; i++) {
        instance_close(&g.instances[i]);
        stream_free(&g.probes[i]);
    }
    stream_free(&g.members);
    stream_free(&g.fresh);
    g_free(g.workloads);
    g_free(g.instances);
    g_free(g.probes);
    return ok;
}

bool measure_group(const session *s, record *records, size_t count, progress_sink progress) {
    return measure_refereed(s, records, count, (referee){keep_open_contests, nullptr}, progress);
}
