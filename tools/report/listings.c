#include "listings.h"

#include <math.h>

static const machine *machine_at(const GPtrArray *machines, guint i) {
    return machines->pdata[i];
}

static const results *run_at(const GPtrArray *machines, guint i) {
    return machine_at(machines, i)->study.run;
}

static void add_labels(table *t, const GPtrArray *machines) {
    for (guint i = 0; i < machines->len; i++) {
        table_headings(t, machine_at(machines, i)->label, nullptr);
    }
}

/* ---- Points ---- */

/* These have a column each. The others share one, which names those that are not as usual. */
static const axis main_axes[] = {AXIS_OP, AXIS_ACCESS, AXIS_SIZE, AXIS_THREADS, AXIS_BACKEND};

static void add_plain_number(table *t, double value) {
    table_number(t, value, "%s", as_number(value).text);
}

static void add_point(table *t, const record *r) {
    table_words(t, "%s", r->at.subject);
    table_number(t, r->ns_per_key.value, "%s%s", as_number(r->ns_per_key.value).text,
                 *r->unstable ? "?" : "");
    table_number(t, r->ns_per_key.low, "%s-%s", as_number(r->ns_per_key.low).text,
                 as_number(r->ns_per_key.high).text);
    add_plain_number(t, r->mkeys_per_s);
    table_number(t, r->fpr.value, "%s", as_measured_rate(r).text);
    table_number(t, r->fpr_model, "%s", as_percent(r->fpr_model).text);
    add_plain_number(t, r->real_bits_per_key);
    add_plain_number(t, (double)r->at.k);
    unsigned shown = VARY(AXIS_BITS);
    for (size_t i = 0; i < COUNT_OF(main_axes); i++) {
        axis a = main_axes[i];
        shown |= VARY(a);
        if (fields[a].type == FIELD_INTEGER || fields[a].type == FIELD_REAL) {
            table_number(t, field_number(&fields[a], r), "%s", axis_label(a, &r->at));
        } else {
            table_words(t, "%s", axis_label(a, &r->at));
        }
    }
    g_autofree char *others = describe_settings(&r->at, shown);
    table_words(t, "%s", others);
    table_words(t, "%s", r->unstable);
}

table *points_table(const GPtrArray *machines) {
    table *t = new_table("Every measured point");
    table_headings(t, machines->len > 1 ? "machine" : nullptr, nullptr);
    table_headings(t, "subject", "ns a key", "95% interval", "M keys/s", "rate", "promised",
                   "bits a key", "k", nullptr);
    for (size_t i = 0; i < COUNT_OF(main_axes); i++) {
        table_headings(t, as_axis_name(main_axes[i]).text, nullptr);
    }
    table_headings(t, "other settings", "unstable because", nullptr);
    t->note = KEY_TO_MARKS;
    for (guint i = 0; i < machines->len; i++) {
        const results *run = run_at(machines, i);
        for (const record *r = run->records; r < run->records + run->count; r++) {
            table_row(t);
            if (machines->len > 1) {
                table_words(t, "%s", machine_at(machines, i)->label);
            }
            add_point(t, r);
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
    table_headings(t, "fact", nullptr);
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

/* The layouts' library calls with the run's leading backend, by all that describes the work. */
static GHashTable *comparable_points(const results *run) {
    GHashTable *points = g_hash_table_new(g_str_hash, g_str_equal);
    const char *backend = leading_backend(run);
    for (const record *r = run->records; r < run->records + run->count; r++) {
        if (r->at.kind == KIND_LAYOUT && g_strcmp0(instruction_set(run, r), backend) == 0) {
            point named = r->at;
            g_autofree char *subject = g_strdup_printf("%s:%u", named.layout, (unsigned)named.k);
            named.subject = subject;
            g_hash_table_insert(points, (void *)point_name(&named), (void *)r);
        }
    }
    return points;
}

void tell_machine_speeds(GPtrArray *sentences, const GPtrArray *machines) {
    g_autoptr(GHashTable) yardsticks = comparable_points(run_at(machines, 0));
    for (guint i = 0; i < machines->len; i++) {
        const results *run = run_at(machines, i);
        g_autoptr(GHashTable) own = comparable_points(run);
        double log_sum = 0;
        size_t shared = 0;
        GHashTableIter next;
        g_hash_table_iter_init(&next, own);
        for (void *name, *r; g_hash_table_iter_next(&next, &name, &r);) {
            const record *yardstick = g_hash_table_lookup(yardsticks, name);
            log_sum +=
                yardstick ? log(yardstick->ns_per_key.value / ((const record *)r)->ns_per_key.value)
                          : 0;
            shared += yardstick != nullptr;
        }
        g_autofree char *who = g_strdup_printf("%s (%s, %s)", machine_at(machines, i)->label,
                                               context_text(run, "cpu"), leading_backend(run));
        if (i == 0) {
            say(sentences, "%s is the yardstick.", who);
        } else if (shared) {
            say(sentences,
                "%s runs the layouts at %.2fx its speed, as the geometric mean of %zu shared "
                "points.",
                who, exp(log_sum / (double)shared), shared);
        } else {
            say(sentences, "%s shares no point of a layout with it; give both the same --sizes.",
                who);
        }
    }
}
