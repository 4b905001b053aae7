#include "study.h"

#include <math.h>
#include <string.h>

/* Layouts differ most clearly in a filter that the L2 cache holds. */
#define CLEAREST_SIZE (256.0 * KIB)

const char *instruction_set(const results *run, const record *r) {
    const char *backend = r->at.backend;
    if (!*backend || g_str_equal(backend, "plain") || g_str_equal(backend, "system")) {
        return NULL;
    }
    /* Files of 0.1 say here how code was inlined; it was built for the run's backend. */
    bool unsaid = g_str_equal(backend, r->at.compiler) || g_str_equal(backend, "inline");
    return unsaid ? context_text(run, "backend") : backend;
}

const char *short_name(const point *p) {
    if (!p->k_asked || p->kind == KIND_PEER) {
        return p->layout;
    }
    g_autofree char *name = g_strdup_printf("%s:%u", p->layout, (unsigned)p->k);
    return g_intern_string(name);
}

static uint64_t key_with_short_name(const point *p, unsigned axes) {
    point named = *p;
    named.subject = short_name(p);
    return axes_key(&named, axes);
}

GArray *split_by_name(slice from, unsigned axes) {
    return split_by_key(from, key_with_short_name, axes | VARY(AXIS_SUBJECT));
}

contender contender_of(const record *r) {
    /* A file that was edited may have samples that no longer belong to its times. */
    bool sampled = r->repetitions > 0;
    for (size_t i = 0; i < r->repetitions; i++) {
        sampled &= r->samples[i] > 0;
    }
    sampled =
        sampled &&
        fabs(median_interval(r->samples, r->repetitions).value / r->ns_per_key.value - 1) < 1e-3;
    return (contender){.owner = r,
                       .cost = r->ns_per_key,
                       .samples = r->samples,
                       .rounds = sampled ? r->repetitions : 0,
                       .group = axes_key(&r->at, VARY(AXIS_OP) - 1),
                       .bytes = (double)r->real_bytes,
                       .fpr = rate_of(r)};
}

interval time_ratio(const record *a, const record *b) {
    contender x = contender_of(a), y = contender_of(b);
    return cost_ratio(&x, &y);
}

double rate_of(const record *r) {
    bool borne_out = r->fpr_model > 0 && r->fpr_model >= r->fpr.low && r->fpr_model <= r->fpr.high;
    return borne_out ? r->fpr_model : r->fpr.value;
}

/* Code with no choice of instruction set competes under each. */
static void add_situation(GArray *list, const results *run, slice workload, const char *backend) {
    situation added = {workload.records[0]->at, {g_new(const record *, workload.count), 0}};
    added.at.backend = backend;
    for (size_t i = 0; i < workload.count; i++) {
        const char *own = instruction_set(run, workload.records[i]);
        if (!own || g_str_equal(own, backend)) {
            added.filters.records[added.filters.count++] = workload.records[i];
        }
    }
    g_array_append_val(list, added);
}

static void add_situations(GArray *list, const results *run, slice workload) {
    g_autoptr(GHashTable) seen = g_hash_table_new(g_str_hash, g_str_equal);
    for (size_t i = 0; i < workload.count; i++) {
        const char *backend = instruction_set(run, workload.records[i]);
        if (backend && g_hash_table_add(seen, (void *)backend)) {
            add_situation(list, run, workload, backend);
        }
    }
    if (g_hash_table_size(seen) == 0) {
        add_situation(list, run, workload, context_text(run, "backend"));
    }
}

/* In order of weight: something to recommend, usual settings, many records, a clear size. */
static double distance_from_usual(const results *run, const situation *where) {
    size_t usable = 0;
    for (size_t i = 0; i < where->filters.count; i++) {
        usable += can_be_recommended(where->filters.records[i]);
    }
    double odd = oddness(&where->at, ~(SITUATION_VARIES | VARY(AXIS_SIZE))) +
                 !g_str_equal(where->at.backend, context_text(run, "backend"));
    return 1e6 * (usable == 0) + 1e3 * odd - log((double)where->filters.count) +
           1e-5 * fabs(log((double)where->at.size_bytes / CLEAREST_SIZE));
}

