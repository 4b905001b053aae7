/* Filling filters, and what they then get wrong. */
#ifndef BENCH_ACCURACY_H
#define BENCH_ACCURACY_H

#include "instance.h"

/* Inserts the source's members into every instance, and times that. */
void fill_instances(instance *instances, size_t count, const key_source *source);

/* Looks the members up, all of them or a sample of millions; a miss fails, naming the point. */
bool check_members(const instance *in, const point *p, const key_source *source);

bool report_false_negatives(const point *p, size_t missed, size_t checked);

/* Fails, naming the point, if an insert returned that any keys found no room. */
bool report_refusals(const point *p, size_t refused);

/* Sets the record's real size, the cost of its build, and its rate, probing until the interval is
 * tight or the budget is spent. A promise that is too low to count within the budget is taken as
 * the rate, and marked so, unless the probes contradict it. */
bool measure_rate(const instance *in, const key_source *source, uint64_t probe_budget, record *r);

#endif
