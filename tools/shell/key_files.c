#include "key_files.h"
#include "keys/reading.h"

static bool read_file(const key_input *source, batch_taker *take, void *context, uint64_t *lines) {
    g_autoptr(key_reader) reader = key_reader_open(source);
    reading progress = reading_start(source->path);
    key_batch batch;
    do {
        if (!reader || !key_reader_next(reader, &batch) || !take(context, &batch)) {
            return false;
        }
        reading_advance(&progress, &batch);
    } while (batch.keys.count > 0);
    *lines = progress.keys;
    return true;
}

bool read_key_files(key_input format, char *const *paths, int count, batch_taker *take,
                    void *context, uint64_t *lines) {
    g_autofree uint64_t *in_file = g_new0(uint64_t, (size_t)count);
    *lines = 0;
    for (int i = 0; i < count; i++) {
        format.path = paths[i];
        if (!read_file(&format, take, context, &in_file[i])) {
            return false;
        }
        *lines += in_file[i];
    }
    for (int i = 0; *lines > 0 && i < count; i++) {
        if (in_file[i] == 0) {
            note("%s holds no keys", input_name(paths[i]));
        }
    }
    return true;
}

const char *key_files_name(char *const *paths, int count) {
    return count > 1 ? "the input" : input_name(paths[0]);
}
