#include "harness/machine.h"
#include "key_options.h"
#include "shell/capacity.h"
#include "shell/filter_output.h"
#include "shell/key_files.h"
#include "shell/key_labels.h"

#include <limits.h>

typedef struct {
    const arguments *args;
    key_input format;
    bb_options options; /* with no capacity if --count was not given */
    bb_filter *filter;
    uint64_t lines;
    key_limit room; /* for keys that go straight into the filter */
    /* For keys that wait until all have come. */
    bb_builder *builder;
    uint64_t collected, most_collected;
} build;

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
    if (valid && option(args, "static")) {
        valid = !options->layout || options->layout == BB_LAYOUT_RIBBON ||
                fail("--static makes a ribbon, and not --layout %s", option(args, "layout"));
        options->layout = BB_LAYOUT_RIBBON;
    }
    return valid;
}

/* A plan for a few keys shows at once what cannot be made. */
static bool check_combination(const bb_options *options) {
    bb_options small = *options;
    small.capacity = 1000;
    small.size_bytes = smaller(options->size_bytes, 4 * KIB);
    bb_status status = bb_plan_filter(&small, &(bb_plan){0});
    const char *name = status == BB_ERROR_K      ? "k"
                       : status == BB_ERROR_SEED ? "seed"
                       : status == BB_ERROR_HASH ? "hash"
                                                 : nullptr;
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

static bool take_files(build *b, batch_taker *take) {
    return read_key_files(b->format, b->args->files, b->args->file_count, take, b, &b->lines);
}

static const char *input_of(const build *b) {
    return key_files_name(b->args->files, b->args->file_count);
}

static bool check_size(const build *b) {
    double rate = b->options.size_bytes ? bb_estimate(b->filter).fpr : 0;
    return rate <= HIGHEST_UNSTATED_RATE ||
           fail("--size %s is too small for these keys: %s of all others would pass",
                option(b->args, "size"), as_percent(rate).text);
}

/* No keys at all are most often the sign of a command that failed earlier in the pipeline. */
static bool check_has_keys(const build *b, const held_file *out) {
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

static bool insert_batch(void *context, const key_batch *batch) {
    build *b = context;
    bb_insert_batch(b->filter, batch->keys);
    return count_lines(&b->room, b->filter, batch->keys.count);
}

static bool build_for_count(build *b) {
    b->room = limit_for_count(option(b->args, "count"), b->options.capacity);
    return create_filter(&b->options, &b->filter) && take_files(b, insert_batch) &&
           check_capacity(&b->room, b->filter);
}

/* The system hands out memory that it does not have, and would later kill the build for using it.
 * So the lines are held to what fits: a hash of each, and its share of the filter. */
static uint64_t most_lines_that_fit(bb_options options) {
    constexpr unsigned SAMPLE = 1000000;
    uint64_t memory = available_memory("").bytes;
    options.capacity = SAMPLE;
    bb_plan plan;
    bool by_rate = !options.size_bytes && bb_plan_filter(&options, &plan) == BB_OK;
    double bytes_a_line = sizeof(uint64_t) + (by_rate ? (double)plan.size_bytes / SAMPLE : 0);
    return (uint64_t)((double)(memory - smaller(memory, options.size_bytes)) / bytes_a_line);
}

static bool check_builder(const build *b, bb_status status) {
    if (status == BB_ERROR_MEMORY) {
        return fail("the filter and 8 bytes for each line do not fit in memory; %s",
                    b->options.layout == BB_LAYOUT_RIBBON
                        ? "a filter that is not --static needs only itself, with --count"
                        : "with --count, it needs only itself");
    }
    if (status == BB_ERROR_UNREACHABLE && b->options.size_bytes) {
        return fail("--size %s is too small for these keys", option(b->args, "size"));
    }
    return status == BB_OK || fail("cannot make that filter: %s", bb_status_message(status));
}

static bool collect_batch(void *context, const key_batch *batch) {
    build *b = context;
    b->collected += batch->keys.count;
    return check_builder(b, b->collected > b->most_collected
                                ? BB_ERROR_MEMORY
                                : bb_builder_add(b->builder, batch->keys));
}

static bool build_to_fit(build *b) {
    b->most_collected = most_lines_that_fit(b->options);
    bool fits = b->most_collected > b->options.capacity;
    return check_builder(b, fits ? bb_builder_create(&b->options, &b->builder) : BB_ERROR_MEMORY) &&
           take_files(b, collect_batch) &&
           (b->lines > 0 || b->options.capacity ||
            fail("%s holds no keys; give --count to build an empty filter", input_of(b))) &&
           check_builder(b, bb_builder_finish(b->builder, &b->filter));
}

static int run(const arguments *args) {
    build b = {.args = args};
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
        bool is_sized = b.options.capacity && b.options.layout != BB_LAYOUT_RIBBON;
        bool ok = (is_sized ? build_for_count(&b) : build_to_fit(&b)) && check_has_keys(&b, &out) &&
                  check_size(&b) && save_filter(b.filter, &out);
        status = ok ? EXIT_OK : EXIT_FAILED;
    }
    bb_builder_destroy(b.builder);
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
            {"static", nullptr, "a ribbon: the smallest filter, but it takes no more keys later"},
            {"size", "SIZE", "a size such as 16MiB, instead of a rate"},
            {"layout", "NAME", "such as sectorized (default: the library's choice for the rate)"},
            {"k", "N", "the bits that a key sets (default: the best)"},
            {"hash", "NAME", "to match another filter, as info shows it (default: the fastest)"},
            {"seed", "N", "for the hash, up to 64 bits (default 0)"},
            {"force", nullptr, "replace --out even if it is no filter, or if no key arrives"},
            IGNORE_CASE_OPTION,
            KEY_FORMAT_OPTIONS,
            {0}},
    .run = run,
};
