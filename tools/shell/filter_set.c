#include "filter_set.h"

static bool check_one_pipe(const char *first, const char *const *others, const char *keys_path) {
    int piped = is_standard_stream(first) + is_standard_stream(keys_path);
    for (; *others; others++) {
        piped += is_standard_stream(*others);
    }
    return piped < 2 || fail("only one of the filters and the keys can be standard input");
}

static bool open_next(const char *path, filter_access access, key_labels *labels, filter_set *set) {
    filter_file *file = &set->files[set->count++];
    return filter_file_open(path, access, file) && follow_labels(labels, file);
}

bool filter_set_open(const arguments *args, const char *first, const char *keys_path,
                     filter_access access, key_labels *labels, filter_set *set) {
    const char *const *others = option_values(args, "also");
    *set = (filter_set){.files = g_new0(filter_file, 1 + g_strv_length((char **)others))};
    bool ok = check_one_pipe(first, others, keys_path) &&
              (!first || open_next(first, access, labels, set));
    for (; ok && *others; others++) {
        ok = open_next(*others, access, labels, set);
    }
    return ok;
}

void filter_set_close(filter_set *set) {
    for (size_t i = 0; i < set->count; i++) {
        filter_file_close(&set->files[i]);
    }
    g_free(set->files);
}

bool mark_present(const filter_set *set, bb_keys keys, key_bitmap *present) {
    size_t words = (keys.count + 63) / 64;
    key_bitmap found;
    for (size_t i = 0; words && i < set->count; i++) {
        found.words[words - 1] = 0;
        bb_may_contain_batch(set->files[i].filter, keys, (uint8_t *)found.words);
        if (!check_unchanged(&set->files[i])) {
            return false;
        }
        for (size_t w = 0; w < words; w++) {
            present->words[w] |= found.words[w];
        }
    }
    return true;
}
