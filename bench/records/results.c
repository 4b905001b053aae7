#include "results.h"

#include <math.h>
#include <stdlib.h>

void results_add(results *run, const record *measured) {
    if (run->count == run->room) {
        run->room = 2 * run->room + 16;
        run->records = g_renew(record, run->records, run->room);
    }
    run->records[run->count++] = *measured;
}

void results_free(results *run) {
    json_decref(run->context);
    g_free(run->records);
    *run = (results){0};
}

const char *context_text(const results *run, const char *key) {
    const char *value = json_string_value(json_object_get(run->context, key));
    return value ? value : "";
}

double context_number(const results *run, const char *key) {
    return json_number_value(json_object_get(run->context, key));
}

uint64_t context_cache(const results *run, int level) {
    size_t i;
    json_t *cache;
    json_array_foreach (json_object_get(run->context, "caches"), i, cache) {
        if (json_integer_value(json_object_get(cache, "level")) == level) {
            return (uint64_t)json_integer_value(json_object_get(cache, "size"));
        }
    }
    return 0;
}

json_t *json_text(const char *value) {
    g_autofree char *valid = g_utf8_make_valid(value, -1);
    return json_string(valid);
}

/* What was measured has no more than six digits worth keeping. */
static double rounded(double value) {
    char digits[G_ASCII_DTOSTR_BUF_SIZE];
    return g_ascii_strtod(g_ascii_formatd(digits, sizeof digits, "%.6g", value), nullptr);
}

static json_t *field_to_json(const field *f, const record *r) {
    if (f->type == FIELD_TEXT || f->type == FIELD_CHOICE) {
        return json_text(field_text(f, r));
    }
    double value = field_number(f, r);
    return f->type == FIELD_INTEGER ? json_integer((json_int_t)value)
           : isfinite(value)        ? json_real(f->option ? value : rounded(value))
                                    : json_null();
}

static json_t *record_to_json(const record *r) {
    /* For a thousand keys, since compare.py prints whole units and knows none below a nanosecond.
     */
    double ns = 1000 * r->ns_per_key.value;
    json_t *row = json_pack("{ss ss sf sf ss}", "name", point_name(&r->at), "run_type", "iteration",
                            "real_time", rounded(ns), "cpu_time",
                            rounded(ns * (double)r->at.threads), "time_unit", "ns");
    for (size_t i = 0; i < field_count; i++) {
        json_object_set_new(row, fields[i].name, field_to_json(&fields[i], r));
    }
    json_t *samples = json_array();
    for (size_t i = 0; i < r->repetitions; i++) {
        json_array_append_new(samples, json_real(rounded(r->samples[i])));
    }
    json_object_set_new(row, "samples_ns", samples);
    return row;
}

static int append(const char *piece, size_t size, void *text) {
    g_string_append_len(text, piece, (gssize)size);
    return 0;
}

/* A record a line, which keeps the file small and lets grep and diff work on it. */
char *results_to_json(const results *run) {
    GString *out = g_string_new("{\"context\": ");
    json_dump_callback(run->context, append, out, JSON_INDENT(2) | JSON_REAL_PRECISION(6));
    g_string_append(out, ",\n\"benchmarks\": [");
    for (size_t i = 0; i < run->count; i++) {
        json_t *row = record_to_json(&run->records[i]);
        g_string_append(out, i ? ",\n" : "\n");
        json_dump_callback(row, append, out, JSON_COMPACT | JSON_REAL_PRECISION(15));
        json_decref(row);
    }
    return g_string_free(g_string_append(out, "\n]}\n"), false);
}
