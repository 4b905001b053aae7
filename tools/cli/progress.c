#include "progress.h"
#include "base/units.h"

#include <math.h>
#include <stdio.h>
#include <unistd.h>

enum { BAR_WIDTH = 20 };

progress progress_start(double total) {
    return (progress){.total = total, .started = now_seconds()};
}

void progress_step(progress *p, double work, const char *label) {
    p->done += p->current;
    p->current = work;
    g_strlcpy(p->label, label, sizeof p->label);
    progress_report(p, 0);
}

void progress_report(void *context, double share) {
    progress *p = context;
    bool terminal = isatty(STDERR_FILENO);
    double now = now_seconds(), done = p->done + share * p->current;
    if (p->shown > 0 && now - p->shown < (terminal ? 0.2 : 20)) {
        return;
    }
    p->shown = now;
    /* The estimate is corrected by the pace so far, once there is enough of it to trust. */
    double trust = 0.1 * p->total;
    double left = (p->total - done) * (now - p->started + trust) / (done + trust);
    char line[128];
    int filled = (int)((double)BAR_WIDTH * done / p->total);
    snprintf(line, sizeof line, "%3.0f%%, about %s left: %s", 100 * done / p->total,
             as_time(1e9 * ceil(left)).text, p->label);
    if (terminal) {
        g_autofree char *bar =
            g_strdup_printf("[%-*.*s] %.56s", BAR_WIDTH, filled, "####################", line);
        show_status(bar);
    } else {
        fprintf(stderr, "%s\n", line);
    }
}
