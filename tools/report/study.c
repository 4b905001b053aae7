#include "study.h"

/* Layouts differ most clearly in a filter that the L2 cache holds. */
#define CLEAREST_SIZE (256.0 * KIB)
constexpr double USUAL_RATE = 0.01;

const char *short_name(const point *p) {
    if (!p->k_asked || p->kind == KIND_PEER || p->target_fpr > 0) {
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

/* ---- Situations ---- */

typedef struct {
    const results *runs;
    size_t count, first, end;
    GArray *situations;
} sorter;

/* Of several runs, each comes with its own leading backend. */
static void add_situation(const sorter *s, const point *at, const char *backend) {
    bool several = s->end - s->first > 1, shared = true;
    g_autoptr(GPtrArray) estimators =
        g_ptr_array_new_with_free_func((GDestroyNotify)estimator_free);
    for (size_t i = s->first; i < s->end; i++) {
        estimator *e = estimator_new(&s->runs[i], run_label(s->runs, s->count, i), at,
                                     several ? nullptr : backend);
        g_ptr_array_add(estimators, e);
        shared &= e->records.count > 0;
    }
    if (shared) {
        g_autofree char *settings = describe_settings(at, SITUATION_VARIES);
        bool usual = g_str_equal(backend, leading_backend(&s->runs[s->first]));
        g_autofree char *name = g_strjoin(", ", settings, usual ? nullptr : backend, nullptr);
        situation added = {*at, g_intern_string(name), ((estimator *)estimators->pdata[0])->records,
                           g_ptr_array_ref(estimators)};
        added.at.backend = backend;
        g_array_append_val(s->situations, added);
    }
}

static void add_situations(const sorter *s, slice workload) {
    const results *run = &s->runs[s->first];
    g_autoptr(GHashTable) seen = g_hash_table_new(g_str_hash, g_str_equal);
    g_hash_table_add(seen, (void *)leading_backend(run));
    add_situation(s, &workload.records[0]->at, leading_backend(run));
    for (size_t i = 0; s->end - s->first == 1 && i < workload.count; i++) {
        const record *r = workload.records[i];
        const char *backend = instruction_set(run, r);
        if (backend && r->at.backend_asked && g_hash_table_add(seen, (void *)backend)) {
            add_situation(s, &r->at, backend);
        }
    }
}

static double oddness_of(const situation *where, const results *run) {
    return oddness(&where->at, ~SITUATION_VARIES) +
           !g_str_equal(where->at.backend, leading_backend(run));
}

static int in_reading_order(const void *a, const void *b, void *run) {
    const situation *x = a, *y = b;
    return x->at.op != y->at.op           ? x->at.op - y->at.op
           : x->at.access != y->at.access ? x->at.access - y->at.access
                                          : compare_numbers(oddness_of(x, run), oddness_of(y, run));
}

/* In order of weight: something to recommend, usual settings, many records. */
static double distance_from_usual(const results *run, const situation *where) {
    bool usable = false;
    for (size_t i = 0; i < where->filters.count; i++) {
        usable |= can_be_recommended(where->filters.records[i]);
    }
    return 1e6 * !usable + 1e3 * oddness_of(where, run) - log((double)where->filters.count);
}

study study_runs(const results *runs, size_t count, size_t which) {
    sorter sorting = {runs, count, which == ALL_RUNS ? 0 : which,
                      which == ALL_RUNS ? count : which + 1,
                      g_array_new(FALSE, FALSE, sizeof(situation))};
    study s = {.run = &runs[sorting.first]};
    g_auto(slice) filters = slice_of_run(s.run, has_rate);
    g_autoptr(GArray) workloads = split_slice(filters, ~SITUATION_VARIES);
    for (guint i = 0; i < workloads->len; i++) {
        add_situations(&sorting, g_array_index(workloads, slice, i));
    }
    g_array_sort_with_data(sorting.situations, in_reading_order, (void *)s.run);
    s.count = sorting.situations->len;
    s.situations = (situation *)g_array_free(sorting.situations, FALSE);
    for (size_t i = 0; i < s.count; i++) {
        if (!s.usual ||
            distance_from_usual(s.run, &s.situations[i]) < distance_from_usual(s.run, s.usual)) {
            s.usual = &s.situations[i];
        }
    }
    return s;
}

void study_free(study *s) {
    for (size_t i = 0; i < s->count; i++) {
        g_ptr_array_unref(s->situations[i].estimators);
    }
    g_free(s->situations);
}

/* ---- Sizes ---- */

slice at_size(slice records, uint64_t size_bytes) {
    slice kept = {g_new(const record *, records.count + 1), 0};
    for (size_t i = 0; i < records.count; i++) {
        if (records.records[i]->at.size_bytes == size_bytes) {
            kept.records[kept.count++] = records.records[i];
        }
    }
    return kept;
}

/* Where the caches are unknown, sizes within a factor of 16 stand for each other. */
static bool same_level(const results *run, uint64_t a, uint64_t b) {
    const char *level = cache_level(run, a);
    bool known = *level && !g_str_has_prefix(level, "beyond");
    return g_str_equal(level, cache_level(run, b)) && (known || larger(a, b) / smaller(a, b) < 16);
}

slice main_sizes(const results *run, slice records) {
    slice sizes = distinct(records, AXIS_SIZE);
    size_t kept = 0, most = 0;
    for (size_t i = 0; i < sizes.count; i++) {
        const record *r = sizes.records[i];
        g_auto(slice) own = at_size(records, r->at.size_bytes);
        bool new_level =
            !kept || !same_level(run, sizes.records[kept - 1]->at.size_bytes, r->at.size_bytes);
        if (new_level || own.count > most) {
            kept += new_level;
            sizes.records[kept - 1] = r;
            most = own.count;
        }
    }
    sizes.count = kept;
    return sizes;
}

/* ---- Questions ---- */

/* The place value of the number's first digit. */
static double first_place(double value) {
    return pow(10, floor(log10(value)));
}

uint64_t keys_to_fill(uint64_t size_bytes, double rate) {
    double typical_bits = 1.55 * -log2(fmin(rate, HIGHEST_USEFUL_RATE));
    double keys = fmax(1, 8 * (double)size_bytes / typical_bits), place = first_place(keys);
    place /= floor(keys / place) * place < 0.9 * keys && place > 1 ? 10 : 1;
    return (uint64_t)(floor(keys / place) * place);
}

static double usual_rate(slice filters) {
    const double near = 2.5;
    double lowest = HIGHEST_USEFUL_RATE, highest = 0;
    for (size_t i = 0; i < filters.count; i++) {
        lowest = fmin(lowest, filters.records[i]->fpr.high);
        highest = fmax(highest, rate_of(filters.records[i]));
    }
    double rate = lowest > near * USUAL_RATE           ? lowest
                  : highest < USUAL_RATE / near / near ? highest
                                                       : USUAL_RATE;
    return ceil(rate / first_place(rate) - 1e-6) * first_place(rate);
}

question complete_question(const study *s, question q) {
    if (!s->usual) {
        return q;
    }
    q.rate = q.rate > 0 ? q.rate : usual_rate(s->usual->filters);
    g_auto(slice) sizes = main_sizes(s->run, s->usual->filters);
    double least = INFINITY;
    for (size_t i = 0, asked = q.keys; !asked && i < sizes.count; i++) {
        /* Machines may differ in their sizes, and all must be able to answer. */
        question tried = {keys_to_fill(sizes.records[i]->at.size_bytes, q.rate), q.rate};
        need n = need_for(s->usual, tried);
        g_auto(evidence) e = estimate(s->usual->estimators, &n);
        double off = fabs(log((double)sizes.records[i]->at.size_bytes / CLEAREST_SIZE)) +
                     (e.timed->len ? 0 : 100);
        q = off < least ? tried : q;
        least = fmin(least, off);
    }
    return q;
}

need need_for(const situation *where, question q) {
    /* Where no filter that takes inserts was measured, the reader must have a fixed set in mind. */
    bool all_static = true;
    for (size_t i = 0; i < where->filters.count; i++) {
        all_static &= where->filters.records[i]->at.updates == UPDATES_STATIC;
    }
    return (need){q.keys,
                  q.rate,
                  .miss_ns = NAN,
                  .hit_rate = where->at.hit_rate,
                  .updates = all_static ? UPDATES_STATIC : UPDATES_INSERTS,
                  .workload = where->at};
}
