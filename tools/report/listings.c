#include "listings.h"
#include "answer.h"

#include <math.h>

static const machine *machine_at(const GPtrArray *machines, guint i) {
    return machines->pdata[i];
}

static const results *run_at(const GPtrArray *machines, guint i) {
    return machine_at(machines, i)->study.run;
}

static void add_labels(table *t, const GPtrArray *machines) {
    for (guint i = 0; i < machines->len; i++) {
        table_headings(t, machine_at(machines, i)->label, NULL);
    }
}

/* ---- Points ---- */

/* The axes that get a column: the main ones, then any other that leaves its usual value. */
static GArray *shown_axes(const GPtrArray *machines) {
    GArray *shown = g_array_new(FALSE, FALSE, sizeof(axis));
    g_array_append_vals(shown, main_axes, COUNT_OF(main_axes));
    for (axis a = 0; a < AXIS_BACKEND; a++) {
        bool unusual = false;
        for (guint i = 0; i < machines->len; i++) {
            const results *run = run_at(machines, i);
            for (const record *r = run->records; r < run->records + run->count; r++) {
                unusual |= field_number(&fields[a], r) != fields[a].usual;
            }
        }
        if (unusual && a != AXIS_BITS && !is_main_axis(a)) {
            g_array_append_val(shown, a);
        }
    }
    return shown;
}

static void add_plain_number(table *t, double value) {
    table_number(t, value, "%s", as_number(value).text);
}

static void add_point(table *t, const record *r, const GArray *axes) {
    table_words(t, "%s", r->at.subject);
    add_plain_number(t, r->ns_per_key.value);
    table_number(t, r->ns_per_key.high / r->ns_per_key.low, "%s-%s",
                 as_number(r->ns_per_key.low).text, as_number(r->ns_per_key.high).text);
    add_plain_number(t, r->mkeys_per_s);
    table_number(t, r->fpr.value, "%s", as_measured_rate(r).text);
    table_number(t, r->fpr_model, "%s", as_percent(r->fpr_model).text);
    add_plain_number(t, r->real_bits_per_key);
    add_plain_number(t, (double)r->at.k);
    for (guint i = 0; i < axes->len; i++) {
        axis a = g_array_index(axes, axis, i);
        if (fields[a].type == FIELD_INTEGER || fields[a].type == FIELD_REAL) {
            table_number(t, field_number(&fields[a], r), "%s", axis_label(a, &r->at));
        } else {
            table_words(t, "%s", axis_label(a, &r->at));
        }
    }
    table_words(t, "%s", r->unstable);
}

table *points_table(const GPtrArray *machines) {
    g_autoptr(GArray) axes = shown_axes(machines);
    table *t = new_table("Every measured point");
    table_headings(t, machines->len > 1 ? "machine" : NULL, NULL);
    table_headings(t, "subject", "ns a key", "95% interval", "M keys/s", "rate", "promised",
                   "bits a key", "k", NULL);
    for (guint i = 0; i < axes->len; i++) {
        table_headings(t, as_axis_name(g_array_index(axes, axis, i)).text, NULL);
    }
    table_headings(t, "unstable because", NULL);
    for (guint i = 0; i < machines->len; i++) {
        const results *run = run_at(machines, i);
        for (const record *r = run->records; r < run->records + run->count; r++) {
            table_row(t);
            if (machines->len > 1) {
                table_words(t, "%s", machine_at(machines, i)->label);
            }
            add_point(t, r, axes);
        }
    }
    return t;
}

/* ---- Facts ---- */

static void append_scalar(GString *words, const json_t *value) {
    const json_t *level = json_object_get(value, "level");
    if (json_is_string(value)) {
        g_string_append(words, json_string_value(value));
    } else if (json_is_boolean(value)) {
        g_string_append(words, json_is_true(value) ? "yes" : "no");
    } else if (json_is_number(value)) {
        g_string_append_printf(words, "%.15g", json_number_value(value));
    } else if (level) {
        g_string_append_printf(words, "L%.0f %s", json_number_value(level),
                               as_bytes(json_number_value(json_object_get(value, "size"))).text);
    }
}

static void add_fact(table *t, const json_t *value) {
    g_autoptr(GString) words = g_string_new("");
    append_scalar(words, value);
    for (size_t i = 0; i < json_array_size(value); i++) {
        append_scalar(g_string_append(words, i ? "; " : ""), json_array_get(value, i));
    }
    table_words(t, "%s", words->str);
}

