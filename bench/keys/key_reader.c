#include "key_reader.h"
#include "doubts.h"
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
    doubts doubts;
    bool has_seen_key;
    uint64_t *integers;
    line_buffer lowercased;
    uint8_t validity[MOST_BATCH_LINES / 8];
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
        return nullptr;
    }
    reader->lines.in.watch = source->watch;
    reader->texts.keys = g_new(bb_bytes, MOST_BATCH_LINES);
    reader->texts.rows = g_new(bb_bytes, MOST_BATCH_LINES);
    reader->texts.line_numbers = g_new(uint64_t, MOST_BATCH_LINES);
    reader->integers = g_new(uint64_t, MOST_BATCH_LINES);
    int chosen = source->delimiter, usual = has_extension(source->path, "tsv") ? '\t' : ',';
    if (chosen != WHOLE_LINES &&
        (chosen || source->column || source->quoting || is_named_as_table(source->path))) {
        reader->table = table_new(source, (char)(chosen ? chosen : usual));
    }
    reader->doubts.may_be_table = !reader->table && chosen != WHOLE_LINES;
    return reader;
}

void key_reader_close(key_reader *reader) {
    lines_close(&reader->lines);
    table_free(reader->table);
    g_free(reader->texts.keys);
    g_free(reader->texts.rows);
    g_free(reader->texts.line_numbers);
    g_free(reader->integers);
    g_free(reader->lowercased.text);
    g_free(reader);
}

static void take_whole_lines(const line_reader *from, text_batch *into) {
    /* Copies, which the stores below cannot be feared to change. */
    const line_reader lines = *from;
    text_batch batch = *into;
    for (size_t i = 0; i < lines.count; i++) {
        bb_bytes row = line_at(&lines, i);
        add_row(&batch, row, without_ending(without_byte_order_mark(row)), lines.first_number + i);
    }
    *into = batch;
}

static void drop_keyless_rows(text_batch *texts) {
    size_t count = texts->count;
    texts->count = texts->keyless = 0;
    texts->header = SIZE_MAX;
    for (size_t i = 0; i < count; i++) {
        if (texts->keys[i].len) {
            add_row(texts, texts->rows[i], texts->keys[i], texts->line_numbers[i]);
        }
    }
}

static bool read_rows(key_reader *reader) {
    text_batch *texts = &reader->texts;
    do {
        texts->count = texts->keyless = 0;
        texts->header = SIZE_MAX;
        if (!lines_next(&reader->lines)) {
            return false;
        }
        if (!reader->table) {
            take_whole_lines(&reader->lines, texts);
        } else if (!table_take(reader->table, &reader->lines, texts)) {
            return false;
        }
        if (texts->keyless && !reader->source.every_row) {
            drop_keyless_rows(texts);
        }
    } while (texts->count == 0 && reader->lines.count > 0);
    return true;
}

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
                                              : nullptr;
}

static bool parse_integers(key_reader *reader) {
    const text_batch texts = reader->texts;
    uint64_t *integers = reader->integers;
    for (size_t i = 0; i < texts.count; i++) {
        const char *fault = parse_plain_decimal(texts.keys[i], &integers[i]) || !texts.keys[i].len
                                ? nullptr
                                : parse_integer_key(texts.keys[i], &integers[i]);
        if (fault) {
            g_autofree char *shown = excerpt(texts.keys[i]);
            bool may_be_header =
                !reader->has_seen_key && i == first_key(&texts) && !reader->source.column;
            return fail("%s: line %" PRIu64 ": '%s' %s%s", reader->lines.in.name,
                        texts.line_numbers[i], shown, fault,
                        may_be_header ? "; if it is a header, give --column that name" : "");
        }
    }
    return true;
}

/* Into a copy, since the rows are to be printed as they came. */
static bool lowercase_keys(key_reader *reader) {
    enum { STEP = 16 };
    if (!reserve(&reader->lines, &reader->lowercased, batch_text(&reader->lines).len + STEP)) {
        return false;
    }
    const text_batch texts = reader->texts;
    char *next = reader->lowercased.text;
    for (size_t i = 0; i < texts.count; i++) {
        bb_bytes key = texts.keys[i];
        for (size_t at = 0; at < key.len; at += STEP) {
            simde__m128i text = simde_mm_loadu_si128((const char *)key.data + at);
            simde__m128i upper =
                simde_mm_and_si128(simde_mm_cmpgt_epi8(text, simde_mm_set1_epi8('A' - 1)),
                                   simde_mm_cmplt_epi8(text, simde_mm_set1_epi8('Z' + 1)));
            simde__m128i change = simde_mm_and_si128(upper, simde_mm_set1_epi8('a' ^ 'A'));
            simde_mm_storeu_si128(next + at, simde_mm_xor_si128(text, change));
        }
        texts.keys[i].data = next;
        next += key.len;
    }
    return true;
}

static const uint8_t *mark_rows_with_keys(key_reader *reader) {
    const text_batch *texts = &reader->texts;
    memset(reader->validity, 0, (texts->count + 7) / 8);
    for (size_t i = 0; i < texts->count; i++) {
        reader->validity[i / 8] |= (uint8_t)((texts->keys[i].len > 0) << i % 8);
    }
    return reader->validity;
}

bool key_reader_next(key_reader *reader, key_batch *batch) {
    const key_input *source = &reader->source;
    const text_batch *texts = &reader->texts;
    if (!read_rows(reader)) {
        return false;
    }
    if (!source->integers) {
        note_doubts(&reader->doubts, &reader->lines, texts, !reader->has_seen_key);
    }
    if (source->integers ? !parse_integers(reader) : source->lowercase && !lowercase_keys(reader)) {
        return false;
    }
    reader->has_seen_key = reader->has_seen_key || texts->count > texts->keyless;
    const input *in = &reader->lines.in;
    bb_keys keys = source->integers ? bb_keys_u64(reader->integers, texts->count)
                                    : bb_keys_bytes(texts->keys, texts->count);
    *batch =
        (key_batch){.keys = bb_keys_with_validity(
                        keys, texts->keyless ? mark_rows_with_keys(reader) : nullptr, 0),
                    .rows = texts->rows,
                    .line_numbers = texts->line_numbers,
                    .header = texts->header,
                    .ending = reader->lines.ending,
                    .share_read = in->size ? fmin(1, (double)in->done / (double)in->size) : NAN};
    return true;
}
