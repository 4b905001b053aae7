#include "results.h"

#include <errno.h>
#include <math.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

void results_add(results *run, const record *measured) {
    if (run->count == run->room) {
        run->room = 2 * run->room + 16;
        run->records = reallocate(run->records, run->room, sizeof *run->records);
    }
    run->records[run->count++] = *measured;
}

void results_free(results *run) {
    json_decref(run->context);
    free(run->records);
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
    json_t *string = json_string(value);
    if (!string) {
        char *ascii = allocate(strlen(value) + 1, 1);
        for (size_t i = 0; value[i]; i++) {
            ascii[i] = (char)((unsigned char)value[i] < 0x80 ? value[i] : '?');
        }
        string = json_string(ascii);
        free(ascii);
    }
    return string;
}

/* ---- Writing ---- */

static json_t *field_to_json(const field *f, const record *r) {
    if (f->type == FIELD_TEXT || f->type == FIELD_CHOICE) {
        return json_text(field_text(f, r));
    }
    double value = field_number(f, r);
    return f->type == FIELD_INTEGER ? json_integer((json_int_t)value)
           : isfinite(value)        ? json_real(value)
                                    : json_null();
}

static json_t *record_to_json(const record *r) {
    double ns = r->ns_per_key.value;
    json_t *row =
        json_pack("{ss ss sf sf ss}", "name", point_name(&r->at), "run_type", "iteration",
                  "real_time", ns, "cpu_time", ns * (double)r->at.threads, "time_unit", "ns");
    for (size_t i = 0; i < field_count; i++) {
        json_object_set_new(row, fields[i].name, field_to_json(&fields[i], r));
    }
    json_t *samples = json_array();
    for (size_t i = 0; i < r->repetitions; i++) {
        json_array_append_new(samples, json_real(r->samples[i]));
    }
    json_object_set_new(row, "samples_ns", samples);
    return row;
}

/* A record a line, which keeps the file small and lets grep and diff work on it. */
bool results_print(const results *run, FILE *out) {
    fputs("{\"context\": ", out);
    json_dumpf(run->context, out, JSON_INDENT(2) | JSON_REAL_PRECISION(6));
    fputs(",\n\"benchmarks\": [", out);
    for (size_t i = 0; i < run->count; i++) {
        json_t *row = record_to_json(&run->records[i]);
        fputs(i ? ",\n" : "\n", out);
        json_dumpf(row, out, JSON_COMPACT | JSON_REAL_PRECISION(6));
        json_decref(row);
    }
    fputs("\n]}\n", out);
    return fflush(out) == 0 && !ferror(out);
}

static bool replace_file(const results *run, const char *target) {
    const char *temporary = text("%s.%ld.tmp", target, (long)getpid());
    FILE *out = fopen(temporary, "wx");
    if (!out) {
        return false;
    }
    bool whole = results_print(run, out) && fsync(fileno(out)) == 0;
    whole = fclose(out) == 0 && whole && rename(temporary, target) == 0;
    int cause = errno;
    if (!whole) {
        unlink(temporary);
    }
    errno = cause;
    return whole;
}

bool results_save(const results *run) {
    /* An interrupt waits, so that it leaves no temporary file. */
    sigset_t all, before;
    sigfillset(&all);
    sigprocmask(SIG_BLOCK, &all, &before);
    char *linked = realpath(run->path, NULL);
    bool saved = replace_file(run, linked ? linked : run->path) ||
                 fail("cannot write %s: %s", run->path, strerror(errno));
    free(linked);
    sigprocmask(SIG_SETMASK, &before, NULL);
    return saved;
}

/* ---- Reading ---- */

static bool field_from_json(const field *f, const json_t *value, record *r) {
    const char *string = json_string_value(value);
    double number = json_is_number(value) ? json_number_value(value) : NAN;
    if (f->type == FIELD_TEXT) {
        set_field_text(f, r, text("%s", string ? string : ""));
        return string != NULL;
    }
    if (f->type == FIELD_CHOICE) {
        number = string ? find_choice(string, f->choices) : -1;
    }
    bool optional = f->type == FIELD_REAL && !f->option;
    bool valid = (number >= f->low && number < 0x1p63) || (optional && json_is_null(value));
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
    }
    bool timed = r->ns_per_key.value > 0 && r->ns_per_key.low > 0 && r->ns_per_key.high > 0;
    return timed && r->mkeys_per_s > 0 ? NULL : "ns_per_key";
}

static json_t *parse_file(const char *path) {
    FILE *in = fopen(path, "rb");
    struct stat info;
    if (!in || (fstat(fileno(in), &info) == 0 && S_ISDIR(info.st_mode))) {
        complain("cannot read %s: %s", path, strerror(in ? EISDIR : errno));
        if (in) {
            fclose(in);
        }
        return NULL;
    }
    /* Windows editors put a byte-order mark first. */
    int first = getc(in);
    if (first != 0xef || getc(in) != 0xbb || getc(in) != 0xbf) {
        ungetc(first, in);
    }
    json_error_t error;
    json_t *root = json_loadf(in, 0, &error);
    if (!root && first == EOF) {
        complain("%s is empty", path);
    } else if (!root && (first == 0xff || first == 0xfe || first == 0)) {
        complain("%s is UTF-16 or binary; results must be UTF-8 JSON", path);
    } else if (!root) {
        bool cut = json_error_code(&error) == json_error_premature_end_of_input ||
                   (first == '{' && feof(in));
        complain("%s %s (line %d: %s)", path, cut ? "is cut short" : "is not JSON", error.line,
                 error.text);
    }
    fclose(in);
    return root;
}

static bool results_from_json(json_t *root, results *run) {
    run->context = json_incref(json_object_get(root, "context"));
    json_t *rows = json_object_get(root, "benchmarks"), *row;
    double format = context_number(run, "format_version");
    if (strcmp(context_text(run, "generator"), "blockbloom") == 0 && format > RESULTS_FORMAT) {
        return fail("%s has the newer format version %g; this blockbloom reads version %d",
                    run->path, format, RESULTS_FORMAT);
    }
    if (strcmp(context_text(run, "generator"), "blockbloom") != 0 || format != RESULTS_FORMAT ||
        !json_is_array(rows)) {
        return fail("%s was not written by blockbloom bench", run->path);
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
    *run = (results){.path = path};
    json_t *root = parse_file(path);
    bool valid = root && results_from_json(root, run);
    json_decref(root);
    if (!valid) {
        results_free(run);
    }
    return valid;
}

bool results_read_measured(const char *path, results *run) {
    if (!results_read(path, run)) {
        return false;
    }
    if (run->count == 0) {
        results_free(run);
        return fail("%s holds no measurements", path);
    }
    if ((double)run->count < context_number(run, "points")) {
        note("%s is cut short at %zu of %.0f points; bench --resume finishes it", path, run->count,
             context_number(run, "points"));
    }
    return true;
}
