#include "subject.h"
#include "supply.h"

#include <math.h>
#include <string.h>

static const subject *find_with_backend(const char *name, const char *backend, size_t index) {
    const subject *s;
    for (size_t i = 0; (s = find_subject(name, i)); i++) {
        if ((!s->has_backends || strcmp(s->backend, backend) == 0) && index-- == 0) {
            break;
        }
    }
    return s;
}

const subject *subject_for(const char *name, const char *backend, bool asked, size_t index) {
    const subject *widest = find_subject(name, 0);
    if (widest && !asked && !find_with_backend(name, backend, 0)) {
        backend = widest->backend;
    }
    return find_with_backend(name, backend, index);
}

const subject *subject_of(const point *p) {
    const subject *s;
    for (size_t i = 0; (s = find_with_backend(p->layout, p->backend, i)); i++) {
        if (strcmp(s->compiler, p->compiler) == 0) {
            break;
        }
    }
    return s;
}

bool can_add_to_copy(const subject *s) {
    return s->calls.merge && !s->calls.build;
}

static const char *obstacle_to_writing(const bb_subject *calls, const point *p) {
    if (calls->build && (p->op == OP_INSERT_NEW || p->op == OP_MIXED || p->access != ACCESS_BATCH ||
                         p->strategy != STRATEGY_NONE)) {
        return "it is built from all its keys at once, on one thread";
    }
    if (p->op == OP_INSERT_NEW && !calls->insert_new_loop) {
        return "it does not tell new keys from old";
    }
    if (p->strategy == STRATEGY_SHARED && !(calls->flags & BB_SUBJECT_CONCURRENT)) {
        return "threads cannot share its inserts";
    }
    if (p->op == OP_MIXED && !calls->merge) {
        return "it cannot be copied for a writer";
    }
    if (p->strategy == STRATEGY_MERGE && !calls->merge) {
        return "it cannot merge";
    }
    return p->strategy == STRATEGY_OWNER && !calls->shard_loop ? "it has no shards" : nullptr;
}

static const char *obstacle_to(const subject *s, const point *p) {
    if (s->is.needs_strings && !has_string_keys(p)) {
        return "it needs string keys";
    }
    if (p->size_bytes / p->filters < 8) {
        return "the size leaves less than 8 bytes a filter";
    }
    if (s->calls.build && p->load != 1) {
        return "it is built for exactly its keys, so it has no other load";
    }
    const char *obstacle = p->op == OP_LOOKUP ? nullptr : obstacle_to_writing(&s->calls, p);
    return obstacle ? obstacle : obstacle_to_supplying(&s->calls, p);
}

static const char *plan_spec(const subject *s, const point *p, uint64_t seed, bool concurrent,
                             bb_subject_spec *spec) {
    bool library_has_backend = subject_for(bb_layout_name(1), s->backend, true, 0) != nullptr;
    *spec = (bb_subject_spec){.name = s->is.name,
                              .backend = library_has_backend ? s->backend : nullptr,
                              .capacity = larger(1, p->capacity / p->filters),
                              .keys = point_members(p) / p->filters,
                              .seed = seed,
                              .hashed = is_given_hashes(&s->calls, p),
                              .small_pages = p->pages == PAGES_SMALL,
                              .concurrent = concurrent,
                              .sharded = p->strategy == STRATEGY_OWNER,
                              .size_bytes = point_bytes(p) / p->filters,
                              .k = (unsigned)p->k,
                              .fpr = NAN};
    if (!s->calls.plan) {
        return p->k ? "it has no k" : nullptr;
    }
    const char *obstacle = s->calls.plan(spec);
    return !obstacle && p->k && p->k != spec->k ? "it does not take that k" : obstacle;
}

bb_subject_spec spec_of(const subject *s, const point *p, uint64_t seed, bool concurrent) {
    bb_subject_spec spec;
    plan_spec(s, p, seed, concurrent, &spec);
    return spec;
}

uint64_t filter_bytes_of(const point *p) {
    return spec_of(subject_of(p), p, 0, false).size_bytes * p->filters;
}

uint64_t build_bytes_of(const point *p) {
    const subject *s = subject_of(p);
    bb_subject_spec spec = spec_of(s, p, 0, false);
    uint64_t keys_at_once = s->calls.build ? spec.keys * sizeof(uint64_t) : 0;
    return spec.scratch_bytes + keys_at_once;
}

