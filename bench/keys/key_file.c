#include "key_file.h"
#include "base/input.h"
#include "base/random.h"
#include "reading.h"

#include <math.h>
#include <string.h>

enum { MOST_LINES = 2000000000, HELD_OUT_ONE_IN = 5 };

/* The keys in the files' order, repeats included. */
typedef struct {
    void *items; /* bb_bytes or integers */
    size_t count, room;
} key_list;

/* Open addressing over the positions of the keys seen so far, plus one. A GHashTable would take
 * twice the memory, and end the program when that ran out. */
typedef struct {
    uint32_t *slots;
    size_t size;
} key_index;

static bool out_of_memory(const key_input *source) {
    return fail("%s: out of memory; use a sample of the keys", input_name(source->path));
}

/* A batch's strings last only until the next one. */
static bool copy_strings(bb_bytes *strings, size_t count, GPtrArray *blocks) {
    size_t total = 0;
    for (size_t i = 0; i < count; i++) {
        total += strings[i].len;
    }
    char *next = g_try_malloc(total);
    if (!next) {
        return false;
    }
    g_ptr_array_add(blocks, next);
    for (size_t i = 0; i < count; next += strings[i++].len) {
        strings[i].data = memcpy(next, strings[i].data, strings[i].len);
    }
    return true;
}

static bool append(key_list *list, bb_keys keys, GPtrArray *blocks) {
    size_t item_size = keys.type == BB_KEYS_U64 ? sizeof(uint64_t) : sizeof(bb_bytes);
    if (!list->items || list->count + keys.count > list->room) {
        list->room += list->room / 2 + keys.count;
        void *grown = g_try_realloc_n(list->items, list->room, item_size);
        if (!grown) {
            return false;
        }
        list->items = grown;
    }
    void *added =
        memcpy((char *)list->items + list->count * item_size, keys.items, keys.count * item_size);
    list->count += keys.count;
    return keys.type == BB_KEYS_U64 || copy_strings(added, keys.count, blocks);
}

static bool read_all(const key_input *source, key_list *list, GPtrArray *blocks) {
    g_autoptr(key_reader) reader = key_reader_open(source);
    reading progress = reading_start(source->path);
    for (key_batch batch; reader && key_reader_next(reader, &batch);) {
        reading_advance(&progress, &batch);
        if (batch.keys.count == 0) {
            return progress.keys > 0 || fail("%s holds no keys", input_name(source->path));
        }
        if (list->count + batch.keys.count > MOST_LINES) {
            return fail("%s: more than %d lines; use a sample", input_name(source->path),
                        MOST_LINES);
        }
        if (!append(list, batch.keys, blocks)) {
            return out_of_memory(source);
        }
    }
    return false;
}

static bb_bytes key_at(const key_file *file, size_t i) {
    return file->strings ? file->strings[i] : (bb_bytes){&file->integers[i], sizeof(uint64_t)};
}

/* Moves a key down to the end of the distinct ones, unless it is among them. Returns its position
 * there either way. */
static size_t keep_if_new(key_file *file, const key_index *index, size_t line) {
    bb_bytes key = key_at(file, line);
    uint64_t hash = XXH3_64bits(key.data, key.len);
    size_t slot = scale_to(hash, index->size);
    for (; index->slots[slot]; slot = slot + 1 < index->size ? slot + 1 : 0) {
        bb_bytes seen = key_at(file, index->slots[slot] - 1);
        if (seen.len == key.len && memcmp(seen.data, key.data, key.len) == 0) {
            return index->slots[slot] - 1;
        }
    }
    if (file->strings) {
        file->strings[file->count] = file->strings[line];
    } else {
        file->integers[file->count] = file->integers[line];
    }
    index->slots[slot] = (uint32_t)++file->count;
    file->fingerprint = scramble(hash, file->fingerprint);
    file->longest = larger(file->longest, key.len);
    file->mean_length += key.len;
    return file->count - 1;
}

/* The first `key_lines` of the file's `lines` are keys, and the others probes. */
static bool drop_repeats(key_file *file, size_t key_lines, size_t lines) {
    g_autofree uint32_t *slots = g_try_new0(uint32_t, 2 * lines);
    g_autofree bool *probed = g_try_new0(bool, key_lines);
    if (!slots || !probed) {
        return false;
    }
    key_index index = {slots, 2 * lines};
    for (size_t line = 0; line < key_lines; line++) {
        keep_if_new(file, &index, line);
    }
    file->distinct = file->count;
    size_t hits = 0;
    for (size_t line = key_lines; line < lines; line++) {
        size_t position = keep_if_new(file, &index, line);
        if (position < file->distinct) {
            hits++;
            file->distinct_hits += !probed[position];
            probed[position] = true;
        }
    }
    file->probe_lines = lines - key_lines;
    file->distinct_probes = file->distinct_hits + file->count - file->distinct;
    file->probe_hit_rate = file->probe_lines ? (double)hits / (double)file->probe_lines : NAN;
    file->mean_length /= larger(file->count, 1);
    return true;
}

/* Files are often sorted, and any leading part of the keys must be a fair sample. */
static void shuffle(key_file *file, size_t start, size_t end, uint64_t seed) {
    for (size_t i = start; i + 1 < end; i++) {
        size_t j = i + scale_to(scramble(i, seed), end - i);
        if (file->strings) {
            bb_bytes moved = file->strings[i];
            file->strings[i] = file->strings[j];
            file->strings[j] = moved;
        } else {
            uint64_t moved = file->integers[i];
            file->integers[i] = file->integers[j];
            file->integers[j] = moved;
        }
    }
}

bool key_file_load(const key_input *keys, const key_input *probes, uint64_t seed, key_file *file) {
    *file = (key_file){.blocks = g_ptr_array_new_with_free_func(g_free)};
    key_list list = {0};
    bool loaded = read_all(keys, &list, file->blocks);
    size_t key_lines = list.count;
    loaded = loaded && (!probes || read_all(probes, &list, file->blocks));
    if (keys->integers) {
        file->integers = list.items;
    } else {
        file->strings = list.items;
    }
    if (!loaded || !(drop_repeats(file, key_lines, list.count) || out_of_memory(keys))) {
        key_file_free(file);
        return false;
    }
    size_t distinct = file->distinct;
    note("%s: %zu distinct keys in %zu lines", input_name(keys->path), distinct, key_lines);
    if (probes) {
        note("%s: %zu distinct probes in %zu lines; %zu of them are keys", input_name(probes->path),
             file->distinct_probes, file->probe_lines, file->distinct_hits);
    }
    shuffle(file, 0, distinct, seed);
    shuffle(file, distinct, file->count, seed);
    /* Without absent probes, some keys are held out of the filters to play that part. */
    file->usable = file->count > distinct ? distinct : distinct - 1 - distinct / HELD_OUT_ONE_IN;
    return true;
}

void key_file_free(key_file *file) {
    g_free(file->strings);
    g_free(file->integers);
    g_clear_pointer(&file->blocks, g_ptr_array_unref);
    *file = (key_file){0};
}
