#include "lines.h"
#include "base/units.h"

#include <inttypes.h>
#include <simde/x86/sse2.h>
#include <string.h>

enum {
    READ_BYTES = MOST_BATCH_LINES - 3, /* still in cache when the keys are hashed */
    BLOCK = 64,                        /* bytes that give one mask */
    PADDING = BLOCK + 2,               /* zeros that the scan may read past the text */
    AT_ONCE = 4,
    SIGNATURE_BYTES = 10
};

bool lines_open(const char *path, line_reader *reader) {
    *reader = (line_reader){.first_number = 1};
    reader->starts = g_new(uint32_t, MOST_BATCH_LINES + 1 + AT_ONCE);
    reader->starts[0] = 0;
    return input_open(path, &reader->in);
}

void lines_close(line_reader *reader) {
    input_close(&reader->in);
    g_free(reader->text);
    g_free(reader->starts);
}

/* Bit i is set if text[i] is the byte. */
static inline uint64_t find_in_block(const char *text, char byte) {
    uint64_t found = 0;
#pragma GCC unroll 4
    for (int i = 0; i < BLOCK; i += 16) {
        simde__m128i equal =
            simde_mm_cmpeq_epi8(simde_mm_loadu_si128(text + i), simde_mm_set1_epi8((int8_t)byte));
        found |= (uint64_t)(uint16_t)simde_mm_movemask_epi8(equal) << i;
    }
    return found;
}

/* Bit i is set if a line's last byte is text[i]. */
static inline uint64_t find_endings(const char *text, bool has_returns) {
    uint64_t endings = find_in_block(text, '\n');
    if (has_returns) {
        uint64_t before_feed = find_in_block(text + 1, '\n') |
                               (find_in_block(text + 1, '\r') & find_in_block(text + 2, '\n'));
        endings |= find_in_block(text, '\r') & ~before_feed;
    }
    return endings;
}

static void scan(line_reader *reader, size_t end) {
    const char *text = reader->text;
    uint32_t *next = reader->starts + reader->count + 1;
    bool has_returns = memchr(text + reader->scanned, '\r', end - reader->scanned) != NULL;
    for (size_t at = reader->scanned; at < end; at += BLOCK) {
        uint64_t endings = find_endings(text + at, has_returns);
        if (end - at < BLOCK) {
            endings &= (UINT64_C(1) << (end - at)) - 1;
        }
        /* Writing a few too many costs less than a branch on lengths that cannot be predicted. */
        do {
#pragma GCC unroll 4
            for (int i = 0; i < AT_ONCE; i++) {
                *next = (uint32_t)at + 1 + (uint32_t)__builtin_ctzll(endings | UINT64_C(1) << 63);
                next += endings != 0;
                endings &= endings - 1;
            }
        } while (endings);
    }
    reader->count = (size_t)(next - reader->starts) - 1;
    reader->scanned = end;
}

/* How far the endings are certain: a CR or two at the very end may yet be followed by LF. */
static size_t decided_end(const line_reader *reader) {
    size_t end = reader->filled;
    while (!reader->ended && end > reader->scanned && reader->filled - end < 2 &&
           reader->text[end - 1] == '\r') {
        end--;
    }
    return end;
}

static bool check_is_text(line_reader *reader, size_t fresh) {
    bool at_start = reader->in.done == reader->filled && reader->filled - fresh < SIGNATURE_BYTES;
    const char *format = at_start ? foreign_format(reader->text, reader->filled) : NULL;
    if (format) {
        return fail("%s %s", reader->in.name, format);
    }
    const char *nul = memchr(reader->text + reader->filled - fresh, 0, fresh);
    if (nul) {
        scan(reader, (size_t)(nul - reader->text));
        return fail("%s: line %" PRIu64
                    " has a NUL byte: the file is UTF-16 or binary; save it as UTF-8 text",
                    reader->in.name, reader->first_number + reader->count);
    }
    return true;
}

static bool read_more(line_reader *reader) {
    if (reader->filled > LONGEST_LINE) {
        return fail("%s: line %" PRIu64 " is longer than %s", reader->in.name, reader->first_number,
                    as_bytes(LONGEST_LINE).text);
    }
    if (reader->room < reader->filled + READ_BYTES + PADDING) {
        reader->room = 2 * reader->filled + READ_BYTES + PADDING;
        reader->text = g_realloc(reader->text, reader->room);
    }
    size_t fresh;
    if (!input_read(&reader->in, reader->text + reader->filled, READ_BYTES, &fresh)) {
        return false;
    }
    reader->filled += fresh;
    reader->ended = fresh == 0;
    memset(reader->text + reader->filled, 0, PADDING);
    return check_is_text(reader, fresh);
}

bool lines_next(line_reader *reader) {
    size_t used = reader->starts[reader->count];
    if (used) {
        memmove(reader->text, reader->text + used, reader->filled - used);
    }
    reader->filled -= used;
    reader->scanned -= used;
    reader->first_number += reader->count;
    reader->count = 0;
    while (reader->count == 0 && !reader->ended) {
        if (!read_more(reader)) {
            return false;
        }
        scan(reader, decided_end(reader));
    }
    if (reader->ended && reader->starts[reader->count] < reader->filled) {
        reader->starts[++reader->count] = (uint32_t)reader->filled;
    }
    return true;
}

char *excerpt(bb_bytes text) {
    enum { SHOWN = 60 };
    g_autofree char *start =
        g_utf8_make_valid(text.len ? text.data : "", (gssize)smaller(text.len, SHOWN));
    for (char *c = start; *c; c++) {
        *c = (char)(g_ascii_iscntrl(*c) ? ' ' : *c);
    }
    return g_strconcat(start, text.len > SHOWN ? "..." : "", NULL);
}
