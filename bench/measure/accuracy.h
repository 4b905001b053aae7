/* Filling filters, and what they then get wrong. */
#ifndef BENCH_ACCURACY_H
#define BENCH_ACCURACY_H

#include "instance.h"

/* Inserts the source's members into every instance. */
void fill_instances(const instance *instances, size_t count, const key_source *source);

/* Looks the members up, all of them or a sample of millions; a miss fails, naming the point. */
bool check_members(const instance *in, const point *p, const key_source *source);

bool report_false_negatives(const point *p, size_t missed, size_t checked);

/* Sets the record's measured rate, probing until its interval is tight or the budget is spent. */
bool measure_rate(const instance *in, const key_source *source, uint64_t probe_budget, record *r);

#endif
