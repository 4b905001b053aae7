#include "base/input.h"
#include "results.h"

#include <math.h>
#include <string.h>

static bool field_from_json(const field *f, const json_t *value, record *r) {
    const char *string = json_string_value(value);
    double number = json_is_number(value) ? json_number_value(value) : NAN;
    if (f->type == FIELD_TEXT) {
        set_field_text(f, r, g_intern_string(string ? string : ""));
        return string != nullptr;
    }
    if (f->type == FIELD_CHOICE) {
        number = string ? find_choice(string, f->choices) : -1;
    }
    bool may_be_unknown = f->type == FIELD_REAL && !f->option;
    bool valid = (number >= f->low && number < 0x1p63) || (may_be_unknown && json_is_null(value));
    set_field_number(f, r, valid ? number : 0);
    return valid;
}

/* Returns the name of a field that is missing or wrong, or NULL. */
static const char *record_from_json(const json_t *row, record *r) {
    for (size_t i = 0; i < field_count; i++) {
        const json_t *value = json_object_get(row, fields[i].name);
        if ((value || !fields[i].optional) && !field_from_json(&fields[i], value, r)) {
            return fields[i].name;
        }
    }
    complete_record(r);
    const json_t *samples = json_object_get(row, "samples_ns");
    r->repetitions = smaller(json_array_size(samples), MAX_SAMPLES);
    for (size_t i = 0; i < r->repetitions; i++) {
        r->samples[i] = json_number_value(json_array_get(samples, i));
        if (!(r->samples[i] > 0)) {
            return "samples_ns";
        }
    }
    bool timed = r->ns_per_key.value > 0 && r->ns_per_key.low > 0 && r->ns_per_key.high > 0;
    return timed && r->mkeys_per_s > 0 ? nullptr : "ns_per_key";
}

/* Stops early at a file that is no text, which may have no end. */
static bool read_text(input *in, GString *text) {
    char piece[65536];
    size_t size;
    do {
        if (!input_read(in, piece, sizeof piece, &size)) {
            return false;
        }
        g_string_append_len(text, piece, (gssize)size);
        const char *format = foreign_format(text->str, text->len);
        if (format || memchr(piece, 0, size)) {
            return fail("%s %s", in->name,
                        format ? format : "is UTF-16 or binary; results must be UTF-8 JSON");
        }
    } while (size > 0);
    return text->len > 0 || fail("%s is empty", in->name);
}

static json_t *parse_file(const char *path) {
    input in;
    g_autoptr(GString) text = g_string_new("");
    bool whole = input_open(path, &in) && read_text(&in, text);
    input_close(&in);
    if (!whole) {
        return nullptr;
    }
    /* Windows editors put a byte-order mark first. */
    const char *start = text->str + (g_str_has_prefix(text->str, "\xef\xbb\xbf") ? 3 : 0);
    json_error_t error;
    json_t *root = json_loads(start, JSON_REJECT_DUPLICATES, &error);
    if (!root) {
        bool cut = json_error_code(&error) == json_error_premature_end_of_input ||
                   (*start == '{' && (size_t)error.position == strlen(start));
        complain("%s %s (line %d: %s)", in.name, cut ? "is cut short" : "is not JSON", error.line,
                 error.text);
    }
    return root;
}

static bool results_from_json(json_t *root, results *run) {
    run->context = json_incref(json_object_get(root, "context"));
    json_t *rows = json_object_get(root, "benchmarks"), *row;
    double format = context_number(run, "format_version");
    if (strcmp(context_text(run, "generator"), "blockbloom") != 0) {
        return fail("%s was not written by blockbloom bench", run->path);
    }
    if (format > (double)RESULTS_FORMAT) {
        return fail("%s has the newer format version %g; this blockbloom reads version %d",
                    run->path, format, RESULTS_FORMAT);
    }
    if (format != (double)RESULTS_FORMAT || !json_is_array(rows)) {
        return fail("%s has no valid \"%s\"", run->path,
                    json_is_array(rows) ? "format_version" : "benchmarks");
    }
    size_t i;
    json_array_foreach (rows, i, row) {
        record r = usual_record();
        const char *wrong = record_from_json(row, &r);
        if (wrong) {
            return fail("%s: result %zu has no valid \"%s\"", run->path, i + 1, wrong);
        }
        results_add(run, &r);
    }
    return true;
}

bool results_read(const char *path, results *run) {
    *run = (results){.path = input_name(path)};
    json_t *root = parse_file(path);
    bool valid = root && results_from_json(root, run);
    json_decref(root);
    if (!valid) {
        results_free(run);
    }
    return valid;
}

bool is_cut_short(const results *run) {
    return (double)run->count < context_number(run, "points");
}

char *describe_failures(const results *run) {
    GString *names = g_string_new("");
    size_t i;
    json_t *name;
    json_array_foreach (json_object_get(run->context, "failed"), i, name) {
        if (json_is_string(name)) {
            g_string_append_printf(names, "%s%s", names->len ? ", " : "", json_string_value(name));
        }
    }
    const bool any = names->len > 0;
    g_string_prepend(names, "Failed and left out, for losing keys or having no room for them: ");
    return g_string_free(names, !any);
}

bool results_read_measured(const char *path, results *run) {
    if (!results_read(path, run)) {
        return false;
    }
    if (run->count == 0) {
        results_free(run);
        return fail("%s holds no measurements", input_name(path));
    }
    if (is_cut_short(run)) {
        note("%s is cut short at %zu of %.0f points; bench --resume finishes it", run->path,
             run->count, context_number(run, "points"));
    }
    return true;
}
