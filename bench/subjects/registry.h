/* Everything that can be measured: the library's layouts, the built-in subjects and plug-ins. */
#ifndef BENCH_REGISTRY_H
#define BENCH_REGISTRY_H

#include "records/record.h"

#include <blockbloom_subject.h>

/* What a subject is. What it can do follows from the calls that it has. */
typedef struct {
    const char *name;
    const char *family;     /* NULL for its own name */
    double rough_ns;        /* a key, in cache; only for estimates of a run's length */
    const char *how_to_get; /* for one that may not have been built */
    int kind;
    bool is_no_filter; /* its answers mean nothing */
    bool needs_strings;
    bool failed; /* it lost or refused a key in this run */
} registry_row;

/* One build of a subject, which this CPU can run. */
typedef struct {
    registry_row is;
    bb_subject calls;
    const char *backend;  /* an instruction set, unless has_backends is false */
    const char *compiler; /* "" unless several may have built it */
    bool has_backends;
} subject;

/* Every subject, in this build or not; NULL past the last. */
const registry_row *registry_at(size_t index);

/* The row's position, or SIZE_MAX. */
size_t registry_rank(const char *name);

/* The builds of a subject, widest instruction set first; NULL past the last. */
const subject *find_subject(const char *name, size_t index);

/* For a subject that has no build to run here, why not and what to do; otherwise NULL. */
const char *how_to_get(const char *name);

void mark_failed(const char *name);

/* Adds a plug-in's subject, under a name that is free. */
void register_plugin_subject(const bb_subject *calls);

#endif