void set_real_bytes(record *r, uint64_t bytes) {
    double real = 8 * (double)bytes / (double)r->at.capacity;
    bool as_asked =
        !r->at.sizes_itself && !r->at.bytes_for_rate && fabs(real / r->at.bits_per_key - 1) < 0.02;
    r->real_bytes = bytes;
    r->real_bits_per_key = as_asked ? r->at.bits_per_key : real;
}

/* NAME[:K][@[COMPILER][-][BACKEND]]. An inline layout by the compiler that built the library
 * needs no compiler in its label, nor does a peer that has only one. */
static const char *label_of(const subject *s, const point *p) {
    g_autoptr(GString) label = g_string_new(s->is.name);
    if (p->k_asked) {
        g_string_append_printf(label, ":%u", (unsigned)p->k);
    }
    bool names_compiler = s->is.kind == KIND_INLINE
                              ? s != find_with_backend(s->is.name, s->backend, 0)
                              : find_with_backend(s->is.name, s->backend, 1) != nullptr;
    if (names_compiler) {
        g_string_append_printf(label, "@%s", s->compiler);
    }
    if (p->backend_asked) {
        g_string_append_printf(label, "%c%s", names_compiler ? '-' : '@', s->backend);
    }
    return g_intern_string(label->str);
}

static void describe(const subject *s, point *p) {
    p->layout = s->is.name;
    p->family = s->is.family;
    p->kind = s->is.kind;
    p->backend = s->backend;
    p->backend_asked = p->backend_asked && s->has_backends;
    p->compiler = s->compiler;
    p->subject = label_of(s, p);
    p->supplied = what_is_supplied(&s->calls, p);
    p->sizes_itself = (s->calls.flags & BB_SUBJECT_SIZES_ITSELF) != 0;
    p->updates = s->calls.build                        ? UPDATES_STATIC
                 : s->calls.flags & BB_SUBJECT_DELETES ? UPDATES_DELETES
                                                       : UPDATES_INSERTS;
}

const char *plan_point(const subject *s, record *r) {
    point *p = &r->at;
    describe(s, p);
    if (!p->capacity) {
        p->capacity = larger(1, (uint64_t)(8 * (double)p->size_bytes / p->bits_per_key));
    }
    bb_subject_spec spec;
    const char *obstacle = obstacle_to(s, p);
    obstacle = obstacle ? obstacle : plan_spec(s, p, 0, p->strategy == STRATEGY_SHARED, &spec);
    if (!obstacle) {
        p->k = spec.k;
        r->fpr_model = spec.fpr;
        set_real_bytes(r, spec.size_bytes * p->filters);
    }
    return obstacle;
}

static const char *plan_lines(const subject *s, uint64_t lines, record *r) {
    r->at.size_bytes = 64 * lines * r->at.filters;
    r->at.bits_per_key = 8 * (double)r->at.size_bytes / (double)r->at.capacity;
    return plan_point(s, r);
}

const char *plan_point_for_rate(const subject *s, double fpr, record *r) {
    const uint64_t most = larger(8, r->at.capacity / r->at.filters * BB_MAX_BITS_PER_KEY / 512);
    const char *obstacle = "it does not reach that rate";
    uint64_t too_few = 0, enough = 0;
    /* Starts near what a classic filter needs, since models are slow for overfull filters. Doubles
     * the lines until they are enough, then halves the gap. */
    uint64_t start = 1;
    while (512 * (double)(start * r->at.filters) < -log(fpr) * (double)r->at.capacity) {
        start *= 2;
    }
    for (uint64_t lines = start; enough ? too_few + 1 < enough : lines <= 2 * most;
         lines = enough ? (too_few + enough) / 2 : 2 * lines) {
        record trial = *r;
        const char *refusal = plan_lines(s, lines, &trial);
        if (!refusal && isnan(trial.fpr_model)) {
            return "it promises no rate";
        }
        if (!refusal && trial.fpr_model <= fpr) {
            enough = trial.at.sizes_itself ? trial.real_bytes / trial.at.filters / 64 + 1 : lines;
            too_few = trial.at.sizes_itself ? enough : too_few;
        } else {
            too_few = lines;
            obstacle = refusal ? refusal : "it does not reach that rate";
        }
    }
    return enough ? plan_lines(s, enough, r) : obstacle;
}
