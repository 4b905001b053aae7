#include "key_file.h"
#include "base/random.h"
#include "lines.h"

#include <ctype.h>
#include <errno.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_LINES = 2000000000, HELD_OUT_ONE_IN = 5 };

/* Open addressing over the positions of the keys seen so far, plus one. */
typedef struct {
    uint32_t *slots;
    size_t size;
} key_index;

static bb_bytes key_at(const key_file *file, size_t i) {
    return file->strings ? file->strings[i] : (bb_bytes){&file->integers[i], sizeof(uint64_t)};
}

/* Keeps the key just past the end unless it is a repeat. Returns its position either way. */
static size_t keep_if_new(key_file *file, const key_index *index) {
    bb_bytes key = key_at(file, file->count);
    uint64_t hash = XXH3_64bits(key.data, key.len);
    size_t slot = scale_to(hash, index->size);
    for (; index->slots[slot]; slot = slot + 1 < index->size ? slot + 1 : 0) {
        bb_bytes seen = key_at(file, index->slots[slot] - 1);
        if (seen.len == key.len && memcmp(seen.data, key.data, key.len) == 0) {
            return index->slots[slot] - 1;
        }
    }
    index->slots[slot] = (uint32_t)++file->count;
    file->fingerprint = scramble(hash, file->fingerprint);
    file->longest = larger(file->longest, key.len);
    file->mean_length += key.len;
    return file->count - 1;
}

static bool parse_integer(const line_reader *reader, bb_bytes line, bool first, uint64_t *value) {
    const char *start = (const char *)line.data + strspn(line.data, " \t");
    const char *digits = start + (*start == '-' || *start == '+');
    int base = digits[0] == '0' && tolower((unsigned char)digits[1]) == 'x' ? 16 : 10;
    char *rest;
    errno = 0;
    *value = *start == '-' ? (uint64_t)strtoll(start, &rest, base) : strtoull(start, &rest, base);
    bool overflowed = errno == ERANGE;
    bool whole = isdigit((unsigned char)*digits) &&
                 rest + strspn(rest, " \t") == (const char *)line.data + line.len;
    if (whole && !overflowed) {
        return true;
    }
    return fail("%s: line %zu: '%.*s' %s", reader->name, reader->line_number,
                (int)smaller(line.len, 40), (const char *)line.data,
                whole   ? "does not fit in 64 bits"
                : first ? "is not an integer; if it is a header line, remove it"
                        : "is not an integer");
}

/* Counts in *known the lines that repeat a key from before this file. */
static bool add_lines(key_file *file, const key_index *index, line_reader *reader, size_t *known) {
    size_t before = file->count;
    bool first = true, padded = false;
    for (bb_bytes line; lines_next(reader, &line); first = false) {
        if (file->strings) {
            file->strings[file->count] = line;
            if (!padded && isblank(((const unsigned char *)line.data)[line.len - 1])) {
                padded = true;
                note("%s: line %zu ends in a space or tab, which counts as part of the key",
                     reader->name, reader->line_number);
            }
        } else if (!parse_integer(reader, line, first, &file->integers[file->count])) {
            return false;
        }
        *known += keep_if_new(file, index) < before;
    }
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

static bool collect(key_file *file, line_reader *keys, line_reader *probes, bool integers,
                    uint64_t seed) {
    size_t key_lines = lines_left(*keys), probe_lines = probes ? lines_left(*probes) : 0;
    size_t lines = key_lines + probe_lines, hits = 0;
    if (key_lines == 0 || (probes && probe_lines == 0)) {
        return fail("%s holds no keys", key_lines ? probes->name : keys->name);
    }
    if (lines > MOST_LINES) {
        return fail("%s: more than %d lines; use a sample", keys->name, MOST_LINES);
    }
    if (integers) {
        file->integers = allocate(lines, sizeof *file->integers);
    } else {
        file->strings = allocate(lines, sizeof *file->strings);
    }
    key_index index = {allocate(2 * lines, sizeof *index.slots), 2 * lines};
    bool valid = add_lines(file, &index, keys, &hits);
    size_t distinct = file->distinct = file->count;
    valid = valid && (!probes || add_lines(file, &index, probes, &hits));
    free(index.slots);
    if (!valid) {
        return false;
    }
    note("%s: %zu distinct keys in %zu lines", keys->name, distinct, key_lines);
    shuffle(file, 0, distinct, seed);
    shuffle(file, distinct, file->count, seed);
    /* Without absent probes, some keys are held out of the filters to play that part. */
    file->usable = file->count > distinct ? distinct : distinct - 1 - distinct / HELD_OUT_ONE_IN;
    file->probe_hit_rate = probes ? (double)hits / (double)probe_lines : NAN;
    file->mean_length /= larger(file->count, 1);
    return true;
}

bool key_file_load(const char *key_path, const char *probe_path, bool integers, uint64_t seed,
                   key_file *file) {
    *file = (key_file){0};
    line_reader keys = {0}, probes = {0};
    bool loaded = lines_open(key_path, &keys) && (!probe_path || lines_open(probe_path, &probes)) &&
                  collect(file, &keys, probe_path ? &probes : NULL, integers, seed);
    file->contents[0] = keys.contents;
    file->contents[1] = probes.contents;
    if (!loaded) {
        key_file_free(file);
    }
    return loaded;
}

void key_file_free(key_file *file) {
    free(file->strings);
    free(file->integers);
    free(file->contents[0]);
    free(file->contents[1]);
    *file = (key_file){0};
}
