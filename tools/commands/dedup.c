#include "key_options.h"
#include "shell/capacity.h"
#include "shell/sieve.h"

#include <errno.h>
#include <math.h>
#include <signal.h>

/* Far below build's, since here a false positive is a line that is lost. */
constexpr double USUAL_RATE = 1e-6;

typedef struct {
    const arguments *args;
    double count, fpr; /* 0 if not given */
    held_file file;
    filter_file own;
    sieve_job job;
} dedup;

static bool read_options(dedup *d) {
    const arguments *args = d->args;
    double nanoseconds = 60e9;
    key_input *source = &d->job.source;
    if (!read_key_format(args, source) || !labels_from_options(args, source, &d->job.labels) ||
        !quantity_option(args, "count", UNIT_COUNT, 1, 0x1p53, &d->count) ||
        !quantity_option(args, "fpr", UNIT_RATE, 0, 1, &d->fpr) ||
        !quantity_option(args, "save-every", UNIT_TIME, 1e9, 1e15, &nanoseconds)) {
        return false;
    }
    d->job.seconds_between_saves = nanoseconds / 1e9;
    source->path = args->file_count > 1 ? args->files[1] : "-";
    return check_not_input("-", source->path);
}

/* A false positive in any of them loses a line too. */
static bool open_others(dedup *d) {
    filter_set *others = &d->job.others;
    bool ok = filter_set_open(d->args, nullptr, d->job.source.path, FILTER_COPIED, &d->job.labels,
                              others);
    for (size_t i = 0; ok && i < others->count; i++) {
        const filter_file *other = &others->files[i];
        key_limit room = limit_of(other->filter, other->name, "it would drop too many new lines");
        ok = check_capacity(&room, other->filter);
    }
    return ok;
}

/* dedup stops by the rate of the very bits, which at the count is above the expected one half the
 * time. The margin is for that, and is wide because a few full blocks can sway a low rate. */
static bool save_new_filter(dedup *d, int *cause) {
    const key_labels *labels = &d->job.labels;
    bb_options options = {.capacity = (uint64_t)(1.01 * d->count + 4 * doubt_in(d->count)),
                          .fpr = d->fpr > 0 ? d->fpr : USUAL_RATE,
                          .key_form = labels->form ? labels->form : BB_KEY_FORM_BYTES,
                          .lowercased = labels->lowercased};
    if (!create_filter(&options, &d->own.copy)) {
        return false;
    }
    d->own.filter = d->own.copy;
    *cause = try_save_held_file(&d->file, write_filter, d->own.filter);
    return *cause == EEXIST || check_saved(d->file.path, *cause);
}

/* The same command line must serve the first run and the later ones. */
static bool check_options_match(dedup *d) {
    const char *path = d->file.path;
    float stated = bb_options_of(d->own.filter).stated_fpr;
    if (stated > 0 && d->fpr > 0 && fabs(d->fpr - stated) > 1e-6 * stated) {
        return fail("--fpr %s: %s was made for %s, which cannot change", option(d->args, "fpr"),
                    path, as_percent(stated).text);
    }
    d->job.fpr = stated > 0 ? stated : d->fpr > 0 ? d->fpr : HIGHEST_UNSTATED_RATE;
    if (stated == 0 && d->fpr == 0) {
        note("%s does not say what rate it was made for, so up to half of the new lines may be "
             "dropped as it fills; --fpr sets a limit",
             path);
    }
    double room = (double)capacity_at(d->own.filter, d->job.fpr);
    return d->count <= room + doubt_in(room) ||
           fail(
               "--count %s: %s has room for %s keys, and cannot grow; go on in a second file, with "
               "--also %s",
               option(d->args, "count"), path, as_count(room).text, path);
}

/* A new file is saved at once, which claims its name. If another run was quicker, it is theirs that
 * this one waits for and goes on with. */
static bool open_own(dedup *d) {
    const char *path = d->file.path;
    while (d->file.seen.st_size == 0) {
        int cause = 0;
        if (d->count == 0) {
            return fail("%s %s; give --count, the most distinct keys that it is to hold", path,
                        d->file.lock < 0 ? "is not there" : "is empty");
        }
        if (!save_new_filter(d, &cause)) {
            return false;
        }
        if (!cause) {
            return check_options_match(d);
        }
        filter_file_close(&d->own);
        release_file(&d->file);
        if (!hold_file(path, true, &d->file)) {
            return false;
        }
    }
    return filter_file_open(path, FILTER_COPIED, &d->own) &&
           check_not_static(&d->own, "give it to --also, and name a new file for the new keys") &&
           follow_labels(&d->job.labels, &d->own) && check_options_match(d);
}

static int run(const arguments *args) {
    dedup d = {.args = args, .file.lock = -1};
    int status = read_options(&d) ? hold_for_update(args->files[0], &d.file) : EXIT_USAGE;
    int stop_signal = 0;
    if (status == EXIT_OK) {
        bool ok = check_can_read(d.job.source.path) && open_others(&d) && open_own(&d);
        d.job.filter = d.own.copy;
        d.job.file = &d.file;
        apply_labels(&d.job.labels, &d.job.source);
        status = ok && run_sieve(&d.job, &stop_signal) ? EXIT_OK : EXIT_FAILED;
    }
    filter_set_close(&d.job.others);
    filter_file_close(&d.own);
    release_file(&d.file);
    if (stop_signal) { /* so that the shell sees what ended the run */
        signal(stop_signal, SIG_DFL);
        raise(stop_signal);
    }
    return status;
}

const command dedup_command = {
    .name = "dedup",
    .summary = "Print each line whose key is new, and remember it in a filter",
    .operands = "[OPTIONS] FILTER.bb [FILE|-]",
    .example = "blockbloom dedup --count 100M seen.bb found.txt > new.txt",
    .fewest_files = 1,
    .most_files = 2,
    .missing = "the filter",
    .options =
        (const option_spec[]){
            {"count", "N", "the most distinct keys; needed if the filter is not there yet"},
            {"fpr", "RATE", "the highest chance that a new line is dropped (default 1e-6)"},
            ALSO_OPTION,
            {"save-every", "TIME", "between saves while it runs (default 60s)"},
            IGNORE_CASE_OPTION,
            KEY_FORMAT_OPTIONS,
            {0}},
    .run = run,
};
