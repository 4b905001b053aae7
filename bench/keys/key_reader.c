#include "key_reader.h"
#include "table.h"

#include <errno.h>
#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

struct key_reader {
    key_input source;
    line_reader lines;
    table *table; /* NULL for a key a line */
    text_batch texts;
    uint64_t *integers;
    uint64_t keys_so_far;
    bool noted_padding, noted_encoding;
    bool may_be_table; /* nothing has said so, or denied it */
};

static bool has_extension(const char *path, const char *extension) {
    const char *dot = strrchr(path, '.');
    return dot && g_ascii_strcasecmp(dot + 1, extension) == 0;
}

bool is_named_as_table(const char *path) {
    return has_extension(path, "csv") || has_extension(path, "tsv");
}

key_reader *key_reader_open(const key_input *source) {
    key_reader *reader = g_new0(key_reader, 1);
    reader->source = *source;
    if (!lines_open(source->path, &reader->lines)) {
        key_reader_close(reader);
        return NULL;
    }
    reader->texts.keys = g_new(bb_bytes, MOST_BATCH_LINES);
    reader->texts.rows = g_new(bb_bytes, MOST_BATCH_LINES);
    reader->texts.line_numbers = g_new(uint64_t, MOST_BATCH_LINES);
    reader->integers = g_new(uint64_t, MOST_BATCH_LINES);
    int chosen = source->delimiter, usual = has_extension(source->path, "tsv") ? '\t' : ',';
    if (chosen != WHOLE_LINES && (chosen || source->column || is_named_as_table(source->path))) {
        reader->table = table_new(reader->lines.in.name, source->column,
                                  (char)(chosen ? chosen : usual), chosen != 0);
    }
    reader->may_be_table = !reader->table && chosen != WHOLE_LINES;
    return reader;
}

void key_reader_close(key_reader *reader) {
    lines_close(&reader->lines);
    table_free(reader->table);
    g_free(reader->texts.keys);
    g_free(reader->texts.rows);
    g_free(reader->texts.line_numbers);
    g_free(reader->integers);
    g_free(reader);
}

static void take_whole_lines(const line_reader *from, text_batch *into) {
    /* Copies, which the stores below cannot be feared to change. */
    const line_reader lines = *from;
    text_batch batch = *into;
    batch.count = 0;
    for (size_t i = 0; i < lines.count; i++) {
        bb_bytes row = line_at(&lines, i), key = without_ending(without_byte_order_mark(row));
        batch.keys[batch.count] = key;
        batch.rows[batch.count] = row;
        batch.line_numbers[batch.count] = lines.first_number + i;
        batch.count += !is_blank(key);
    }
    into->count = batch.count;
}

/* ---- Integers ---- */

/* Up to 19 digits and nothing else, which is nearly every key and cannot overflow. */
static inline bool parse_plain_decimal(bb_bytes text, uint64_t *value) {
    const unsigned char *digits = text.data;
    uint64_t sum = 0;
    bool plain = text.len > 0 && text.len < 20;
    for (size_t i = 0; plain && i < text.len; i++) {
        unsigned digit = digits[i] - (unsigned)'0';
        plain = digit < 10;
        sum = 10 * sum + digit;
    }
    *value = sum;
    return plain;
}

const char *parse_integer_key(bb_bytes text, uint64_t *value) {
    char copy[96];
    if (text.len >= sizeof copy) {
        return "is not an integer";
    }
    memcpy(copy, text.data, text.len);
    copy[text.len] = '\0';
    const char *start = g_strstrip(copy), *digits = start + (*start == '-' || *start == '+');
    int base = g_ascii_strncasecmp(digits, "0x", 2) == 0 ? 16 : 10;
    char *rest;
    errno = 0;
    *value = *start == '-' ? (uint64_t)strtoll(start, &rest, base) : strtoull(start, &rest, base);
    return !g_ascii_isdigit(*digits) || *rest ? "is not an integer"
           : errno == ERANGE                  ? "does not fit in 64 bits"
                                              : NULL;
}

static bool parse_integers(key_reader *reader) {
    const text_batch texts = reader->texts;
    uint64_t *integers = reader->integers;
    for (size_t i = 0; i < texts.count; i++) {
        const char *fault = parse_plain_decimal(texts.keys[i], &integers[i])
                                ? NULL
                                : parse_integer_key(texts.keys[i], &integers[i]);
        if (fault) {
            g_autofree char *shown = excerpt(texts.keys[i]);
            bool may_be_header = reader->keys_so_far + i == 0 && !reader->source.column;
            return fail("%s: line %" PRIu64 ": '%s' %s%s", reader->lines.in.name,
                        texts.line_numbers[i], shown, fault,
                        may_be_header ? "; if it is a header, give --column that name" : "");
        }
    }
    return true;
}

