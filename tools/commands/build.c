#include "filter_file.h"
#include "harness/machine.h"
#include "key_options.h"
#include "keys/reading.h"
#include "spool.h"

#include <limits.h>
#include <math.h>

/* The share by which the distinct keys may pass --count before the build fails. */
#define TOLERATED_SURPLUS 0.1

typedef struct {
    const arguments *args;
    key_input format;
    bb_options options; /* with no capacity if --count was not given */
    bb_filter *filter;
    spool *waiting; /* NULL with --count */
    uint64_t lines, next_check;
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

static bool read_options(const arguments *args, bool integers, bb_options *options) {
    double count = 0, size = 0, k = 0, seed = 0;
    *options = (bb_options){.fpr = option(args, "size") ? 0 : 0.01,
                            .key_form = integers ? BB_KEY_FORM_INTEGERS : BB_KEY_FORM_BYTES};
    if (!check_not_both(args, "fpr", "size") ||
        !quantity_option(args, "fpr", UNIT_RATE, 0, 1, &options->fpr) ||
        !quantity_option(args, "count", UNIT_COUNT, 1, 0x1p53, &count) ||
        !quantity_option(args, "size", UNIT_BYTES, 8, (double)BB_MAX_SIZE_BYTES, &size) ||
        !quantity_option(args, "k", UNIT_COUNT, 1, BB_MAX_K, &k) ||
        !quantity_option(args, "seed", UNIT_COUNT, 0, 0x1p53 - 1, &seed)) {
        return false;
    }
    options->capacity = (uint64_t)count;
    options->size_bytes = (uint64_t)size;
    options->k = (unsigned)k;
    options->seed = (uint64_t)seed;
    return read_layout_and_hash(args, options) && check_combination(options);
}

/* The pages of a filter are touched only as keys arrive, so one that
 * is too large for the machine would otherwise be killed much later. */
static bool create(const bb_options *options, bb_filter **filter) {
    bb_plan plan;
    bb_status status = bb_plan_filter(options, &plan);
    memory_limit limit = available_memory("");
    if (status == BB_OK && plan.size_bytes > limit.bytes) {
        return fail("the filter needs %s, more than %s of %s",
                    as_bytes((double)plan.size_bytes).text, limit.name,
                    as_bytes((double)limit.bytes).text);
    }
    status = bb_create(options, filter);
    return status == BB_OK || fail("cannot make that filter: %s", bb_status_message(status));
}

/* How far the library's estimate of a number of keys may be off. */
static double doubt_in(double keys) {
    return 3 * sqrt(keys) + 1;
}

/* Repeated keys take no room, so once the lines pass the count it is the bits that tell. */
static bool check_count(builder *b, bool finished) {
    double count = (double)b->options.capacity;
    if (b->lines <= b->options.capacity || (!finished && b->lines < b->next_check)) {
        return true;
    }
    b->next_check = b->lines + b->options.capacity / 2;
    bb_stats stats = bb_estimate(b->filter);
    double surplus = fmin(stats.keys, (double)b->lines) - count - doubt_in(count);
    if (surplus > TOLERATED_SURPLUS * count) {
        return fail("far more keys arrived than --count %s, and the rate had risen to %s; raise "
                    "--count, or leave it out",
                    option(b->args, "count"), as_percent(stats.fpr).text);
    }
    if (finished && surplus > 0) {
        note("about %s distinct keys are more than --count %s, so the rate is %s",
             as_count(round(stats.keys)).text, option(b->args, "count"),
             as_percent(stats.fpr).text);
    }
    return true;
}

static bool take_batch(builder *b, bb_keys keys) {
    b->lines += keys.count;
    if (b->waiting) {
        return spool_add(b->waiting, keys);
    }
    bb_insert_batch(b->filter, keys);
    return check_count(b, false);
}

static bool take_file(builder *b, const char *path) {
    b->format.path = path;
    g_autoptr(key_reader) reader = key_reader_open(&b->format);
    reading progress = reading_start(path);
    key_batch batch;
    do {
        if (!reader || !key_reader_next(reader, &batch) || !take_batch(b, batch.keys)) {
            return false;
        }
        reading_advance(&progress, &batch);
    } while (batch.keys.count > 0);
    if (progress.keys == 0 && (b->options.capacity || b->args->file_count > 1)) {
        note("%s holds no keys", input_name(path));
    }
    return true;
}

static bool take_files(builder *b) {
    for (int i = 0; i < b->args->file_count; i++) {
        if (!take_file(b, b->args->files[i])) {
            return false;
        }
    }
    return true;
}

static bool fill_from_spool(builder *b, double capacity, bb_stats *stats) {
    bb_options options = b->options;
    options.capacity = (uint64_t)ceil(capacity);
    g_clear_pointer(&b->filter, bb_destroy);
    if (!create(&options, &b->filter) || !spool_insert_into(b->waiting, b->filter)) {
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
    bool ok = create(&small, &hasher) && spool_open(&waiting, b->format.integers ? NULL : hasher) &&
              take_files(b) &&
              (b->lines > 0 ||
               fail("%s holds no keys; give --count to build an empty filter",
                    b->args->file_count > 1 ? "the input" : input_name(b->format.path))) &&
              build_to_fit(b);
    b->waiting = NULL;
    spool_close(&waiting);
    bb_destroy(hasher);
    return ok;
}

static bool check_size(const builder *b) {
    double rate = b->options.size_bytes ? bb_estimate(b->filter).fpr : 0;
    return rate <= 0.5 || fail("--size %s is too small for these keys: %s of all others would pass",
                               option(b->args, "size"), as_percent(rate).text);
}

static int run(const arguments *args) {
    builder b = {.args = args};
    const char *out = option(args, "out");
    bool valid =
        read_key_format(args, &b.format) && read_options(args, b.format.integers, &b.options);
    for (int i = 0; valid && i < args->file_count; i++) {
        valid = check_not_input(out, args->files[i]);
    }
    int status = valid ? check_filter_output(out) : EXIT_USAGE;
    if (status != EXIT_OK) {
        return status;
    }
    bool ok = b.options.capacity
                  ? create(&b.options, &b.filter) && take_files(&b) && check_count(&b, true)
                  : build_without_count(&b);
    ok = ok && check_size(&b) && save_filter(b.filter, out);
    bb_destroy(b.filter);
    return ok ? EXIT_OK : EXIT_FAILED;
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
            {"seed", "N", "for the hash (default 0)"},
            KEY_FORMAT_OPTIONS,
            {0}},
    .run = run,
};
