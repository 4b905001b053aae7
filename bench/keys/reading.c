#include "reading.h"
#include "base/input.h"
#include "base/units.h"

#include <math.h>
#include <unistd.h>

reading reading_start(const char *path) {
    bool typed = is_standard_stream(path) && isatty(STDIN_FILENO);
    double now = now_seconds(), patience = typed || !isatty(STDERR_FILENO) ? INFINITY : 1;
    return (reading){.path = path, .started = now, .due = now + patience};
}

reading reading_start_beside_output(const char *path) {
    reading r = reading_start(path);
    r.due = isatty(STDOUT_FILENO) ? INFINITY : r.due;
    return r;
}

void reading_advance(reading *r, const key_batch *batch) {
    r->keys += batch->keys.count;
    if (batch->keys.count == 0) {
        show_status("");
        return;
    }
    double now = now_seconds(), spent = now - r->started, share = batch->share_read;
    if (now < r->due) {
        return;
    }
    g_autoptr(GString) line = g_string_new("");
    g_string_printf(line, "%.30s: %s keys read", base_name(input_name(r->path)),
                    as_count((double)r->keys).text);
    if (!isnan(share)) {
        g_string_append_printf(line, ", %.0f%%, about %s left", 100 * share,
                               as_time(1e9 * ceil(spent * (1 - share) / share)).text);
    }
    show_status(line->str);
    r->due = now + 0.2;
}
