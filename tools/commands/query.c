#include "filter_file.h"
#include "key_options.h"
#include "keys/lines.h"
#include "keys/reading.h"

#include <errno.h>
#include <inttypes.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

/* grep's exit statuses. */
enum { SOME_SELECTED, NONE_SELECTED, TROUBLE };

typedef struct {
    const filter_file *file;
    bool invert, count_only;
    bool form_unknown; /* neither the filter nor the user says whether keys are integers */
    bool header_printed, output_closed;
    uint64_t selected;
    uint8_t *bitmap;
    GString *output;
} query;

/* The integer 7 and the string "7" are different keys, so a mix-up would miss every one. */
static bool choose_key_form(const arguments *args, query *q, key_input *source) {
    bb_key_form form = bb_options_of(q->file->filter).key_form;
    const char *asked = option(args, "key-type");
    if (form == BB_KEY_FORM_UNSTATED) {
        q->form_unknown = !asked;
        return true;
    }
    source->integers = form == BB_KEY_FORM_INTEGERS;
    return !asked || strcmp(asked, key_form_name(form)) == 0 ||
           fail("--key-type %s: %s holds %s", asked, q->file->name, key_form_name(form));
}

static bool check_are_strings(query *q, bb_keys keys) {
    uint64_t value;
    q->form_unknown = false;
    if (!parse_integer_key(*(const bb_bytes *)keys.items, &value)) {
        return fail("%s does not say whether its keys are strings or integers, and these could be "
                    "either; give --key-type",
                    q->file->name);
    }
    note("%s does not say what its keys are; reading strings, as with --key-type strings",
         q->file->name);
    return true;
}

/* Unbuffered, so that lines from a slow pipe come out as they go in. */
static bool flush_output(query *q) {
    for (size_t done = 0; done < q->output->len && !q->output_closed;) {
        ssize_t count = write(STDOUT_FILENO, q->output->str + done, q->output->len - done);
        q->output_closed = count < 0 && errno == EPIPE;
        if (count < 0 && errno != EINTR && errno != EPIPE) {
            return fail("cannot write to standard output: %s", strerror(errno));
        }
        done += count > 0 ? (size_t)count : 0;
    }
    g_string_truncate(q->output, 0);
    return true;
}

/* Like grep, ends a last line that has no ending. */
static void print_text(query *q, bb_bytes text) {
    if (text.len > 0) {
        g_string_append_len(q->output, text.data, (gssize)text.len);
        if (without_ending(text).len == text.len) {
            g_string_append_c(q->output, '\n');
        }
    }
}

/* Rows that adjoin in memory are copied together. */
static void print_selected(query *q, const key_batch *batch) {
    bb_bytes run = {"", 0};
    for (size_t first = 0; first < batch->keys.count; first += 64) {
        uint64_t chosen;
        memcpy(&chosen, q->bitmap + first / 8, sizeof chosen);
        chosen = q->invert ? ~chosen : chosen;
        chosen &= ~UINT64_C(0) >> (64 - smaller(64, batch->keys.count - first));
        for (; chosen; chosen &= chosen - 1) {
            bb_bytes row = batch->rows[first + (size_t)__builtin_ctzll(chosen)];
            if ((const char *)run.data + run.len == row.data) {
                run.len += row.len;
            } else {
                print_text(q, run);
                run = row;
            }
        }
    }
    print_text(q, run);
}

static bool take_batch(query *q, const key_batch *batch) {
    if (q->form_unknown && batch->keys.count && !check_are_strings(q, batch->keys)) {
        return false;
    }
    size_t present = bb_may_contain_batch(q->file->filter, batch->keys, q->bitmap);
    q->selected += q->invert ? batch->keys.count - present : present;
    if (q->count_only) {
        return true;
    }
    if (!q->header_printed) {
        print_text(q, batch->header);
        q->header_printed = true;
    }
    print_selected(q, batch);
    return flush_output(q);
}

static bool take_all(query *q, const key_input *source) {
    g_autoptr(key_reader) reader = key_reader_open(source);
    reading progress = reading_start(source->path);
    /* Lines on the terminal are progress enough, and would run into a status line. */
    bool shows_progress = q->count_only || !isatty(STDOUT_FILENO);
    key_batch batch;
    do {
        if (!reader || !key_reader_next(reader, &batch) || !take_batch(q, &batch)) {
            return false;
        }
        if (shows_progress) {
            reading_advance(&progress, &batch);
        }
    } while (batch.keys.count > 0 && !q->output_closed);
    if (q->count_only) {
        g_string_printf(q->output, "%" PRIu64 "\n", q->selected);
    }
    return flush_output(q);
}

static int run(const arguments *args) {
    key_input source;
    if (!read_key_format(args, &source)) {
        return TROUBLE;
    }
    source.path = args->file_count > 1 ? args->files[1] : "-";
    if (is_standard_stream(source.path) && is_standard_stream(args->files[0])) {
        complain("the filter and the keys cannot both be standard input");
        return TROUBLE;
    }
    if (!option(args, "count") && !check_not_input("-", source.path)) { /* it would never end */
        return TROUBLE;
    }
    filter_file file;
    g_autofree uint8_t *bitmap = g_malloc0(MOST_BATCH_LINES / 8 + sizeof(uint64_t));
    g_autoptr(GString) output = g_string_new("");
    query q = {&file, option(args, "invert") != NULL, option(args, "count") != NULL,
               .bitmap = bitmap, .output = output};
    bool ok = filter_file_open(args->files[0], &file) && choose_key_form(args, &q, &source) &&
              take_all(&q, &source);
    filter_file_close(&file);
    return !ok ? TROUBLE : q.selected ? SOME_SELECTED : NONE_SELECTED;
}

const command query_command = {
    .name = "query",
    .summary = "Print the lines whose keys may be in a filter",
    .operands = "[OPTIONS] FILTER.bb [FILE|-]",
    .example = "blockbloom query --invert seen.bb found.txt > new.txt",
    .fewest_files = 1,
    .most_files = 2,
    .missing = "the filter",
    .options = (const option_spec[]){{"invert", NULL,
                                      "print the lines whose keys are surely absent instead"},
                                     {"count", NULL, "print only the number of lines"},
                                     KEY_FORMAT_OPTIONS,
                                     {0}},
    .letters = "vc",
    .run = run,
};
