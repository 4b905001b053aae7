#include "cli/command.h"
#include "shell/filter_file.h"

#include <inttypes.h>
#include <jansson.h>
#include <math.h>

static void print_json(const bb_filter *filter, bb_options o, bb_stats stats) {
    json_t *keys = isfinite(stats.keys) ? json_integer(llround(stats.keys)) : json_null();
    json_t *stated = o.stated_fpr > 0 ? json_real(o.stated_fpr) : json_null();
    /* A seed has 64 bits, and many readers of JSON keep only 53 of a number. */
    json_t *object =
        json_pack("{ss si ss so ss sb sI sf so sf so}", "layout", bb_layout_name(o.layout), "k",
                  (int)o.k, "hash", bb_hash_name(o.hash), "seed", json_sprintf("%" PRIu64, o.seed),
                  "key_type", key_form_name(o.key_form), "ignore_case", o.lowercased, "size_bytes",
                  (json_int_t)bb_size_bytes(filter), "fill", stats.fill, "estimated_keys", keys,
                  "fpr", stats.fpr, "stated_fpr", stated);
    json_dumpf(object, stdout, JSON_INDENT(2) | JSON_REAL_PRECISION(6));
    putchar('\n');
    json_decref(object);
}

static void print_text(const bb_filter *filter, bb_options o, bb_stats stats) {
    size_t size = bb_size_bytes(filter);
    printf("layout          %s\n", bb_layout_name(o.layout));
    printf("k               %u\n", o.k);
    printf("hash            %s, seed %" PRIu64 "\n", bb_hash_name(o.hash), o.seed);
    printf("key type        %s%s\n", key_form_name(o.key_form),
           o.lowercased ? ", ignoring case" : "");
    printf("size            %s (%zu bytes)\n", as_bytes((double)size).text, size);
    printf("fill            %s\n", as_percent(stats.fill).text);
    printf("estimated keys  %s\n",
           isfinite(stats.keys) ? as_count(round(stats.keys)).text : "too many to tell");
    printf("present rate    %s false positives\n", as_percent(stats.fpr).text);
    printf("made for        %s\n", o.stated_fpr > 0 ? as_percent(o.stated_fpr).text : "unstated");
    puts("checksums       correct");
}

static int run(const arguments *args) {
    filter_file file;
    bool valid = filter_file_open(args->files[0], FILTER_MAPPED, &file);
    bb_stats stats = valid ? bb_estimate(file.filter) : (bb_stats){0};
    valid = valid && check_unchanged(&file);
    if (valid) {
        (option(args, "json") ? print_json : print_text)(file.filter, bb_options_of(file.filter),
                                                         stats);
    }
    filter_file_close(&file);
    return valid ? EXIT_OK : EXIT_FAILED;
}

const command info_command = {
    .name = "info",
    .summary = "Check a filter's file, and show what it holds",
    .operands = "FILTER.bb [--json]",
    .example = "blockbloom info seen.bb",
    .fewest_files = 1,
    .most_files = 1,
    .missing = "the filter",
    .options = (const option_spec[]){{"json", nullptr, "print JSON"}, {0}},
    .run = run,
};
