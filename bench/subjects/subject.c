#include "subject.h"
#include "base/random.h"
#include "peers.h"

#include <math.h>
#include <string.h>

#define GET_BOOST                                                                            \
    "it needs Boost 1.90 or later: run 'micromamba create -y -p build/boost -c conda-forge " \
    "libboost-headers', then 'cmake -S . -B build -DBOOST_ROOT=build/boost' and rebuild"

static const struct {
    const char *name, *how_to_get;
} others[] = {
    {"sectorized-inline", "it was built for a newer CPU; rebuild on this one"},
    {"floor", NULL},
    {"hash-only", NULL},
    {"scalar-loop", NULL},
    {"textbook-poly6", NULL},
    {"textbook-bytes3", NULL},
    {"libbloom", "run 'sudo apt-get install libbloom-dev', then 'cmake -S . -B build' and rebuild"},
    {"boost-fast32", GET_BOOST},
    {"boost-fast32-stride1", GET_BOOST},
    {"boost-fast64", GET_BOOST},
    {"boost-block", GET_BOOST},
    {"boost-classic", GET_BOOST},
};

/* Inlined subjects are built with BLOCKBLOOM_PEER_FLAGS, perhaps on another machine. */
static bool cpu_can_run(const char *name) {
    bool inlined = strncmp(name, "boost", strlen("boost")) == 0 || strstr(name, "-inline");
#ifdef PEERS_NEED_AVX512
    return !inlined || strcmp(bb_backend_name(0), "avx512") == 0;
#else
    return !inlined || strcmp(bb_backend_name(0), "portable") != 0;
#endif
}

const subject *find_subject(const char *name, size_t index) {
    if (find_layout(name)) {
        return index == 0 ? &library_subject : NULL;
    }
    const subject *lists[] = {
        inline_subjects,      floor_subjects,    hash_only_subjects,
        scalar_loop_subjects, textbook_subjects,
#ifdef HAVE_LIBBLOOM
        libbloom_subjects,
#endif
#ifdef HAVE_BOOST_GCC
        boost_subjects_gcc,
#endif
#ifdef HAVE_BOOST_CLANG
        boost_subjects_clang,
#endif
    };
    if (!cpu_can_run(name)) {
        return NULL;
    }
    for (size_t i = 0; i < COUNT_OF(lists); i++) {
        for (const subject *s = lists[i]; s->name; s++) {
            if (strcmp(s->name, name) == 0 && index-- == 0) {
                return s;
            }
        }
    }
    return NULL;
}

const char *subject_name(size_t index) {
    for (bb_layout layout = 1; bb_layout_name(layout); layout++) {
        if (index-- == 0) {
            return bb_layout_name(layout);
        }
    }
    return index < COUNT_OF(others) ? others[index].name : NULL;
}

const char *how_to_get(const char *name) {
    for (size_t i = 0; i < COUNT_OF(others); i++) {
        if (strcmp(others[i].name, name) == 0 && !find_subject(name, 0)) {
            return others[i].how_to_get;
        }
    }
    return NULL;
}

const subject *subject_of(const point *p) {
    const subject *s = find_subject(p->layout, 0);
    for (size_t i = 1; s && s->build && strcmp(s->build, p->backend) != 0; i++) {
        s = find_subject(p->layout, i);
    }
    return s;
}

point one_filter_of(const point *p) {
    point one = *p;
    one.size_bytes /= p->filters;
    one.capacity = larger(1, p->capacity / p->filters);
    one.filters = 1;
    return one;
}

const char *plan_subject(const subject *s, point *p, double *fpr_model) {
    bool inserts_alone = p->op == OP_INSERT && p->strategy == STRATEGY_NONE;
    if (s != &library_subject && p->op != OP_LOOKUP && !inserts_alone) {
        return "it has only lookups and inserts from one thread";
    }
    if (s->integers_only && has_string_keys(p) && p->access != ACCESS_BATCH) {
        return "it takes strings only in batches";
    }
    if (p->size_bytes / p->filters < 8) {
        return "the size leaves less than 8 bytes a filter";
    }
    if (!p->capacity) {
        p->capacity = larger(1, (uint64_t)(8 * (double)p->size_bytes / p->bits_per_key));
    }
    point one = one_filter_of(p);
    one.backend = s->build ? s->build : p->backend;
    *fpr_model = NAN;
    const char *obstacle = s->plan(&one, fpr_model);
    if (!obstacle && p->k && p->k != one.k) {
        return "it does not take that k";
    }
    p->k = one.k;
    p->backend = one.backend;
    return obstacle;
}

__attribute__((flatten)) static void hash_strings(bb_keys strings, uint64_t *hashes) {
    const bb_bytes *items = strings.items;
    for (size_t i = 0; i < strings.count; i++) {
        hashes[i] = XXH3_64bits(items[i].data, items[i].len);
    }
}

size_t run_subject(const subject *s, action what, void *const *filters, const request *r) {
    if (!s->integers_only || r->keys.type != BB_KEYS_BYTES) {
        return s->run[what](filters, r);
    }
    size_t total = 0;
    uint64_t hashes[2048];
    for (size_t first = 0; first < r->keys.count; first += COUNT_OF(hashes)) {
        request hashed = *r;
        hashed.keys = bb_keys_hashes(hashes, smaller(COUNT_OF(hashes), r->keys.count - first));
        hashed.filter_of = r->filter_of ? r->filter_of + first : NULL;
        hash_strings(keys_slice(r->keys, first, hashed.keys.count), hashes);
        total += s->run[what](filters, &hashed);
    }
    return total;
}
