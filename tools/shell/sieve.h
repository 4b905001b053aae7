/* Copies the rows whose keys are new, and keeps a filter's file of the keys that went out.
 *
 * A key enters the filter only once its row is written. The filter can thus be saved at any moment,
 * even while the next program is not reading, and never has a key that was not passed on. */
#ifndef TOOLS_SIEVE_H
#define TOOLS_SIEVE_H

#include "filter_output.h"
#include "filter_set.h"

typedef struct {
    key_input source;
    key_labels labels;
    bb_filter *filter;
    held_file *file;
    double fpr;        /* no row is judged by a filter whose rate is above this */
    filter_set others; /* only read */
    double seconds_between_saves;
} sieve_job;

/* Saves whenever it stops. If SIGINT, SIGTERM or SIGHUP stopped it, *stop_signal says which. */
bool run_sieve(sieve_job *job, int *stop_signal);

#endif
