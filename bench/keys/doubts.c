#include "doubts.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

static size_t count_outside_quotes(bb_bytes line, char byte) {
    size_t count = 0;
    bool quoted = false;
    for (const char *c = line.data; line.len; c++, line.len--) {
        quoted ^= *c == '"';
        count += !quoted && *c == byte;
    }
    return count;
}

/* Addresses and times have colons too, so only a lone one before a number counts. */
static bool ends_in_a_count(bb_bytes line) {
    const char *text = line.data;
    size_t length = line.len;
    while (length && g_ascii_isdigit(text[length - 1])) {
        length--;
    }
    return length > 1 && length < line.len && memchr(text, ':', length) == text + length - 1;
}

char likely_delimiter(bb_bytes line, char except, size_t *count) {
    for (const char *usual = "\t;|,"; *usual; usual++) {
        *count = *usual == except ? 0 : count_outside_quotes(line, *usual);
        if (*count) {
            return *usual;
        }
    }
    *count = ends_in_a_count(line);
    return *count ? ':' : '\0';
}

phrase as_delimiter(char delimiter) {
    phrase p = {"tab"};
    if (delimiter != '\t') {
        snprintf(p.text, sizeof p.text, "'%c'", delimiter);
    }
    return p;
}

static void note_likely_table(doubts *d, const char *name, char delimiter) {
    note("%s looks like a table, but each whole line is a key; --delimiter %s --column 1 takes its "
         "first column, and --delimiter none confirms whole lines",
         name, as_delimiter(delimiter).text);
    d->may_be_table = false;
}

/* The delimiter that the first keys all have equally often, or 0. Keys may have commas of their
 * own, so this is no ground for refusing them. */
static char even_delimiter(const text_batch *texts, size_t first) {
    enum { SAMPLE = 100 };
    size_t count;
    char delimiter = likely_delimiter(texts->keys[first], 0, &count);
    for (size_t i = first; delimiter && i < smaller(texts->count, first + SAMPLE); i++) {
        if (texts->keys[i].len && count_outside_quotes(texts->keys[i], delimiter) != count) {
            return 0;
        }
    }
    return delimiter;
}

/* A spreadsheet quotes only the cells that need it, so any line may be the first to show that. */
static void note_odd_ends(doubts *d, const char *name, const text_batch *from) {
    const text_batch texts = *from;
    for (size_t i = 0; i < texts.count; i++) {
        if (!texts.keys[i].len) {
            continue;
        }
        const char *key = texts.keys[i].data, last = key[texts.keys[i].len - 1];
        if ((unsigned char)*key > '"' && (unsigned char)last > ' ') {
            continue; /* nearly every key */
        }
        if ((is_space_or_tab(last) || is_space_or_tab(*key)) && !d->noted_space) {
            note("%s: the key on line %" PRIu64 " %s a space or tab, which counts as part of it",
                 name, texts.line_numbers[i], is_space_or_tab(last) ? "ends in" : "starts with");
            d->noted_space = true;
        }
        if (*key == '"' && last == '"' && d->may_be_table) {
            note_likely_table(d, name, ',');
        }
    }
}

/* May read 16 bytes past the text. */
static inline bool is_ascii(bb_bytes text) {
    simde__m128i all = simde_mm_setzero_si128();
    const char *at = text.data;
    for (; text.len >= 16; at += 16, text.len -= 16) {
        all = simde_mm_or_si128(all, simde_mm_loadu_si128(at));
    }
    int in_tail = simde_mm_movemask_epi8(simde_mm_loadu_si128(at)) & ((1 << text.len) - 1);
    return !(simde_mm_movemask_epi8(all) | in_tail);
}

/* As in the file names of macOS. U+0300 to U+036F start with these bytes. */
static bool has_combining_accent(bb_bytes key) {
    const unsigned char *bytes = key.data;
    bool found = false;
    for (size_t i = 0; i + 1 < key.len; i++) {
        found |= (bytes[i] == 0xcc) | ((bytes[i] == 0xcd) & (bytes[i + 1] < 0xb0));
    }
    return found;
}

static bool is_unicode_space(const char *letter) {
    enum { ZERO_WIDTH_SPACE = 0x200b };
    gunichar code = g_utf8_get_char(letter);
    return code > 0x7f && (g_unichar_isspace(code) || code == ZERO_WIDTH_SPACE);
}

static void note_odd_letters(doubts *d, const char *name, bb_bytes key, uint64_t line_number) {
    static const char same_bytes[] = "a key matches only the very same bytes";
    if (!g_utf8_validate_len(key.data, key.len, nullptr)) {
        note("%s: line %" PRIu64 " is not UTF-8; %s", name, line_number, same_bytes);
        d->noted_encoding = true;
        return;
    }
    if (!d->noted_accent && has_combining_accent(key)) {
        note("%s: line %" PRIu64 " has an accent apart from its letter; %s", name, line_number,
             same_bytes);
        d->noted_accent = true;
    }
    const char *last = g_utf8_prev_char((const char *)key.data + key.len);
    if (!d->noted_space && (is_unicode_space(last) || is_unicode_space(key.data))) {
        note("%s: the key on line %" PRIu64
             " %s a no-break or other Unicode space, which counts as part of it",
             name, line_number, is_unicode_space(last) ? "ends in" : "starts with");
        d->noted_space = true;
    }
}

void note_doubts(doubts *d, const line_reader *lines, const text_batch *texts, bool has_first_key) {
    const char *name = lines->in.name;
    size_t first = first_key(texts);
    if (first == texts->count) {
        return;
    }
    if (has_first_key && d->may_be_table && even_delimiter(texts, first)) {
        note_likely_table(d, name, even_delimiter(texts, first));
    }
    note_odd_ends(d, name, texts);
    if (is_ascii(batch_text(lines))) {
        return;
    }
    for (size_t i = first; i < texts->count && !d->noted_encoding; i++) {
        if (texts->keys[i].len && !is_ascii(texts->keys[i])) {
            note_odd_letters(d, name, texts->keys[i], texts->line_numbers[i]);
        }
    }
}
