#include "slice.h"
#include "base/random.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

void slice_free(slice *s) {
    g_free((void *)s->records);
    *s = (slice){0};
}

static slice with_room(size_t count) {
    return (slice){g_new(const record *, count + 1), 0};
}

bool same_on_axis(const point *a, const point *b, axis which) {
    const field *f = &fields[which];
    return f->type == FIELD_TEXT ? strcmp(field_text(f, a), field_text(f, b)) == 0
                                 : field_number(f, a) == field_number(f, b);
}

bool same_on_axes(const point *a, const point *b, unsigned axes) {
    for (axis i = 0; i < AXES; i++) {
        if ((axes & VARY(i)) && !same_on_axis(a, b, i)) {
            return false;
        }
    }
    return true;
}

uint64_t axes_key(const point *p, unsigned axes) {
    uint64_t key = 0;
    for (axis a = 0; a < AXES; a++) {
        const field *f = &fields[a];
        if ((axes & VARY(a)) && f->type == FIELD_TEXT) {
            key = scramble(g_quark_from_string(field_text(f, p)), key);
        } else if (axes & VARY(a)) {
            double value = field_number(f, p);
            uint64_t bits;
            memcpy(&bits, &value, sizeof bits);
            key = scramble(bits, key);
        }
    }
    return key;
}

slice slice_of_run(const results *run, record_test accept) {
    slice s = with_room(run->count);
    for (size_t i = 0; i < run->count; i++) {
        if (!accept || accept(&run->records[i])) {
            s.records[s.count++] = &run->records[i];
        }
    }
    return s;
}

slice slice_like(const results *run, const point *like, unsigned varying, record_test accept) {
    slice s = slice_of_run(run, accept);
    size_t kept = 0;
    for (size_t i = 0; i < s.count; i++) {
        if (same_on_axes(&s.records[i]->at, like, fixed_axes(like, varying))) {
            s.records[kept++] = s.records[i];
        }
    }
    s.count = kept;
    return s;
}

static void clear_slice(void *s) {
    slice_free(s);
}

GArray *split_by_key(slice from, uint64_t (*key_of)(const point *, unsigned), unsigned axes) {
    g_autoptr(GHashTable) by_key =
        g_hash_table_new_full(g_int64_hash, g_int64_equal, g_free, nullptr);
    g_autoptr(GPtrArray) parts = g_ptr_array_new();
    for (size_t i = 0; i < from.count; i++) {
        uint64_t key = key_of(&from.records[i]->at, axes);
        GPtrArray *part = g_hash_table_lookup(by_key, &key);
        if (!part) {
            part = g_ptr_array_new();
            g_ptr_array_add(parts, part);
            g_hash_table_insert(by_key, g_memdup2(&key, sizeof key), part);
        }
        g_ptr_array_add(part, (void *)from.records[i]);
    }
    GArray *slices = g_array_new(FALSE, FALSE, sizeof(slice));
    g_array_set_clear_func(slices, clear_slice);
    for (guint i = 0; i < parts->len; i++) {
        GPtrArray *part = parts->pdata[i];
        slice s = {.count = part->len};
        s.records = (const record **)g_ptr_array_free(part, FALSE);
        g_array_append_val(slices, s);
    }
    return slices;
}

GArray *split_slice(slice from, unsigned axes) {
    return split_by_key(from, axes_key, axes);
}

/* Larger filters count as slightly more usual, since layouts differ most there. */
double oddness(const point *p, unsigned axes) {
    double total = 0;
    for (axis a = 0; a < AXIS_BACKEND; a++) {
        double value = field_number(&fields[a], p), usual = fields[a].usual;
        if (axes & VARY(a)) {
            total += a == AXIS_SIZE ? -1e-3 * log2(value)
                                    : (value != usual) + fabs(value - usual) / (1 + value + usual);
        }
    }
    return total;
}

slice choose_slice(const results *run, unsigned varying, axis spread, record_test accept) {
    g_autoptr(GHashTable) firsts =
        g_hash_table_new_full(g_int64_hash, g_int64_equal, g_free, nullptr);
    const record *best = nullptr;
    double least = INFINITY;
    for (const record *r = run->records; r < run->records + run->count; r++) {
        unsigned fixed = fixed_axes(&r->at, varying);
        double odd = oddness(&r->at, fixed);
        if (odd >= least || (accept && !accept(r))) {
            continue;
        }
        uint64_t key = axes_key(&r->at, fixed);
        const record *first = g_hash_table_lookup(firsts, &key);
        if (spread == AXES || (first && !same_on_axis(&first->at, &r->at, spread))) {
            best = r;
            least = odd;
        } else if (!first) {
            g_hash_table_insert(firsts, g_memdup2(&key, sizeof key), (void *)r);
        }
    }
    return best ? slice_like(run, &best->at, varying, accept) : (slice){0};
}

static int by_value(const void *a, const void *b, void *f) {
    double x = field_number(f, *(const record *const *)a);
    double y = field_number(f, *(const record *const *)b);
    return (x > y) - (x < y);
}

slice distinct(slice from, axis a) {
    g_autoptr(GArray) parts = split_slice(from, VARY(a));
    GPtrArray *firsts = g_ptr_array_new();
    for (guint i = 0; i < parts->len; i++) {
        g_ptr_array_add(firsts, (void *)g_array_index(parts, slice, i).records[0]);
    }
    /* The sort is stable, and texts have no number, so they keep their order. */
    g_ptr_array_sort_with_data(firsts, by_value, (void *)&fields[a]);
    return (slice){(const record **)g_ptr_array_free(firsts, FALSE), parts->len};
}

const record *find_in(slice s, const char *subject, const point *like, unsigned matching) {
    for (size_t i = 0; i < s.count; i++) {
        const point *p = &s.records[i]->at;
        if ((!subject || strcmp(p->subject, subject) == 0) && same_on_axes(p, like, matching)) {
            return s.records[i];
        }
    }
    return nullptr;
}
