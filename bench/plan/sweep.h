/* Expands a preset and the user's axes into the points to measure. */
#ifndef BENCH_SWEEP_H
#define BENCH_SWEEP_H

#include "presets.h"
#include "records/results.h"

typedef enum { SWEEP_OK, SWEEP_CANNOT_RUN, SWEEP_WRONG_USAGE } sweep_status;

/* Adds records with only their point and model, sorted into groups. Says what it leaves out,
 * and refuses a chosen value that ends up in no point. */
sweep_status plan_sweep(const session *s, const preset *base, const sweep_block *chosen,
                        results *plan);

/* Removes every point of the subjects that have failed, and names those in the context. Returns
 * whether there were any such points. */
bool drop_failed_subjects(results *run);

/* How many records from the first form one group for measure_group. */
size_t group_length(const record *records, size_t count);

#endif
