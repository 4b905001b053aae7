/* Planning a point for any subject. */
#ifndef BENCH_SUBJECT_H
#define BENCH_SUBJECT_H

#include "registry.h"

/* The builds of a subject that serve a backend, one for each compiler; NULL past the last. Where
 * none has that backend, and it was not `asked` for, the widest serve. */
const subject *subject_for(const char *name, const char *backend, bool asked, size_t index);

/* The build that a planned point names. */
const subject *subject_of(const point *p);

/* Completes a record whose point has its axes: what the subject is, its label, k, promise and real
 * size. A k or capacity of 0 is worked out. Returns NULL, or why it cannot be measured. */
const char *plan_point(const subject *s, record *r);

/* The same, at the least size that promises `fpr` for the point's capacity. A subject that sizes
 * itself has only one. */
const char *plan_point_for_rate(const subject *s, double fpr, record *r);

/* One of a planned point's filters, as the subject plans it. */
bb_subject_spec spec_of(const subject *s, const point *p, uint64_t seed, bool concurrent);

/* Sets the record's real size, and the density that goes with it. */
void set_real_bytes(record *r, uint64_t bytes);

/* The memory of a planned point's filters, and about how much more it takes while one is built. */
uint64_t filter_bytes_of(const point *p);
uint64_t build_bytes_of(const point *p);

/* Whether more keys can go into a copy of a full filter. If not, inserts must start from empty. */
bool can_add_to_copy(const subject *s);

#endif
