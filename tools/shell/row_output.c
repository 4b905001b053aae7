#include "row_output.h"

#include <errno.h>
#include <string.h>
#include <unistd.h>

static bool write_out(row_output *out, const char *text, size_t size) {
    while (size > 0) {
        if (!may_go_on(out->watch)) {
            return false;
        }
        ssize_t count = write(STDOUT_FILENO, text, size);
        if (count >= 0) {
            text += count;
            size -= (size_t)count;
            out->written += (size_t)count;
        } else if (errno != EINTR) {
            out->closed = errno == EPIPE;
            return !out->closed && fail("cannot write to standard output: %s", strerror(errno));
        }
    }
    return true;
}

bool flush_rows(row_output *out) {
    size_t used = out->used;
    out->used = 0;
    return write_out(out, out->buffer, used);
}

bool print_rows(row_output *out, bb_bytes rows, char ending) {
    if (rows.len == 0) {
        return true;
    }
    const char *text = rows.data;
    if (out->used + rows.len >= out->limit && !flush_rows(out)) {
        return false;
    }
    if (rows.len < out->limit) {
        memcpy(out->buffer + out->used, text, rows.len);
        out->used += rows.len;
    } else if (!write_out(out, text, rows.len)) {
        return false;
    }
    if (text[rows.len - 1] != ending) {
        out->buffer[out->used++] = ending;
    }
    return true;
}
