#include "lines.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static bool starts_with(const line_reader *reader, const char *prefix) {
    return strncmp(reader->next, prefix, strlen(prefix)) == 0;
}

static bool check_is_text(const line_reader *reader) {
    const char *nul = memchr(reader->next, 0, (size_t)(reader->end - reader->next));
    /* gzip, zstd, xz, zip, lz4, bzip2 */
    static const char *const compressed[] = {"\x1f\x8b",   "\x28\xb5\x2f\xfd", "\xfd\x37zXZ",
                                             "PK\x03\x04", "\x04\x22\x4d\x18", "BZh91AY"};
    for (size_t i = 0; i < COUNT_OF(compressed); i++) {
        if (starts_with(reader, compressed[i])) {
            return fail("%s: line 1: the file is compressed; decompress it, or pipe it in as '-'",
                        reader->name);
        }
    }
    if (starts_with(reader, "\xff\xfe") || starts_with(reader, "\xfe\xff")) {
        return fail("%s: line 1: the file is UTF-16; save it as UTF-8", reader->name);
    }
    if (nul) {
        size_t line = 1;
        for (const char *c = reader->next; c < nul; c++) {
            line += *c == '\n';
        }
        return fail(
            "%s: line %zu has a NUL byte: the file is UTF-16 or binary; save it as UTF-8 text",
            reader->name, line);
    }
    return true;
}

bool lines_open(const char *path, line_reader *reader) {
    bool piped = strcmp(path, "-") == 0;
    *reader = (line_reader){.name = piped ? "standard input" : path};
    FILE *in = piped ? stdin : fopen(path, "rb");
    if (!in) {
        return fail("cannot read %s: %s", path, strerror(errno));
    }
    size_t size = 0, room = 0;
    /* Binary input is refused anyway, so it need not be read to its end. */
    for (bool binary = false; size == room && !binary;) {
        room += room / 2 + 65536;
        reader->contents = reallocate(reader->contents, room + 1, 1);
        size_t count = fread(reader->contents + size, 1, room - size, in);
        binary = memchr(reader->contents + size, 0, count) != NULL;
        size += count;
    }
    bool read = !ferror(in) || fail("cannot read %s: %s", reader->name, strerror(errno));
    if (!piped) {
        fclose(in);
    }
    reader->contents[size] = '\0';
    reader->next = reader->contents;
    reader->end = reader->contents + size;
    return read && check_is_text(reader);
}

bool lines_next(line_reader *reader, bb_bytes *line) {
    while (reader->next < reader->end) {
        /* On any line, since joined files each bring their own byte-order mark. */
        const char *start = reader->next + (starts_with(reader, "\xef\xbb\xbf") ? 3 : 0);
        size_t length = strcspn(start, "\r\n");
        const char *ending = start + length;
        /* LF, CR, CRLF, or the CRCRLF that converting twice leaves. */
        size_t returns =
            *ending == '\r' && ending[1] == '\r' && ending[2] == '\n' ? 2 : *ending == '\r';
        reader->next = ending + returns + (ending[returns] == '\n');
        reader->line_number++;
        if (strspn(start, " \t") < length) {
            *line = (bb_bytes){start, length};
            return true;
        }
    }
    return false;
}

size_t lines_left(line_reader reader) {
    size_t count = 0;
    for (bb_bytes line; lines_next(&reader, &line);) {
        count++;
    }
    return count;
}