/* ---- Strings that may not be what their owner thinks ---- */

static void note_likely_table(key_reader *reader) {
    note("%s looks like a table, but each whole line is a key; --column takes one column, and "
         "--delimiter none confirms whole lines",
         reader->lines.in.name);
    reader->may_be_table = false;
}

/* A spreadsheet quotes only the cells that need it, so any line may be the first to show that. */
static void note_odd_ends(key_reader *reader) {
    const text_batch texts = reader->texts;
    for (size_t i = 0; i < texts.count; i++) {
        const char *key = texts.keys[i].data, last = key[texts.keys[i].len - 1];
        if ((unsigned char)*key > '"' && (unsigned char)last > ' ') {
            continue; /* nearly every key */
        }
        if ((is_space_or_tab(last) || is_space_or_tab(*key)) && !reader->noted_padding) {
            note("%s: the key on line %" PRIu64 " %s a space or tab, which counts as part of it",
                 reader->lines.in.name, texts.line_numbers[i],
                 is_space_or_tab(last) ? "ends in" : "starts with");
            reader->noted_padding = true;
        }
        if (*key == '"' && last == '"' && reader->may_be_table) {
            note_likely_table(reader);
        }
    }
}

static const char *odd_encoding(bb_bytes key) {
    if (!g_utf8_validate_len(key.data, key.len, NULL)) {
        return "is not UTF-8";
    }
    const char *end = (const char *)key.data + key.len;
    for (const char *c = key.data; c < end; c = g_utf8_next_char(c)) {
        gunichar letter = g_utf8_get_char(c);
        if (letter >= 0x300 && letter < 0x370) { /* combining accents, as in macOS's file names */
            return "has an accent apart from its letter";
        }
    }
    return NULL;
}

static void note_encoding(key_reader *reader) {
    const text_batch *texts = &reader->texts;
    for (size_t i = 0; i < texts->count && !reader->noted_encoding; i++) {
        const char *oddity = odd_encoding(texts->keys[i]);
        if (oddity) {
            note("%s: line %" PRIu64 " %s; a key matches only the very same bytes",
                 reader->lines.in.name, texts->line_numbers[i], oddity);
            reader->noted_encoding = true;
        }
    }
}

/* Keys may have commas of their own, so this is no ground for refusing them. */
static bool is_evenly_delimited(const text_batch *texts) {
    enum { SAMPLE = 100 };
    size_t first_count, count;
    const char delimiter[] = {find_delimiter(texts->keys[0], ",;\t", &first_count), 0};
    bool even = *delimiter != 0;
    for (size_t i = 0; even && i < smaller(texts->count, SAMPLE); i++) {
        find_delimiter(texts->keys[i], delimiter, &count);
        even = count == first_count;
    }
    return even;
}

static void note_doubts(key_reader *reader) {
    note_odd_ends(reader);
    if (reader->lines.in.done <= MIB) { /* checking it all would cost as much as the rest */
        note_encoding(reader);
    }
    if (reader->keys_so_far == 0 && reader->texts.count && reader->may_be_table &&
        is_evenly_delimited(&reader->texts)) {
        note_likely_table(reader);
    }
}

bool key_reader_next(key_reader *reader, key_batch *batch) {
    text_batch *texts = &reader->texts;
    do {
        if (!lines_next(&reader->lines)) {
            return false;
        }
        if (!reader->table) {
            take_whole_lines(&reader->lines, texts);
        } else if (!table_take(reader->table, &reader->lines, texts)) {
            return false;
        }
    } while (texts->count == 0 && reader->lines.count > 0);
    if (!reader->source.integers) {
        note_doubts(reader);
    } else if (!parse_integers(reader)) {
        return false;
    }
    reader->keys_so_far += texts->count;
    const input *in = &reader->lines.in;
    *batch =
        (key_batch){.keys = reader->source.integers ? bb_keys_u64(reader->integers, texts->count)
                                                    : bb_keys_bytes(texts->keys, texts->count),
                    .rows = texts->rows,
                    .header = reader->table ? table_header(reader->table) : (bb_bytes){"", 0},
                    .share_read = in->size ? fmin(1, (double)in->done / (double)in->size) : NAN};
    return true;
}
