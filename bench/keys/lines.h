/* Text cut into lines as it arrives, in constant memory. A line ends in LF, with any CRs before it.
 * Only in a file whose first MiB has a CR but no LF, as old Macs wrote them, does it end in CR. */
#ifndef BENCH_LINES_H
#define BENCH_LINES_H

#include "base/input.h"

#include <blockbloom.h>
#include <simde/x86/sse2.h>

enum {
    MOST_BATCH_LINES = 64 * 1024, /* one read of empty lines */
    LONGEST_LINE = 64 * 1024 * 1024
};

/* Memory that grows with the longest line, so running out of it is an error and not an abort. */
typedef struct {
    char *text;
    size_t room;
} line_buffer;

typedef struct {
    input in;
    line_buffer buffer; /* 64 bytes may be read past its text */
    size_t filled;
    size_t scanned; /* no ending before this is still to be found */
    char ending;    /* LF or CR; 0 until the text has shown which */
    bool ended, noted_return;
    size_t carried; /* set it to keep the batch's last bytes, before the next batch's first line */
    /* The batch. Line i runs from starts[i] to starts[i + 1], with its ending. */
    uint32_t *starts;
    size_t count;
    uint64_t first_number;
} line_reader;

bool lines_open(const char *path, line_reader *reader);
void lines_close(line_reader *reader);

/* Replaces the batch with the next, which is empty only at the end. Refuses all but 8-bit text. */
bool lines_next(line_reader *reader);

/* Makes room for so many bytes, and keeps those that are there. A failure names the batch's line.
 */
bool reserve(const line_reader *reader, line_buffer *buffer, size_t size);

static inline bb_bytes line_at(const line_reader *reader, size_t i) {
    return (bb_bytes){reader->buffer.text + reader->starts[i],
                      reader->starts[i + 1] - reader->starts[i]};
}

/* All of the batch's text, with what was carried over. */
static inline bb_bytes batch_text(const line_reader *reader) {
    return (bb_bytes){reader->buffer.text, reader->starts[reader->count]};
}

/* Bit i is set if text[i] is the byte, for i below 16. */
static inline unsigned find_in_16(const char *text, char byte) {
    return (uint16_t)simde_mm_movemask_epi8(
        simde_mm_cmpeq_epi8(simde_mm_loadu_si128(text), simde_mm_set1_epi8((int8_t)byte)));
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