study study_run(const results *run) {
    g_auto(slice) filters = slice_of_run(run, has_rate);
    g_autoptr(GArray) workloads = split_slice(filters, ~SITUATION_VARIES);
    GArray *list = g_array_new(FALSE, FALSE, sizeof(situation));
    for (guint i = 0; i < workloads->len; i++) {
        add_situations(list, run, g_array_index(workloads, slice, i));
    }
    study s = {.run = run,
               .count = list->len,
               .model_bits = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free)};
    s.situations = (situation *)g_array_free(list, FALSE);
    double least = INFINITY;
    for (size_t i = 0; i < s.count; i++) {
        double distance = distance_from_usual(run, &s.situations[i]);
        if (!s.usual || distance < least) {
            s.usual = &s.situations[i];
            least = distance;
        }
    }
    return s;
}

void study_free(study *s) {
    for (size_t i = 0; i < s->count; i++) {
        slice_free(&s->situations[i].filters);
    }
    g_free(s->situations);
    g_clear_pointer(&s->model_bits, g_hash_table_unref);
}

/* Where the caches are unknown, sizes within a factor of 16 stand for each other. */
static bool same_level(const results *run, uint64_t a, uint64_t b) {
    const char *level = cache_level(run, a);
    bool known = *level && !g_str_has_prefix(level, "beyond");
    return g_str_equal(level, cache_level(run, b)) && (known || larger(a, b) / smaller(a, b) < 16);
}

/* A size that the run dwelt on speaks for its level better than a rung of a ladder does. */
static size_t weight_of_size(const study *s, uint64_t size_bytes) {
    size_t records = 0;
    for (size_t i = 0; i < s->count; i++) {
        records +=
            s->situations[i].at.size_bytes == size_bytes ? s->situations[i].filters.count : 0;
    }
    return size_bytes == s->usual->at.size_bytes ? SIZE_MAX : records;
}

static int by_call_and_size(const void *a, const void *b) {
    const point *x = &(*(const situation *const *)a)->at, *y = &(*(const situation *const *)b)->at;
    return x->op != y->op           ? x->op - y->op
           : x->access != y->access ? x->access - y->access
                                    : compare_numbers((double)x->size_bytes, (double)y->size_bytes);
}

GPtrArray *main_situations(const study *s) {
    const unsigned call = VARY(AXIS_OP) | VARY(AXIS_ACCESS);
    const unsigned fixed = ~(call | VARY(AXIS_SIZE) | VARY(AXIS_BITS) | VARY(AXIS_SUBJECT));
    GPtrArray *chosen = g_ptr_array_new();
    for (situation *next = s->situations; s->usual && next < s->situations + s->count; next++) {
        bool wanted = same_on_axes(&next->at, &s->usual->at, fixed);
        for (guint i = 0; wanted && i < chosen->len; i++) {
            const point *kept = &((const situation *)chosen->pdata[i])->at;
            if (same_on_axes(kept, &next->at, call) &&
                same_level(s->run, kept->size_bytes, next->at.size_bytes)) {
                wanted =
                    weight_of_size(s, next->at.size_bytes) > weight_of_size(s, kept->size_bytes);
                if (wanted) {
                    g_ptr_array_remove_index(chosen, i);
                }
                break;
            }
        }
        if (wanted) {
            g_ptr_array_add(chosen, next);
        }
    }
    g_ptr_array_sort(chosen, by_call_and_size);
    return chosen;
}

char *describe_situation(const study *s, const situation *where) {
    g_autofree char *settings = describe_settings(&where->at, SITUATION_VARIES | VARY(AXIS_SIZE));
    return g_strdup_printf("%s%s in %s", settings, strchr(settings, ',') ? "," : "",
                           as_size_and_level(s->run, where->at.size_bytes).text);
}
