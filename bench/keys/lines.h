/* Text cut into lines as it arrives, in constant memory. A line ends in LF, CR, CRLF, or the CRCRLF
 * that converting twice leaves. */
#ifndef BENCH_LINES_H
#define BENCH_LINES_H

#include "base/input.h"

#include <blockbloom.h>

enum {
    MOST_BATCH_LINES = 64 * 1024 + 3, /* one read of empty lines, and those left from the last */
    LONGEST_LINE = 64 * 1024 * 1024
};

typedef struct {
    input in;
    char *text;
    size_t room, filled;
    size_t scanned; /* no ending before this is still to be found */
    bool ended;
    /* The batch. Line i runs from starts[i] to starts[i + 1], with its ending. */
    uint32_t *starts;
    size_t count;
    uint64_t first_number;
} line_reader;

bool lines_open(const char *path, line_reader *reader);
void lines_close(line_reader *reader);

/* Replaces the batch with the next, which is empty only at the end. Refuses all but 8-bit text. */
bool lines_next(line_reader *reader);

static inline bb_bytes line_at(const line_reader *reader, size_t i) {
    return (bb_bytes){reader->text + reader->starts[i], reader->starts[i + 1] - reader->starts[i]};
}

/* Any line may have one, since joined files each bring their own. */
static inline bb_bytes without_byte_order_mark(bb_bytes line) {
    const char *text = line.data;
    bool marked = line.len >= 3 && text[0] == '\xef' && text[1] == '\xbb' && text[2] == '\xbf';
    return marked ? (bb_bytes){text + 3, line.len - 3} : line;
}

static inline bb_bytes without_ending(bb_bytes line) {
    const char *text = line.data;
    line.len -= line.len && text[line.len - 1] == '\n';
    while (line.len && text[line.len - 1] == '\r') {
        line.len--;
    }
    return line;
}

static inline bool is_space_or_tab(char c) {
    return c == ' ' || c == '\t';
}

static inline bool is_blank(bb_bytes text) {
    while (text.len && is_space_or_tab(((const char *)text.data)[text.len - 1])) {
        text.len--;
    }
    return text.len == 0;
}

/* The start of a user's text, fit for a one-line message. The caller frees it. */
char *excerpt(bb_bytes text);

#endif
