#include "key_options.h"
#include "shell/capacity.h"
#include "shell/filter_output.h"
#include "shell/key_labels.h"

#include <inttypes.h>
#include <limits.h>

typedef struct {
    const arguments *args;
    filter_file whole; /* starts as the first part */
    key_labels labels;
    float stated_fpr; /* the lowest of the parts' */
} merger;

static char *describe(const bb_filter *filter) {
    bb_options o = bb_options_of(filter);
    return g_strdup_printf("%s, k = %u, %zu bytes, %s hash, seed %" PRIu64,
                           bb_layout_name(o.layout), o.k, bb_size_bytes(filter),
                           bb_hash_name(o.hash), o.seed);
}

static bool open_part(merger *m, const char *path, filter_access access, filter_file *part) {
    if (!filter_file_open(path, access, part) ||
        !check_not_static(part, "build one from all the keys, or ask several with query --also") ||
        !follow_labels(&m->labels, part)) {
        return false;
    }
    float stated = bb_options_of(part->filter).stated_fpr;
    if (stated > 0 && (m->stated_fpr == 0 || stated < m->stated_fpr)) {
        m->stated_fpr = stated;
    }
    return true;
}

static bool add_part(merger *m, const filter_file *part) {
    bb_status status = bb_merge(m->whole.copy, part->filter);
    if (status == BB_ERROR_MISMATCH) {
        g_autofree char *first = describe(m->whole.filter);
        g_autofree char *this = describe(part->filter);
        return fail("%s (%s) does not match %s (%s); build every part with the same options, "
                    "--count among them",
                    part->name, this, m->whole.name, first);
    }
    return status == BB_OK ? check_unchanged(part)
                           : fail("%s: %s", part->name, bb_status_message(status));
}

static bool merge_parts(merger *m) {
    bool ok = open_part(m, m->args->files[0], FILTER_COPIED, &m->whole);
    for (int i = 1; ok && i < m->args->file_count; i++) {
        filter_file part;
        ok = open_part(m, m->args->files[i], FILTER_MAPPED, &part) && add_part(m, &part);
        filter_file_close(&part);
    }
    return ok;
}

/* A part that does not say what its keys are may hold the other type, and query would refuse to
 * look for those in a filter that states one. */
static bb_key_form form_of_whole(const key_labels *labels) {
    if (labels->unstated && labels->form_from) {
        note("%s does not say what its keys are, so neither will the whole; if they are all %s, "
             "give --key-type",
             labels->unstated, key_form_name(labels->form));
        return BB_KEY_FORM_UNSTATED;
    }
    return labels->form;
}

/* After "--out *.bb", the first part stands where the output's name was forgotten. */
static bool check_keeps_keys(const arguments *args, const held_file *out, const bb_filter *whole) {
    return option(args, "force") || !option_precedes_file(args, "out") ||
           !would_lose_keys(out, whole) ||
           fail("--out %s has keys that the parts after it lack; if it is a part, name the output "
                "first, or else give --force to replace it",
                out->path);
}

static bool save_whole(const merger *m, held_file *out) {
    const bb_filter *bits = m->whole.filter, *whole;
    bb_options options = bb_options_of(bits);
    options.key_form = form_of_whole(&m->labels);
    options.stated_fpr = m->stated_fpr;
    bb_handle handle;
    bb_status status =
        bb_wrap_read_only(&options, bb_data(bits), bb_size_bytes(bits), &handle, &whole);
    if (status != BB_OK) {
        return fail("%s: %s", m->whole.name, bb_status_message(status));
    }
    key_limit room =
        limit_of(whole, "the merged filter", "build each part with the --count of the whole");
    return check_keeps_keys(m->args, out, whole) && check_capacity(&room, whole) &&
           save_filter(whole, out);
}

static int run(const arguments *args) {
    merger m = {.args = args};
    key_input format;
    if (!read_key_format(args, &format) || !labels_from_options(args, &format, &m.labels)) {
        return EXIT_USAGE;
    }
    held_file out;
    int status = hold_output(args, &out);
    if (status == EXIT_OK && !(merge_parts(&m) && save_whole(&m, &out))) {
        status = EXIT_FAILED;
    }
    filter_file_close(&m.whole);
    release_file(&out);
    return status;
}

const command merge_command = {
    .name = "merge",
    .summary = "Join filters that were built with the same options",
    .operands = "FILTER.bb... --out FILTER.bb",
    .example = "blockbloom merge monday.bb tuesday.bb --out week.bb",
    .fewest_files = 1,
    .most_files = INT_MAX,
    .missing = "a filter",
    .options =
        (const option_spec[]){
            {"out", "FILE.bb", "may be one of the parts; '-' is standard output"},
            {"force", nullptr, "replace --out even if it is no filter, or seems to be a part"},
            {"key-type", "TYPE", "strings or integers: what the parts hold, if some do not say"},
            {0}},
    .run = run,
};
