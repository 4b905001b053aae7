#include "key_options.h"
#include "base/input.h"
#include "records/record.h"

#include <string.h>

static bool parse_delimiter(const char *typed, int *delimiter) {
    if (strcmp(typed, "none") == 0) {
        *delimiter = WHOLE_LINES;
    } else if (strcmp(typed, "tab") == 0 || strcmp(typed, "\\t") == 0) {
        *delimiter = '\t';
    } else if (strlen(typed) == 1 && !strchr("\"\r\n", *typed)) {
        *delimiter = (unsigned char)*typed;
    } else {
        return fail("--delimiter: '%s' is not one character such as ';', or tab or none", typed);
    }
    return true;
}

bool read_key_format(const arguments *args, key_input *source) {
    static const char *const types[] = {"strings", "integers", nullptr};
    static const char *const rules[] = {"csv", "none", nullptr};
    const char *delimiter = option(args, "delimiter");
    int type = 0, rule = -1;
    *source = (key_input){.column = option(args, "column")};
    if (!choice_option(args, "key-type", types, &type) ||
        !choice_option(args, "quoting", rules, &rule) ||
        (delimiter && !parse_delimiter(delimiter, &source->delimiter))) {
        return false;
    }
    source->integers = type == 1;
    source->quoting = rule < 0 ? QUOTING_USUAL : rule == 0 ? QUOTING_CSV : QUOTING_NONE;
    if (source->delimiter == WHOLE_LINES && source->quoting == QUOTING_CSV) {
        return fail("--delimiter none reads whole lines, so there are no cells for --quoting csv");
    }
    return source->delimiter != WHOLE_LINES || !(source->column || option(args, "probe-column")) ||
           fail("--delimiter none reads whole lines, so there is no column to choose");
}

static bool check_usage(const arguments *args, const key_input *format) {
    static const char *const dependent[] = {"probe-file", "key-type", "column", "delimiter",
                                            "quoting"};
    const char *keys = option(args, "key-file"), *probes = option(args, "probe-file");
    for (size_t i = 0; !keys && i < COUNT_OF(dependent); i++) {
        if (option(args, dependent[i])) {
            return fail("--%s needs --key-file", dependent[i]);
        }
    }
    if (!probes && option(args, "probe-column")) {
        return fail("--probe-column needs --probe-file");
    }
    if (is_standard_stream(keys) && is_standard_stream(probes)) {
        return fail("--key-file and --probe-file cannot both be standard input");
    }
    const char *generated = option(args, "keys");
    if (keys && generated && (format->integers || strcmp(generated, "strings") != 0)) {
        return fail("--keys %s generates keys; with --key-file, use --key-type strings or integers",
                    generated);
    }
    if (keys && option(args, "key-bytes")) {
        return fail("--key-bytes is the length of generated strings; a key file has its own");
    }
    return check_not_input(option(args, "out"), keys) &&
           check_not_input(option(args, "out"), probes);
}

/* Beside a file that is named as a table, the options for tables are not meant for a list. */
static bool is_the_list(const arguments *args, const char *path, const char *other) {
    return other && is_named_as_table(other) && !is_named_as_table(path) &&
           !is_standard_stream(path) && g_strcmp0(option(args, "delimiter"), "none") != 0;
}

bool applies_to_key_file(const arguments *args, const char *name) {
    return option(args, name) &&
           (!is_the_list(args, option(args, "key-file"), option(args, "probe-file")) ||
            (strcmp(name, "column") == 0 && option(args, "probe-column")));
}

int load_key_options(const arguments *args, session *s) {
    key_input format;
    if (!read_key_format(args, &format) || !check_usage(args, &format)) {
        return EXIT_USAGE;
    }
    const char *key_path = option(args, "key-file"), *probe_path = option(args, "probe-file");
    if (!key_path) {
        return EXIT_OK;
    }
    key_input keys = {.path = key_path,
                      .integers = format.integers,
                      .column = applies_to_key_file(args, "column") ? format.column : nullptr,
                      .delimiter = applies_to_key_file(args, "delimiter") ? format.delimiter : 0,
                      .quoting =
                          applies_to_key_file(args, "quoting") ? format.quoting : QUOTING_USUAL};
    key_input probes = format;
    if (option(args, "probe-column")) {
        probes.column = option(args, "probe-column");
    } else if (probe_path && is_the_list(args, probe_path, key_path)) {
        probes = (key_input){.integers = format.integers};
    }
    probes.path = probe_path;
    if (!key_file_load(&keys, probe_path ? &probes : nullptr, s->seed, &s->loaded)) {
        return EXIT_FAILED;
    }
    s->file = &s->loaded;
    return EXIT_OK;
}

int file_key_kind(const session *s) {
    return s->loaded.strings ? KEYS_FILE_STRINGS : KEYS_FILE_INTEGERS;
}
