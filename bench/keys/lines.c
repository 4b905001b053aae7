#include "lines.h"
#include "base/units.h"

#include <inttypes.h>
#include <string.h>

enum {
    READ_BYTES = MOST_BATCH_LINES, /* still in cache when the keys are hashed */
    BLOCK = 64,                    /* bytes that give one mask */
    PADDING = BLOCK + 1,           /* zeros that a scan may read past the text */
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
    g_free(reader->buffer.text);
    g_free(reader->starts);
}

bool reserve(const line_reader *reader, line_buffer *buffer, size_t size) {
    if (size <= buffer->room) {
        return true;
    }
    size_t room = size + size / 2;
    char *grown = g_try_realloc(buffer->text, room);
    if (!grown) {
        return fail("%s: line %" PRIu64 " is too long for the memory that is left", reader->in.name,
                    reader->first_number);
    }
    *buffer = (line_buffer){grown, room};
    return true;
}

/* Bit i is set if text[i] is the byte, for i below BLOCK and below `left`. */
static inline uint64_t find_in_block(const char *text, size_t left, char byte) {
    uint64_t found = 0;
#pragma GCC unroll 4
    for (int i = 0; i < BLOCK; i += 16) {
        found |= (uint64_t)find_in_16(text + i, byte) << i;
    }
    return left < BLOCK ? found & ((UINT64_C(1) << left) - 1) : found;
}

static void scan(line_reader *reader, size_t end) {
    const char *text = reader->buffer.text, ending = reader->ending;
    uint32_t *next = reader->starts + 1;
    for (size_t at = reader->scanned; at < end; at += BLOCK) {
        uint64_t endings = find_in_block(text + at, end - at, ending);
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

static uint64_t line_number_of(const line_reader *reader, const char *byte) {
    uint64_t number = reader->first_number;
    for (const char *c = reader->buffer.text + reader->starts[0]; c < byte; c++) {
        number += *c == (reader->ending ? reader->ending : '\n');
    }
    return number;
}

static bool check_is_text(const line_reader *reader, size_t fresh) {
    const char *text = reader->buffer.text, *start = text + reader->filled - fresh;
    bool at_start = reader->in.done == reader->filled && reader->filled - fresh < SIGNATURE_BYTES;
    const char *format = at_start ? foreign_format(text, reader->filled) : nullptr;
    if (format) {
        return fail("%s %s", reader->in.name, format);
    }
    const char *nul = memchr(start, 0, fresh);
    if (nul) {
        return fail("%s: line %" PRIu64
                    " has a NUL byte: the file is UTF-16 or binary; save it as UTF-8 text",
                    reader->in.name, line_number_of(reader, nul));
    }
    const char *feed = reader->ending == '\r' ? memchr(start, '\n', fresh) : nullptr;
    return !feed || fail("%s: line %" PRIu64 " ends in a line feed, but those before it in a "
                         "carriage return; give every line the same ending",
                         reader->in.name, line_number_of(reader, feed));
}

static void choose_ending(line_reader *reader, size_t fresh) {
    const char *text = reader->buffer.text;
    size_t from = reader->filled - fresh;
    if (memchr(text + from, '\n', smaller(reader->filled, MIB) - from)) {
        reader->ending = '\n';
    } else if (reader->ended || reader->filled >= MIB) {
        reader->ending = memchr(text, '\r', smaller(reader->filled, MIB)) ? '\r' : '\n';
    }
}

static bool read_more(line_reader *reader) {
    if (reader->filled - reader->starts[0] > LONGEST_LINE) {
        return fail("%s: line %" PRIu64 " is longer than %s", reader->in.name, reader->first_number,
                    as_bytes(LONGEST_LINE).text);
    }
    size_t fresh;
    if (!reserve(reader, &reader->buffer, reader->filled + READ_BYTES + PADDING) ||
        !input_read(&reader->in, reader->buffer.text + reader->filled, READ_BYTES, &fresh)) {
        return false;
    }
    reader->filled += fresh;
    reader->ended = fresh == 0;
    memset(reader->buffer.text + reader->filled, 0, PADDING);
    if (!reader->ending) {
        choose_ending(reader, fresh);
    }
    return check_is_text(reader, fresh);
}

/* A program that ends lines there would see other keys. */
static void note_inner_return(line_reader *reader) {
    const char *text = reader->buffer.text;
    size_t start = reader->starts[0], end = reader->starts[reader->count];
    if (!memchr(text + start, '\r', end - start)) {
        return;
    }
    for (size_t at = start; at + 1 < end; at += BLOCK) {
        uint64_t inner = find_in_block(text + at, end - 1 - at, '\r') &
                         ~find_in_block(text + at + 1, BLOCK, '\r') &
                         ~find_in_block(text + at + 1, BLOCK, '\n');
        if (inner) {
            note("%s: line %" PRIu64 " has a carriage return inside, which counts as part of it",
                 reader->in.name, line_number_of(reader, text + at + __builtin_ctzll(inner)));
            reader->noted_return = true;
            return;
        }
    }
}

bool lines_next(line_reader *reader) {
    size_t used = reader->starts[reader->count] - reader->carried;
    if (used) {
        memmove(reader->buffer.text, reader->buffer.text + used, reader->filled - used);
    }
    reader->filled -= used;
    reader->scanned -= used;
    reader->first_number += reader->count;
    reader->count = 0;
    reader->starts[0] = (uint32_t)reader->carried;
    while (reader->count == 0) {
        if (reader->ending && reader->scanned < reader->filled) {
            scan(reader, smaller(reader->filled, reader->scanned + READ_BYTES));
        } else if (reader->ended) {
            reader->starts[1] = (uint32_t)reader->filled; /* a last line may lack its ending */
            reader->count = reader->starts[0] < reader->filled;
            break;
        } else if (!read_more(reader)) {
            return false;
        }
    }
    if (reader->ending == '\n' && !reader->noted_return) {
        note_inner_return(reader);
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
    return g_strconcat(start, text.len > SHOWN ? "..." : "", nullptr);
}
