#include "key_options.h"
#include "keys/reading.h"
#include "shell/filter_set.h"
#include "shell/row_output.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

/* grep's exit statuses. */
enum { SOME_SELECTED, NONE_SELECTED, TROUBLE };

typedef struct {
    filter_set filters;
    key_labels labels;
    bool invert, count_only;
    uint64_t selected;
    key_bitmap chosen;
    row_output out;
} query;

/* A row without a key is absent, so that query and query -v split the input between them. Only a
 * header goes to both, and is not counted. */
static bool choose_rows(query *q, const key_batch *batch) {
    size_t count = batch->keys.count, words = (count + 63) / 64;
    uint64_t *chosen = q->chosen.words;
    memset(chosen, 0, words * sizeof *chosen);
    if (!settle_key_form(&q->labels, batch) ||
        !mark_present(&q->filters, batch->keys, &q->chosen)) {
        return false;
    }
    for (size_t w = 0; q->invert && w < words; w++) {
        chosen[w] ^= ~UINT64_C(0) >> (64 - smaller(64, count - 64 * w));
    }
    if (batch->header < count) {
        chosen[batch->header / 64] |= UINT64_C(1) << batch->header % 64;
    }
    for (size_t w = 0; w < words; w++) {
        q->selected += (uint64_t)__builtin_popcountll(chosen[w]);
    }
    q->selected -= batch->header < count;
    return true;
}

/* Rows that adjoin in memory are copied together. */
static bool print_chosen(query *q, const key_batch *batch) {
    bb_bytes run = {"", 0};
    for (size_t first = 0; first < batch->keys.count; first += 64) {
        for (uint64_t chosen = q->chosen.words[first / 64]; chosen; chosen &= chosen - 1) {
            bb_bytes row = batch->rows[first + (size_t)__builtin_ctzll(chosen)];
            if ((const char *)run.data + run.len == row.data) {
                run.len += row.len;
            } else if (print_rows(&q->out, run, batch->ending)) {
                run = row;
            } else {
                return false;
            }
        }
    }
    return print_rows(&q->out, run, batch->ending) && flush_rows(&q->out);
}

static bool take_all(query *q, key_input *source) {
    apply_labels(&q->labels, source);
    source->every_row = true;
    g_autoptr(key_reader) reader = key_reader_open(source);
    reading progress = (q->count_only ? reading_start : reading_start_beside_output)(source->path);
    key_batch batch;
    do {
        if (!reader || !key_reader_next(reader, &batch) || !choose_rows(q, &batch) ||
            !(q->count_only || print_chosen(q, &batch))) {
            return false;
        }
        reading_advance(&progress, &batch);
    } while (batch.keys.count > 0);
    if (!q->count_only) {
        return true;
    }
    g_autofree char *count = g_strdup_printf("%" PRIu64, q->selected);
    return print_rows(&q->out, (bb_bytes){count, strlen(count)}, '\n') && flush_rows(&q->out);
}

static int run(const arguments *args) {
    g_autofree query *q = g_new0(query, 1);
    q->invert = option(args, "invert") != nullptr;
    q->count_only = option(args, "count") != nullptr;
    q->out.limit = OUTPUT_BYTES;
    key_input source;
    if (!read_key_format(args, &source) || !labels_from_options(args, &source, &q->labels)) {
        return TROUBLE;
    }
    source.path = args->file_count > 1 ? args->files[1] : "-";
    if (!q->count_only && !check_not_input("-", source.path)) { /* it would never end */
        return TROUBLE;
    }
    filter_access access = option(args, "lazy") ? FILTER_LAZY : FILTER_COPIED;
    bool ok = filter_set_open(args, args->files[0], source.path, access, &q->labels, &q->filters) &&
              (take_all(q, &source) || q->out.closed);
    filter_set_close(&q->filters);
    return !ok ? TROUBLE : q->selected ? SOME_SELECTED : NONE_SELECTED;
}

const command query_command = {
    .name = "query",
    .summary = "Print the lines whose keys may be in a filter",
    .operands = "[OPTIONS] FILTER.bb [FILE|-]",
    .example = "blockbloom query --invert seen.bb found.txt > new.txt",
    .fewest_files = 1,
    .most_files = 2,
    .missing = "the filter",
    .options =
        (const option_spec[]){
            {"invert", nullptr, "print the other lines instead, whose keys are surely absent"},
            {"count", nullptr, "print only the number of lines"},
            ALSO_OPTION,
            {"lazy", nullptr,
             "read only the pages that are probed, for few keys in a large filter"},
            IGNORE_CASE_OPTION,
            KEY_FORMAT_OPTIONS,
            {0}},
    .letters = "vc",
    .run = run,
};
