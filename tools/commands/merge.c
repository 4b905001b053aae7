#include "cli/command.h"
#include "filter_file.h"

#include <inttypes.h>
#include <limits.h>

static char *describe(const bb_filter *filter) {
    bb_options o = bb_options_of(filter);
    return g_strdup_printf("%s, k = %u, %zu bytes, %s hash, seed %" PRIu64,
                           bb_layout_name(o.layout), o.k, bb_size_bytes(filter),
                           bb_hash_name(o.hash), o.seed);
}

static bool add_part(bb_filter **whole, const filter_file *part, const char *first_name) {
    bb_status status = *whole ? bb_merge(*whole, part->filter) : bb_copy(part->filter, whole);
    if (status == BB_ERROR_MISMATCH) {
        g_autofree char *first = describe(*whole);
        g_autofree char *this = describe(part->filter);
        return fail("%s (%s) does not match %s (%s); build every part with the same options, "
                    "--count among them",
                    part->name, this, first_name, first);
    }
    return status == BB_OK || fail("%s: %s", part->name, bb_status_message(status));
}

/* bb_merge compares each part with the first alone, which may not say what its keys are. */
static bool check_key_form(const filter_file *part, bb_key_form *stated, bool *some_unstated) {
    bb_key_form form = bb_options_of(part->filter).key_form;
    if (form && *stated && form != *stated) {
        return fail("%s holds %s, but an earlier part holds %s", part->name, key_form_name(form),
                    key_form_name(*stated));
    }
    *stated = form ? form : *stated;
    *some_unstated = *some_unstated || !form;
    if (*stated && *some_unstated) {
        note("not every part says what its keys are; they must all be %s", key_form_name(*stated));
    }
    return true;
}

static int run(const arguments *args) {
    int status = check_filter_output(option(args, "out"));
    if (status != EXIT_OK) {
        return status;
    }
    bb_filter *whole = NULL;
    bb_key_form stated = BB_KEY_FORM_UNSTATED;
    bool ok = true, some_unstated = false;
    for (int i = 0; ok && i < args->file_count; i++) {
        filter_file part;
        ok = filter_file_open(args->files[i], &part) &&
             check_key_form(&part, &stated, &some_unstated) &&
             add_part(&whole, &part, input_name(args->files[0]));
        filter_file_close(&part);
    }
    ok = ok && save_filter(whole, option(args, "out"));
    bb_destroy(whole);
    return ok ? EXIT_OK : EXIT_FAILED;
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
        (const option_spec[]){{"out", "FILE.bb", "may be one of the parts; '-' is standard output"},
                              {0}},
    .run = run,
};
