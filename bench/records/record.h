/* A point says what to measure; a record adds what was found. One table describes their fields
 * to the options, the JSON, the CSV and the plots. */
#ifndef BENCH_RECORD_H
#define BENCH_RECORD_H

#include "base/stats.h"
#include "base/units.h"

#include <blockbloom.h>

enum { OP_LOOKUP, OP_INSERT, OP_INSERT_NEW, OP_BUILD, OP_MIXED };
enum { ACCESS_BATCH, ACCESS_SINGLE, ACCESS_DEPENDENT, ACCESS_EACH };
enum { STRATEGY_NONE, STRATEGY_SHARED, STRATEGY_MERGE, STRATEGY_OWNER };
enum {
    KEYS_RANDOM,
    KEYS_SEQUENTIAL,
    KEYS_STRINGS,
    KEYS_HASHES,
    KEYS_FILE_STRINGS,
    KEYS_FILE_INTEGERS,
    KEYS_STRIDES,
    KEYS_TIMESTAMPS,
    KEYS_PAIRS,
    KEYS_DOUBLES
};
enum { PROBES_UNIFORM, PROBES_ZIPF };
enum { PAGES_HUGE, PAGES_SMALL };
enum { PLACEMENT_COMPACT, PLACEMENT_SPREAD };
enum { NUMA_LOCAL, NUMA_INTERLEAVE };

enum {
    KIND_LAYOUT,   /* the library's, through its calls */
    KIND_INLINE,   /* the library's, through blockbloom_inline.h */
    KIND_BASELINE, /* a naive filter, or a part of the work alone */
    KIND_BOUND,    /* no filter: the limit that the machine sets */
    KIND_PEER,     /* another library's Bloom filter */
    KIND_RIVAL,    /* a filter of another kind, which the library does not ship */
    KIND_PLUGIN
};
enum { MAX_FAN_OUT = 1024 };
enum { UPDATES_INSERTS, UPDATES_STATIC, UPDATES_DELETES };

typedef struct {
    const char *subject;  /* a label for people: the name, with ":k" and "@build" where needed */
    const char *layout;   /* the subject's bare name */
    const char *family;   /* "sectorized", also for its inline form; "Boost.Bloom"; "cuckoo" */
    const char *backend;  /* the instruction set, or "plain" or "system" if it has no choice */
    const char *compiler; /* of a subject that is inlined into the timed loop; otherwise "" */
    const char *supplied; /* what the harness did for it, such as "batches, strings"; or "" */
    int op, access, strategy, keys, probes, pages, placement, numa;
    int kind, updates;
    uint64_t k, size_bytes, capacity, threads, batch, filters, fan_out, key_bytes, stride;
    uint64_t k_asked, backend_asked, sizes_itself; /* 0 or 1 */
    /* With size_bytes, bits_per_key sets the number of keys. A subject that sizes itself takes
     * that number alone; its record says what it used. */
    double bits_per_key, hit_rate, load;
    /* If not 0, bits_per_key is what an ideal classic filter needs for this rate, and each subject
     * takes the least memory in which it promises the rate. */
    double target_fpr;
    uint64_t bytes_for_rate; /* that memory, once planned; files keep it as real_bytes */
} point;

typedef struct {
    point at;
    interval ns_per_key; /* wall-clock time over the keys of all threads */
    double mkeys_per_s;
    interval fpr;     /* NaN for a subject that is no filter */
    double fpr_model; /* what the subject promises; NaN if it promises nothing */
    uint64_t false_positives, fpr_probes, fpr_is_upper_bound;
    uint64_t fpr_is_modelled; /* 1 if the rate was too low to count, and `fpr` is the promise */
    uint64_t real_bytes;      /* of all the point's filters */
    double real_bits_per_key; /* at.bits_per_key, unless the subject sizes itself */
    double build_ns_per_key;  /* filling it from empty on one thread; NaN if not known */
    double build_peak_bytes;  /* the filter and its scratch, without the keys; NaN if not known */
    double huge_page_share;   /* NaN where the system does not tell */
    interval control_ns;      /* of fixed work timed beside the point; NaN if there was none */
    const char *cpus;         /* where the threads were pinned; "" if they could not be */
    const char *unstable;     /* the likely cause of a wide interval, or "" */
    uint64_t iterations;
    uint64_t slices, retaken; /* timed slices that were kept, and spoiled ones taken again */
    size_t repetitions;
    double samples[MAX_SAMPLES];
} record;

/* The axes of a sweep, outermost first. Those before AXIS_OP decide what the filters hold. */
typedef enum {
    AXIS_KEYS,
    AXIS_KEY_BYTES,
    AXIS_STRIDE,
    AXIS_PAGES,
    AXIS_NUMA,
    AXIS_SIZE,
    AXIS_FILTERS,
    AXIS_BITS,
    AXIS_LOAD,
    AXIS_OP,
    AXIS_ACCESS,
    AXIS_FAN_OUT,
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
    const char *name; /* in JSON and CSV */
    field_type type;
    unsigned offset; /* in a record, which starts with its point */
    bool optional;   /* files of 0.1 lack it */
    unit unit;       /* of an axis, as it is typed */
    double usual;    /* where a sweep does not vary it, or a file lacks it; for a text, "" */
    const char *const *choices;
    /* For axes alone: */
    const char *option, *help;
    const char *label; /* in a point's name, if not `name` */
    double low, high;
} field;

/* The axes first, in their order. */
extern const field fields[];
extern const size_t field_count;

/* The fields in the order of the CSV's columns, for `column` below field_count. The optional
 * ones come last, so that the others keep their places. */
const field *field_in_column(size_t column);

/* `holder` is a record, or for an axis, a point. A choice's number is its index. The text of
 * a number is interned, so ask for it only of an axis. */
double field_number(const field *f, const void *holder);
const char *field_text(const field *f, const void *holder);
void set_field_number(const field *f, void *holder, double value);
void set_field_text(const field *f, void *holder, const char *value);

/* An axis's value as people read it. */
const char *axis_label(axis a, const point *p);

/* Every field at its usual value. */
point usual_point(void);
record usual_record(void);

/* Call after reading a file's fields over usual_record(). Works out those that 0.1 left unsaid. */
void complete_record(record *r);

/* Unique within a run, and equal across runs and machines for the same measurement. */
const char *point_name(const point *p);

/* How many keys the filters hold. */
uint64_t point_members(const point *p);

/* The memory that the point's subject is given, for all its filters. */
static inline uint64_t point_bytes(const point *p) {
    return p->bytes_for_rate ? p->bytes_for_rate : p->size_bytes;
}

bool has_string_keys(const point *p);

static inline bool has_file_keys(const point *p) {
    return p->keys == KEYS_FILE_STRINGS || p->keys == KEYS_FILE_INTEGERS;
}

/* Whether the measured rate is above the promised one by more than chance and a model's slack. */
bool breaks_promise(const record *r);

/* Whether the point needs a stream of probes. */
static inline bool looks_up(const point *p) {
    return p->op == OP_LOOKUP || p->op == OP_MIXED;
}

/* BB_LAYOUT_AUTO if the library has no layout of that name. */
bb_layout find_layout(const char *name);

#endif