table *facts_table(const GPtrArray *machines) {
    table *t = new_table("Machine and build");
    table_headings(t, "fact", NULL);
    add_labels(t, machines);
    g_autoptr(GHashTable) seen = g_hash_table_new(g_str_hash, g_str_equal);
    for (guint i = 0; i < machines->len; i++) {
        const char *key;
        json_t *value;
        json_object_foreach (run_at(machines, i)->context, key, value) {
            if (g_hash_table_add(seen, (void *)key)) {
                table_row(t);
                table_words(t, "%s", key);
                for (guint column = 0; column < machines->len; column++) {
                    add_fact(t, json_object_get(run_at(machines, column)->context, key));
                }
            }
        }
    }
    return t;
}

/* ---- Machines ---- */

/* Machines differ in their caches, so their sizes are matched by level. */
static char *describe_by_level(const study *s, const situation *where) {
    const char *level = cache_level(s->run, where->at.size_bytes);
    g_autofree char *settings = describe_settings(&where->at, SITUATION_VARIES | VARY(AXIS_SIZE));
    bool known = *level && !g_str_has_prefix(level, "beyond");
    return g_strdup_printf("%s in %s", settings,
                           known ? level : as_bytes((double)where->at.size_bytes).text);
}

static void add_winner(table *t, const study *s, const situation *where, double rate) {
    g_auto(verdict) v = where ? judge(s, where, rate) : (verdict){0};
    if (v.count == 0) {
        table_words(t, "-");
        return;
    }
    const offer *o = &v.placings[0].offer;
    table_words(t, "%s%s, %s ns%s in %s", name_of(v.placings), v.standing.tied > 1 ? " (tied)" : "",
                as_number(o->ns_per_key.value).text, *o->timed->unstable ? "?" : "",
                as_bytes((double)where->at.size_bytes).text);
}

table *machines_table(const GPtrArray *machines, double rate) {
    table *t = new_table("What to use on each machine, at a rate of %s", as_percent(rate).text);
    table_headings(t, "when", NULL);
    add_labels(t, machines);
    g_autoptr(GPtrArray) rows = new_sentences();
    g_autoptr(GHashTable) cells = g_hash_table_new_full(g_str_hash, g_str_equal, NULL, g_free);
    for (guint i = 0; i < machines->len; i++) {
        const study *s = &machine_at(machines, i)->study;
        g_autoptr(GPtrArray) places = main_situations(s);
        for (guint j = 0; j < places->len; j++) {
            g_autofree char *when = describe_by_level(s, places->pdata[j]);
            const situation **row = g_hash_table_lookup(cells, when);
            if (!row) {
                row = g_new0(const situation *, machines->len);
                g_hash_table_insert(cells, when, (void *)row);
                g_ptr_array_add(rows, g_steal_pointer(&when));
            }
            row[i] = places->pdata[j];
        }
    }
    for (guint j = 0; j < rows->len; j++) {
        const situation **row = g_hash_table_lookup(cells, rows->pdata[j]);
        table_row(t);
        table_words(t, "%s", (const char *)rows->pdata[j]);
        for (guint i = 0; i < machines->len; i++) {
            add_winner(t, &machine_at(machines, i)->study, row[i], rate);
        }
    }
    return t;
}

void tell_machines(GPtrArray *sentences, const GPtrArray *machines) {
    const results *first = run_at(machines, 0);
    g_autoptr(GHashTable) by_name = g_hash_table_new(g_str_hash, g_str_equal);
    for (const record *r = first->records; r < first->records + first->count; r++) {
        g_hash_table_insert(by_name, (void *)point_name(&r->at), (void *)r);
    }
    for (guint i = 0; i < machines->len; i++) {
        const results *run = run_at(machines, i);
        double log_sum = 0;
        size_t shared = 0;
        for (const record *r = run->records; r < run->records + run->count; r++) {
            const record *yardstick = g_hash_table_lookup(by_name, point_name(&r->at));
            log_sum += yardstick ? log(yardstick->ns_per_key.value / r->ns_per_key.value) : 0;
            shared += yardstick != NULL;
        }
        g_autofree char *who =
            g_strdup_printf("%s (%s, %s)", machine_at(machines, i)->label, context_text(run, "cpu"),
                            context_text(run, "backend"));
        if (i == 0) {
            say(sentences, "%s is the yardstick.", who);
        } else if (shared) {
            say(sentences,
                "%s runs at %.2fx its speed, as the geometric mean of %zu shared points.", who,
                exp(log_sum / (double)shared), shared);
        } else {
            say(sentences, "%s shares no point with it; give both the same --sizes.", who);
        }
    }
}
