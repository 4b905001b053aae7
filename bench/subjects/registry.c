#include "registry.h"
#include "build.h"
#include "library.h"

#include <string.h>

static const char get_libbloom[] =
    "run 'sudo apt-get install libbloom-dev', then 'cmake -S . -B build' and rebuild";
static const char get_boost[] =
    "it needs Boost 1.90 or later: run 'micromamba create -y -p build/boost -c conda-forge "
    "libboost-headers', then 'cmake -S . -B build -DBOOST_ROOT=build/boost' and rebuild";
static const char get_older_cpu[] =
    "it was built for a newer CPU; rebuild with -DBLOCKBLOOM_PEER_FLAGS=-march=native on this one";

#define ROW(called, what, ...) {.kind = KIND_##what, .name = called, __VA_ARGS__}

/* The layouts come before these, and plug-ins after. */
static const registry_row built_in[] = {
    ROW("sectorized-inline", INLINE, "sectorized", .rough_ns = 1.5),
    ROW("window-inline", INLINE, "window", .rough_ns = 1.5),
    ROW("multiline-inline", INLINE, "multiline", .rough_ns = 2),
    ROW("floor", BOUND, .rough_ns = 1, .is_no_filter = true),
    ROW("hash-only", BASELINE, .rough_ns = 2, .is_no_filter = true, .needs_strings = true),
    ROW("scalar-loop", BASELINE, .rough_ns = 5),
    ROW("textbook-poly6", BASELINE, .rough_ns = 25),
    ROW("textbook-bytes3", BASELINE, .rough_ns = 20),
    ROW("libbloom", PEER, .rough_ns = 25, get_libbloom),
    ROW("boost-fast32", PEER, "Boost.Bloom", .rough_ns = 2, get_boost),
    ROW("boost-fast32-stride1", PEER, "Boost.Bloom", .rough_ns = 2, get_boost),
    ROW("boost-fast64", PEER, "Boost.Bloom", .rough_ns = 3, get_boost),
    ROW("boost-fast64-stride1", PEER, "Boost.Bloom", .rough_ns = 3, get_boost),
    ROW("boost-fast32-multi", PEER, "Boost.Bloom", .rough_ns = 3, get_boost),
    ROW("boost-fast32-stride1-multi", PEER, "Boost.Bloom", .rough_ns = 3, get_boost),
    ROW("boost-fast64-multi", PEER, "Boost.Bloom", .rough_ns = 4, get_boost),
    ROW("boost-block", PEER, "Boost.Bloom", .rough_ns = 5, get_boost),
    ROW("boost-classic", PEER, "Boost.Bloom", .rough_ns = 9, get_boost),
    ROW("fuse8", RIVAL, "binary fuse", .rough_ns = 3),
    ROW("fuse16", RIVAL, "binary fuse", .rough_ns = 3),
    ROW("cuckoo8", RIVAL, "cuckoo", .rough_ns = 3),
    ROW("cuckoo12", RIVAL, "cuckoo", .rough_ns = 3),
    ROW("cuckoo16", RIVAL, "cuckoo", .rough_ns = 3),
};

/* builds.inc is written by cmake/Peers.cmake: BUILD(name, has_backends, has_compilers). */
#define BUILD(name, ...) extern const subject_build name;
#include "builds.inc"
#undef BUILD

static const struct {
    const subject_build *build;
    bool has_backends, has_compilers;
} builds[] = {
#define BUILD(name, ...) {&name, __VA_ARGS__},
#include "builds.inc" // NOLINT(readability-duplicate-include)
};

typedef struct {
    registry_row row;
    GPtrArray *subjects;
} entry;

static entry *add_entry(GPtrArray *list, registry_row row) {
    entry *e = g_new(entry, 1);
    row.family = row.family ? row.family : row.name;
    *e = (entry){row, g_ptr_array_new()};
    g_ptr_array_add(list, e);
    return e;
}

static void add_subject(const entry *e, subject s) {
    s.is = e->row;
    s.calls.name = e->row.name;
    g_ptr_array_add(e->subjects, g_memdup2(&s, sizeof s));
}

static void add_layout(GPtrArray *list, bb_layout layout) {
    const bb_subject calls = layout == BB_LAYOUT_RIBBON ? ribbon_subject() : library_subject;
    double rough_ns = layout == BB_LAYOUT_CLASSIC ? 6 : 1.5;
    const entry *e =
        add_entry(list, (registry_row)ROW(bb_layout_name(layout), LAYOUT, .rough_ns = rough_ns));
    for (unsigned i = 0; bb_backend_name(i); i++) {
        add_subject(e, (subject){e->row, calls, bb_backend_name(i), "", true});
    }
}

static void add_builds(entry *e, uint64_t cpu_features) {
    for (size_t i = 0; i < COUNT_OF(builds); i++) {
        const subject_build *b = builds[i].build;
        for (size_t j = 0; j < b->contents.count; j++) {
            const bb_subject *calls = &b->contents.subjects[j];
            if (strcmp(calls->name, e->row.name) != 0) {
                continue;
            }
            if (b->needs & ~cpu_features) {
                e->row.how_to_get = get_older_cpu;
            } else {
                add_subject(e, (subject){e->row, *calls, b->backend,
                                         builds[i].has_compilers ? b->compiler : "",
                                         builds[i].has_backends});
            }
        }
    }
}

/* Made on first use, and kept until exit. */
static GPtrArray *entries(void) {
    static GPtrArray *list;
    if (!list) {
        list = g_ptr_array_new();
        for (bb_layout layout = 1; bb_layout_name(layout); layout++) {
            add_layout(list, layout);
        }
        uint64_t cpu_features = features_of_this_cpu();
        for (size_t i = 0; i < COUNT_OF(built_in); i++) {
            add_builds(add_entry(list, built_in[i]), cpu_features);
        }
    }
    return list;
}

static entry *entry_at(size_t index) {
    return index < entries()->len ? g_ptr_array_index(entries(), index) : nullptr;
}

const registry_row *registry_at(size_t index) {
    return entry_at(index) ? &entry_at(index)->row : nullptr;
}

size_t registry_rank(const char *name) {
    for (size_t i = 0; registry_at(i); i++) {
        if (strcmp(registry_at(i)->name, name) == 0) {
            return i;
        }
    }
    return SIZE_MAX;
}

const subject *find_subject(const char *name, size_t index) {
    const entry *e = entry_at(registry_rank(name));
    return e && index < e->subjects->len ? g_ptr_array_index(e->subjects, index) : nullptr;
}

const char *how_to_get(const char *name) {
    const entry *e = entry_at(registry_rank(name));
    return e && e->subjects->len == 0 ? e->row.how_to_get : nullptr;
}

void mark_failed(const char *name) {
    entry_at(registry_rank(name))->row.failed = true;
}

void register_plugin_subject(const bb_subject *calls) {
    double rough_ns = calls->build ? 20 : 6;
    const entry *e =
        add_entry(entries(), (registry_row)ROW(calls->name, PLUGIN, .rough_ns = rough_ns));
    add_subject(e, (subject){e->row, *calls, "plain", "", false});
}
