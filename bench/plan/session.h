/* What stays the same for every point of a run. */
#ifndef BENCH_SESSION_H
#define BENCH_SESSION_H

#include "harness/machine.h"
#include "harness/topology.h"
#include "keys/key_file.h"
#include "records/record.h"

#include <jansson.h>

/* How hard to measure. */
typedef struct {
    unsigned repetitions;
    double min_seconds;    /* of one repetition */
    uint64_t iterations;   /* instead of min_seconds, if not 0 */
    uint64_t probe_budget; /* for one false-positive rate */
    double extra_seconds;  /* for further rounds of a group, where they can change a conclusion */
} effort;

typedef struct {
    topology cpus;
    machine_facts facts;
    bool sees_lost_time;
    const char *backend; /* the library's default */
    uint64_t seed;
    effort effort;
    bool without_control; /* for times that no other run will be compared with */
    key_file loaded;
    const key_file *file; /* &loaded, or NULL for generated keys */
} session;

/* Fails if the machine cannot be read, or BLOCKBLOOM_BACKEND is wrong. */
bool session_start(session *s);
void session_end(session *s);

bool scales_frequency(const session *s);

/* Notes whatever about the machine will spoil timings, and returns the notes. */
json_t *session_warn(const session *s);

/* The machine, the build and the effort, without host names or paths. */
json_t *session_context(const session *s);

#endif
