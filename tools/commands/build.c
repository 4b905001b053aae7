#include "key_options.h"
#include "shell/capacity.h"
#include "shell/filter_output.h"
#include "shell/key_files.h"
#include "shell/key_labels.h"
#include "shell/spool.h"

#include <limits.h>
#include <math.h>

typedef struct {
    const arguments *args;
    key_input format;
    bb_options options; /* with no capacity if --count was not given */
    bb_filter *filter;
    spool *waiting; /* NULL with --count */
    key_limit room;
    uint64_t lines;
} builder;

/* The library numbers both from 1, and takes 0 as its own choice. */
static bool read_layout_and_hash(const arguments *args, bb_options *options) {
    const char *layouts[32] = {0}, *hashes[32] = {0};
    for (unsigned i = 0; i + 1 < COUNT_OF(layouts); i++) {
        layouts[i] = bb_layout_name((bb_layout)(i + 1));
        hashes[i] = bb_hash_name((bb_hash_id)(i + 1));
    }
    int layout = -1, hash = -1;
    bool valid = choice_option(args, "layout", layouts, &layout) &&
                 choice_option(args, "hash", hashes, &hash);
    options->layout = (bb_layout)(layout + 1);
    options->hash = (bb_hash_id)(hash + 1);
    return valid;
}

/* A small filter hashes as the real one will, and shows at once what cannot be made. */
static bb_options small_like(bb_options options) {
    options.capacity = 1000;
    options.size_bytes = smaller(options.size_bytes, 4 * KIB);
    return options;
}

static bool check_combination(const bb_options *options) {
    bb_options small = small_like(*options);
    bb_status status = bb_plan_filter(&small, &(bb_plan){0});
    const char *name = status == BB_ERROR_K      ? "k"
                       : status == BB_ERROR_SEED ? "seed"
                       : status == BB_ERROR_HASH ? "hash"
                                                 : NULL;
    return !name || fail("--%s: %s", name, bb_status_message(status));
}

static bool read_options(const arguments *args, const key_input *format, bb_options *options) {
    double count = 0, size = 0, k = 0;
    *options =
        (bb_options){.fpr = option(args, "size") ? 0 : 0.01,
                     .lowercased = format->lowercase,
                     .key_form = format->integers ? BB_KEY_FORM_INTEGERS : BB_KEY_FORM_BYTES};
    if (!check_not_both(args, "fpr", "size") ||
        !quantity_option(args, "fpr", UNIT_RATE, 0, 1, &options->fpr) ||
        !quantity_option(args, "count", UNIT_COUNT, 1, 0x1p53, &count) ||
        !quantity_option(args, "size", UNIT_BYTES, 8, (double)BB_MAX_SIZE_BYTES, &size) ||
        !quantity_option(args, "k", UNIT_COUNT, 1, BB_MAX_K, &k) ||
        !word_option(args, "seed", &options->seed)) {
        return false;
    }
    options->capacity = (uint64_t)count;
    options->size_bytes = (uint64_t)size;
    options->k = (unsigned)k;
    return read_layout_and_hash(args, options) && check_combination(options);
}

static bool take_batch(void *context, const key_batch *batch) {
    builder *b = context;
    if (b->waiting) {
        return spool_add(b->waiting, batch->keys);
    }
    bb_insert_batch(b->filter, batch->keys);
    return count_lines(&b->room, b->filter, batch->keys.count);
}

static bool take_files(builder *b) {
    return read_key_files(b->format, b->args->files, b->args->file_count, take_batch, b, &b->lines);
}

static const char *input_of(const builder *b) {
    return key_files_name(b->args->files, b->args->file_count);
}

static bool fill_from_spool(builder *b, double capacity, bb_stats *stats) {
    bb_options options = b->options;
    options.capacity = (uint64_t)ceil(capacity);
    g_clear_pointer(&b->filter, bb_destroy);
    if (!create_filter(&options, &b->filter) || !spool_insert_into(b->waiting, b->filter)) {
        return false;
    }
    *stats = bb_estimate(b->filter);
    return true;
}

/* Sizes for the lines, and again if the filter shows that many were repeats. Chance puts the rate
 * of the very bits above the expected one half the time; the margin makes that rare, and the loop
 * mends it. */
