#include "key_options.h"
#include "shell/capacity.h"
#include "shell/filter_output.h"
#include "shell/key_files.h"
#include "shell/key_labels.h"

#include <limits.h>

typedef struct {
    filter_file file;
    key_labels labels;
    key_limit room;
} addition;

static bool take_batch(void *context, const key_batch *batch) {
    addition *a = context;
    if (!settle_key_form(&a->labels, batch)) {
        return false;
    }
    bb_insert_batch(a->file.copy, batch->keys);
    return count_lines(&a->room, a->file.filter, batch->keys.count);
}

static bool add_keys(const arguments *args, key_input format, addition *a, held_file *out) {
    if (!check_not_static(&a->file, "build it again from all the keys")) {
        return false;
    }
    char *const *paths = args->files + 1;
    int count = args->file_count - 1;
    apply_labels(&a->labels, &format);
    a->room = limit_of(a->file.filter, out->path,
                       "nothing was added; build a larger filter, or a second one for --also");
    uint64_t lines;
    if (!read_key_files(format, paths, count, take_batch, a, &lines)) {
        return false;
    }
    if (lines == 0) {
        note("%s holds no keys", key_files_name(paths, count));
        return true;
    }
    return check_capacity(&a->room, a->file.filter) && save_filter(a->file.filter, out);
}

static int run(const arguments *args) {
    addition a = {0};
    key_input format;
    if (!read_key_format(args, &format) || !labels_from_options(args, &format, &a.labels)) {
        return EXIT_USAGE;
    }
    held_file out;
    int status = hold_for_update(args->files[0], &out);
    if (status == EXIT_OK &&
        !(filter_file_open(out.path, FILTER_COPIED, &a.file) && follow_labels(&a.labels, &a.file) &&
          add_keys(args, format, &a, &out))) {
        status = EXIT_FAILED;
    }
    filter_file_close(&a.file);
    release_file(&out);
    return status;
}

const command add_command = {
    .name = "add",
    .summary = "Add keys to a filter's file",
    .operands = "[OPTIONS] FILTER.bb FILE...|-",
    .example = "blockbloom add seen.bb today.txt",
    .fewest_files = 2,
    .most_files = INT_MAX,
    .missing = "the filter, or a file of keys ('-' for standard input),",
    .options = (const option_spec[]){IGNORE_CASE_OPTION, KEY_FORMAT_OPTIONS, {0}},
    .run = run,
};
