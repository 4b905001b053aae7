/* A point says what to measure; a record adds what was found. One table describes their fields
 * to the options, the JSON, the CSV and the plots. */
#ifndef BENCH_RECORD_H
#define BENCH_RECORD_H

#include "base/stats.h"
#include "base/units.h"

#include <blockbloom.h>

enum { OP_LOOKUP, OP_INSERT, OP_INSERT_NEW, OP_BUILD, OP_MIXED };
enum { ACCESS_BATCH, ACCESS_SINGLE, ACCESS_DEPENDENT };
enum { STRATEGY_NONE, STRATEGY_SHARED, STRATEGY_MERGE, STRATEGY_OWNER };
enum {
    KEYS_RANDOM,
    KEYS_SEQUENTIAL,
    KEYS_STRINGS,
    KEYS_HASHES,
    KEYS_FILE_STRINGS,
    KEYS_FILE_INTEGERS
};
enum { PROBES_UNIFORM, PROBES_ZIPF };
enum { PAGES_HUGE, PAGES_SMALL };
enum { PLACEMENT_COMPACT, PLACEMENT_SPREAD };
enum { NUMA_LOCAL, NUMA_INTERLEAVE };

typedef struct {
    const char *subject; /* the layout, with ":k" and "@backend" if they were asked for */
    const char *layout, *backend;
    int op, access, strategy, keys, probes, pages, placement, numa;
    uint64_t k, size_bytes, capacity, threads, batch, filters, key_bytes;
    double bits_per_key, hit_rate, load;
} point;

typedef struct {
    point at;
    interval ns_per_key; /* wall-clock time over the keys of all threads */
    double mkeys_per_s;
    interval fpr; /* NaN for a subject that is no filter */
    double fpr_model;
    uint64_t false_positives, fpr_probes, fpr_is_upper_bound;
    double huge_page_share; /* NaN where the system does not tell */
    const char *cpus;       /* where the threads were pinned; "" if they could not be */
    const char *unstable;   /* the likely cause of a wide interval, or "" */
    uint64_t iterations;
    size_t repetitions;
    double samples[MAX_SAMPLES];
} record;

/* The axes of a sweep, outermost first. Those before AXIS_OP decide what the filters hold. */
typedef enum {
    AXIS_KEYS,
    AXIS_KEY_BYTES,
    AXIS_PAGES,
    AXIS_NUMA,
    AXIS_SIZE,
    AXIS_FILTERS,
    AXIS_BITS,
    AXIS_LOAD,
    AXIS_OP,
    AXIS_ACCESS,
    AXIS_STRATEGY,
    AXIS_HIT_RATE,
    AXIS_PROBES,
    AXIS_BATCH,
    AXIS_THREADS,
    AXIS_PLACEMENT,
    AXIS_BACKEND,
    AXIS_SUBJECT,
    AXES
} axis;

typedef enum { FIELD_TEXT, FIELD_CHOICE, FIELD_INTEGER, FIELD_REAL } field_type;

typedef struct {
    const char *name;
    field_type type;
    unsigned offset; /* in a record, which starts with its point */
    const char *option;
    double usual; /* the value of a sweep that does not vary this axis */
    const char *const *choices;
    unit unit;
    double low, high;
} field;

/* The axes first, in their order. */
extern const field fields[];
extern const size_t field_count;

/* `holder` is a record, or for an axis, a point. A choice's number is its index. */
double field_number(const field *f, const void *holder);
const char *field_text(const field *f, const void *holder);
void set_field_number(const field *f, void *holder, double value);
void set_field_text(const field *f, void *holder, const char *value);

/* An axis's value as people read it. */
const char *axis_label(axis a, const point *p);

point usual_point(void);

/* Unique within a run, and equal across runs and machines for the same measurement. */
const char *point_name(const point *p);

/* How many keys the filters hold. */
uint64_t point_members(const point *p);

bool has_string_keys(const point *p);

/* Whether the point needs a stream of probes. */
static inline bool looks_up(const point *p) {
    return p->op == OP_LOOKUP || p->op == OP_MIXED;
}

/* Whether the subject is one of the library's layouts, at its default k and backend. */
bool is_plain_layout(const point *p);

/* BB_LAYOUT_AUTO if the library has no layout of that name. */
bb_layout find_layout(const char *name);

#endif
