#include "slice.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

bool same_on_axis(const point *a, const point *b, axis which) {
    const field *f = &fields[which];
    return f->type == FIELD_TEXT ? strcmp(field_text(f, a), field_text(f, b)) == 0
                                 : field_number(f, a) == field_number(f, b);
}

static bool same_on(const point *a, const point *b, unsigned axes) {
    for (axis i = 0; i < AXES; i++) {
        if ((axes & VARY(i)) && !same_on_axis(a, b, i)) {
            return false;
        }
    }
    return true;
}

/* The strategy follows from the op and the threads, except in a build. */
static unsigned fixed_axes(const point *p, unsigned varying) {
    return ~(varying | (p->op == OP_BUILD ? 0 : VARY(AXIS_STRATEGY)));
}

slice slice_like(const results *run, const point *like, unsigned varying, record_test accept) {
    slice s = {allocate(run->count, sizeof(const record *)), 0};
    for (const record *r = run->records; r < run->records + run->count; r++) {
        if (same_on(&r->at, like, fixed_axes(like, varying)) && (!accept || accept(r))) {
            s.records[s.count++] = r;
        }
    }
    return s;
}

/* Larger filters count as more usual, since layouts differ most there. */
static double oddness(const point *p, unsigned fixed) {
    double total = 0;
    for (axis a = 0; a < AXIS_BACKEND; a++) {
        double value = field_number(&fields[a], p), usual = fields[a].usual;
        if (fixed & VARY(a)) {
            total += a == AXIS_SIZE ? -1e-3 * log2(value)
                                    : (value != usual) + fabs(value - usual) / (1 + value + usual);
        }
    }
    return total;
}

slice choose_slice(const results *run, unsigned varying, axis spread, record_test accept) {
    json_t *first_of_slice = json_object();
    const record *best = NULL;
    double least = INFINITY;
    for (size_t i = 0; i < run->count; i++) {
        const record *r = &run->records[i];
        unsigned fixed = fixed_axes(&r->at, varying);
        double odd = oddness(&r->at, fixed);
        if (odd >= least || (accept && !accept(r))) {
            continue;
        }
        double key[AXIS_BACKEND] = {0};
        for (axis a = 0; a < AXIS_BACKEND; a++) {
            key[a] = fixed & VARY(a) ? field_number(&fields[a], r) : 0;
        }
        const json_t *first = json_object_getn(first_of_slice, (const char *)key, sizeof key);
        if (spread == AXES ||
            (first && !same_on_axis(&run->records[json_integer_value(first)].at, &r->at, spread))) {
            best = r;
            least = odd;
        } else if (!first) {
            json_object_setn_new_nocheck(first_of_slice, (const char *)key, sizeof key,
                                         json_integer((json_int_t)i));
        }
    }
    json_decref(first_of_slice);
    return best ? slice_like(run, &best->at, varying, accept) : (slice){0};
}

void slice_free(slice *s) {
    free((void *)s->records);
    *s = (slice){0};
}

slice distinct(slice from, axis a) {
    slice s = {allocate(from.count, sizeof(const record *)), 0};
    for (size_t i = 0; i < from.count; i++) {
        const record *r = from.records[i];
        if (find_in(s, NULL, &r->at, VARY(a))) {
            continue;
        }
        size_t place = s.count++;
        for (; place > 0 &&
               field_number(&fields[a], s.records[place - 1]) > field_number(&fields[a], r);
             place--) {
            s.records[place] = s.records[place - 1];
        }
        s.records[place] = r;
    }
    return s;
}

const record *find_in(slice s, const char *subject, const point *like, unsigned matching) {
    for (size_t i = 0; i < s.count; i++) {
        const point *p = &s.records[i]->at;
        if (same_on(p, like, matching) && (!subject || strcmp(p->subject, subject) == 0)) {
            return s.records[i];
        }
    }
    return NULL;
}

const char *describe_fixed(const point *p, unsigned varying) {
    static const char *const before[AXIS_BACKEND] = {
        [AXIS_LOAD] = "filled to ", [AXIS_BATCH] = "batches of "};
    static const char *const after[AXIS_BACKEND] = {
        [AXIS_KEYS] = " keys",       [AXIS_KEY_BYTES] = " bytes a key",
        [AXIS_PAGES] = " pages",     [AXIS_NUMA] = " NUMA",
        [AXIS_FILTERS] = " filters", [AXIS_BITS] = " bits a key",
        [AXIS_LOAD] = "x capacity",  [AXIS_STRATEGY] = " filter",
        [AXIS_HIT_RATE] = " hits",   [AXIS_PROBES] = " probes",
        [AXIS_THREADS] = " threads", [AXIS_PLACEMENT] = " placement"};
    const char *words = varying & VARY(AXIS_OP) ? ""
                        : varying & VARY(AXIS_ACCESS)
                            ? axis_label(AXIS_OP, p)
                            : text("%s %s", axis_label(AXIS_ACCESS, p), axis_label(AXIS_OP, p));
    for (axis a = 0; a < AXIS_BACKEND; a++) {
        bool told = a == AXIS_BITS || field_number(&fields[a], p) != fields[a].usual;
        if (told && a != AXIS_OP && a != AXIS_ACCESS && (fixed_axes(p, varying) & VARY(a))) {
            words = text("%s%s%s%s%s", words, *words ? ", " : "", before[a] ? before[a] : "",
                         axis_label(a, p), after[a] ? after[a] : "");
        }
    }
    return words;
}

const char *describe_size(const results *run, uint64_t size_bytes) {
    const char *size = format_bytes((double)size_bytes);
    bool has_caches = false;
    for (int level = 1; level <= 3; level++) {
        has_caches |= context_cache(run, level) > 0;
        if (size_bytes <= context_cache(run, level)) {
            return text("%s (L%d)", size, level);
        }
    }
    return has_caches ? text("%s (DRAM)", size) : size;
}

const char *describe_rate(const record *r) {
    return isnan(r->fpr.value)
               ? "-"
               : text("%s%s", r->fpr_is_upper_bound ? "<" : "", format_percent(r->fpr.value));
}

bool is_layout_record(const record *r) {
    return is_plain_layout(&r->at);
}
