#include "control.h"
#include "harness/pages.h"
#include "workload.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { FEWEST_KEYS_A_SLICE = 1024 };

uint64_t control_bytes(const point *p) {
    return clamp(p->size_bytes, 64, 256 * MIB);
}

double control_seconds(const session *s) {
    return fmin(s->effort.min_seconds / 2, 0.01);
}

bool control_open(control *c, const session *s, const point *p) {
    uint64_t bytes = control_bytes(p);
    *c = (control){s, .count = bytes / sizeof *c->words, .keys_a_slice = FEWEST_KEYS_A_SLICE};
    void *memory = allocate_on_pages(bytes, p->pages == PAGES_HUGE);
    if (!memory) {
        return fail("out of memory for the control's %s", as_bytes((double)bytes).text);
    }
    c->words = memset(memory, 0x6d, bytes);
    return true;
}

void control_close(control *c) {
    free(c->words);
    *c = (control){0};
}

/* Like a lookup: a hash, a read at a random place, and a test of two bits. */
[[gnu::noinline, gnu::aligned(64)]] static void probe(control *c, uint64_t keys) {
    const uint64_t *words = c->words;
    uint64_t count = c->count, found = 0, key = c->next_key;
    for (uint64_t end = key + keys; key < end; key++) {
        uint64_t hash = key * 0x9e3779b97f4a7c15;
        hash = (hash ^ hash >> 32) * 0xd1342543de82ef95;
        uint64_t word = words[scale_to(hash, count)];
        found += word >> (hash & 63) & word >> (hash >> 6 & 63) & 1;
        __asm__ volatile("" : "+r"(found)); /* neither dropped nor vectorised */
    }
    c->next_key = key;
}

static span time_slice(void *worker, uint64_t) {
    control *c = worker;
    double start = now_seconds();
    probe(c, c->keys_a_slice);
    return (span){now_seconds() - start, (double)c->keys_a_slice};
}

sample time_control(control *c) {
    const topology *cpus = &c->session->cpus;
    bool pinned = topology_pin(cpus, false, 0);
    probe(c, reads_to_warm(c->session, c->count * sizeof *c->words));
    slicer slices = {
        .threads = 1,
        .work = time_slice,
        .tally = {.wanted = larger(1, (uint64_t)(control_seconds(c->session) / SLICE_SECONDS)),
                  .parts = 1}};
    take_slices(&slices, 0, c, pinned ? gauge_of_cpu(cpus->order[0][0]) : nullptr);
    topology_unpin(cpus);
    sample result = tally_finish(&slices.tally);
    c->keys_a_slice =
        clamp((uint64_t)(1e9 * SLICE_SECONDS / result.ns_per_key), FEWEST_KEYS_A_SLICE, 1 << 20);
    return result;
}
