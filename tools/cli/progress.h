/* A bar with the time left on a terminal; an occasional plain line anywhere else. */
#ifndef TOOLS_PROGRESS_H
#define TOOLS_PROGRESS_H

/* Work is counted in estimated seconds. */
typedef struct {
    double total, done, current;
    char label[48];
    double started, shown;
} progress;

progress progress_start(double total);

/* Finishes the current step and starts another. */
void progress_step(progress *p, double work, const char *label);

/* Fits a progress_sink: `share` of the current step is done. */
void progress_report(void *context, double share);

#endif