static bool build_to_fit(builder *b) {
    double lines = (double)b->lines, margin = b->options.fpr > 0 ? 3 * sqrt(lines) : 0;
    double capacity = lines + margin;
    bb_stats stats;
    bool ok = fill_from_spool(b, capacity, &stats);
    if (ok && stats.keys + doubt_in(stats.keys) < 0.95 * lines) {
        capacity = stats.keys + doubt_in(stats.keys);
        ok = fill_from_spool(b, capacity, &stats);
    }
    while (ok && b->options.fpr > 0 && stats.fpr > b->options.fpr) {
        capacity = 1.02 * capacity + doubt_in(capacity);
        ok = fill_from_spool(b, capacity, &stats);
    }
    return ok;
}

static bool build_without_count(builder *b) {
    bb_options small = small_like(b->options);
    bb_filter *hasher = NULL;
    spool waiting = {0};
    b->waiting = &waiting;
    bool ok = create_filter(&small, &hasher) &&
              spool_open(&waiting, b->format.integers ? NULL : hasher) && take_files(b) &&
              (b->lines > 0 ||
               fail("%s holds no keys; give --count to build an empty filter", input_of(b))) &&
              build_to_fit(b);
    b->waiting = NULL;
    spool_close(&waiting);
    bb_destroy(hasher);
    return ok;
}

static bool check_size(const builder *b) {
    double rate = b->options.size_bytes ? bb_estimate(b->filter).fpr : 0;
    return rate <= HIGHEST_UNSTATED_RATE ||
           fail("--size %s is too small for these keys: %s of all others would pass",
                option(b->args, "size"), as_percent(rate).text);
}

/* No keys at all are most often the sign of a command that failed earlier in the pipeline. */
static bool check_has_keys(const builder *b, const held_file *out) {
    if (b->lines > 0) {
        return true;
    }
    if (!option(b->args, "force") && would_lose_keys(out, b->filter)) {
        return fail("%s holds no keys; give --force to replace %s with an empty filter",
                    input_of(b), out->path);
    }
    note("%s holds no keys", input_of(b));
    return true;
}

static bool build_for_count(builder *b, const held_file *out) {
    b->room = limit_for_count(option(b->args, "count"), b->options.capacity);
    return create_filter(&b->options, &b->filter) && take_files(b) && check_has_keys(b, out) &&
           check_capacity(&b->room, b->filter);
}

static int run(const arguments *args) {
    builder b = {.args = args};
    key_labels labels;
    if (!read_key_format(args, &b.format) || !labels_from_options(args, &b.format, &labels)) {
        return EXIT_USAGE;
    }
    apply_labels(&labels, &b.format);
    bool valid = read_options(args, &b.format, &b.options);
    for (int i = 0; valid && i < args->file_count; i++) {
        valid = check_not_input(option(args, "out"), args->files[i]);
    }
    held_file out = {.lock = -1};
    int status = valid ? hold_output(args, &out) : EXIT_USAGE;
    if (status == EXIT_OK) {
        bool built = b.options.capacity ? build_for_count(&b, &out) : build_without_count(&b);
        status = built && check_size(&b) && save_filter(b.filter, &out) ? EXIT_OK : EXIT_FAILED;
    }
    bb_destroy(b.filter);
    release_file(&out);
    return status;
}

const command build_command = {
    .name = "build",
    .summary = "Make a filter from keys, one a line",
    .operands = "[OPTIONS] --out FILTER.bb FILE...|-",
    .example = "blockbloom build --fpr 0.1% --out seen.bb urls.txt",
    .fewest_files = 1,
    .most_files = INT_MAX,
    .missing = "a file of keys ('-' for standard input)",
    .options =
        (const option_spec[]){
            {"out", "FILE.bb", "the filter's file; '-' is standard output"},
            {"fpr", "RATE", "the highest false-positive rate (default 1%)"},
            {"count", "N", "size for so many distinct keys (default: for those that arrive)"},
            {"size", "SIZE", "a size such as 16MiB, instead of a rate"},
            {"layout", "NAME", "such as sectorized (default: the library's choice for the rate)"},
            {"k", "N", "the bits that a key sets (default: the best)"},
            {"hash", "NAME", "to match another filter, as info shows it (default: the fastest)"},
            {"seed", "N", "for the hash, up to 64 bits (default 0)"},
            {"force", NULL, "replace --out even if it is no filter, or if no key arrives"},
            IGNORE_CASE_OPTION,
            KEY_FORMAT_OPTIONS,
            {0}},
    .run = run,
};
