#include "record.h"

#include <math.h>
#include <string.h>

#define LIST(...) ((const char *const[]){__VA_ARGS__, NULL})
#define CHOICE(member, flag, ...) \
    { #member, FIELD_CHOICE, offsetof(point, member), flag, .choices = LIST(__VA_ARGS__) }
#define AXIS(member, type, flag, usual, ...) \
    { #member, type, offsetof(point, member), flag, usual, NULL, __VA_ARGS__ }
#define COLUMN(title, type, member) \
    { title, type, .offset = offsetof(record, member) }

const field fields[] = {
    CHOICE(keys, "keys", "random", "sequential", "strings", "hashes", "file-strings",
           "file-integers"),
    AXIS(key_bytes, FIELD_INTEGER, "key-bytes", 16, UNIT_COUNT, 16, 4096),
    CHOICE(pages, "pages", "huge", "small"),
    CHOICE(numa, "numa", "local", "interleave"),
    AXIS(size_bytes, FIELD_INTEGER, "sizes", 0, UNIT_BYTES, 64, (double)BB_MAX_SIZE_BYTES),
    AXIS(filters, FIELD_INTEGER, "filters", 1, UNIT_COUNT, 1, 1e7),
    AXIS(bits_per_key, FIELD_REAL, "bits-per-key", 12, UNIT_NUMBER, 1, BB_MAX_BITS_PER_KEY),
    AXIS(load, FIELD_REAL, "loads", 1, UNIT_NUMBER, 0.01, 16),
    CHOICE(op, "ops", "lookup", "insert", "insert-new", "build", "mixed"),
    CHOICE(access, "access", "batch", "single", "dependent"),
    CHOICE(strategy, "strategies", "none", "shared", "merge", "owner"),
    AXIS(hit_rate, FIELD_REAL, "hit-rates", 0.1, UNIT_FRACTION, 0, 1),
    CHOICE(probes, "probes", "uniform", "zipf"),
    AXIS(batch, FIELD_INTEGER, "batch-sizes", 4096, UNIT_COUNT, 1, 0x1p24),
    AXIS(threads, FIELD_INTEGER, "threads", 1, UNIT_COUNT, 1, 65536),
    CHOICE(placement, "placement", "compact", "spread"),
    {"backend", FIELD_TEXT, offsetof(point, backend), .option = "backends"},
    {"subject", FIELD_TEXT, offsetof(point, subject), .option = "layouts"},
    COLUMN("layout", FIELD_TEXT, at.layout),
    COLUMN("k", FIELD_INTEGER, at.k),
    COLUMN("capacity", FIELD_INTEGER, at.capacity),
    COLUMN("ns_per_key", FIELD_REAL, ns_per_key.value),
    COLUMN("ns_low", FIELD_REAL, ns_per_key.low),
    COLUMN("ns_high", FIELD_REAL, ns_per_key.high),
    COLUMN("mkeys_per_s", FIELD_REAL, mkeys_per_s),
    COLUMN("fpr", FIELD_REAL, fpr.value),
    COLUMN("fpr_low", FIELD_REAL, fpr.low),
    COLUMN("fpr_high", FIELD_REAL, fpr.high),
    COLUMN("fpr_model", FIELD_REAL, fpr_model),
    COLUMN("fpr_is_upper_bound", FIELD_INTEGER, fpr_is_upper_bound),
    COLUMN("false_positives", FIELD_INTEGER, false_positives),
    COLUMN("fpr_probes", FIELD_INTEGER, fpr_probes),
    COLUMN("huge_page_share", FIELD_REAL, huge_page_share),
    COLUMN("cpus", FIELD_TEXT, cpus),
    COLUMN("unstable", FIELD_TEXT, unstable),
    COLUMN("iterations", FIELD_INTEGER, iterations),
};
const size_t field_count = COUNT_OF(fields);

double field_number(const field *f, const void *holder) {
    const void *member = (const char *)holder + f->offset;
    switch (f->type) {
    case FIELD_CHOICE:
        return *(const int *)member;
    case FIELD_INTEGER:
        return (double)*(const uint64_t *)member;
    case FIELD_REAL:
        return *(const double *)member;
    default:
        return NAN;
    }
}

const char *field_text(const field *f, const void *holder) {
    const void *member = (const char *)holder + f->offset;
    switch (f->type) {
    case FIELD_TEXT:
        return *(const char *const *)member;
    case FIELD_CHOICE:
        return f->choices[*(const int *)member];
    default:
        return text(f->type == FIELD_INTEGER ? "%.0f" : "%.6g", field_number(f, holder));
    }
}

void set_field_number(const field *f, void *holder, double value) {
    void *member = (char *)holder + f->offset;
    if (f->type == FIELD_CHOICE) {
        *(int *)member = (int)value;
    } else if (f->type == FIELD_INTEGER) {
        *(uint64_t *)member = (uint64_t)value;
    } else {
        *(double *)member = value;
    }
}

void set_field_text(const field *f, void *holder, const char *value) {
    memcpy((char *)holder + f->offset, &value, sizeof value);
}

const char *axis_label(axis a, const point *p) {
    double value = field_number(&fields[a], p);
    return a == AXIS_SIZE       ? format_bytes(value)
           : a == AXIS_HIT_RATE ? format_percent(value)
                                : field_text(&fields[a], p);
}

point usual_point(void) {
    point p = {.subject = "", .layout = "", .backend = ""};
    for (axis a = 0; a < AXIS_BACKEND; a++) {
        set_field_number(&fields[a], &p, fields[a].usual);
    }
    return p;
}

const char *point_name(const point *p) {
    const char *settings = "";
    for (axis a = 0; a < AXIS_BACKEND; a++) {
        const field *f = &fields[a];
        bool always = a == AXIS_BITS || a == AXIS_THREADS;
        if (a != AXIS_OP && a != AXIS_ACCESS && (always || field_number(f, p) != f->usual)) {
            settings = text("%s/%s:%s", settings, f->name, field_text(f, p));
        }
    }
    return text("%s/%s/%s%s", p->subject, axis_label(AXIS_OP, p), axis_label(AXIS_ACCESS, p),
                settings);
}

uint64_t point_members(const point *p) {
    return larger(1, (uint64_t)((double)p->capacity * p->load) / p->filters) * p->filters;
}

bool has_string_keys(const point *p) {
    return p->keys == KEYS_STRINGS || p->keys == KEYS_FILE_STRINGS;
}

bool is_plain_layout(const point *p) {
    return find_layout(p->subject) != BB_LAYOUT_AUTO;
}

bb_layout find_layout(const char *name) {
    for (bb_layout layout = 1; bb_layout_name(layout); layout++) {
        if (strcmp(name, bb_layout_name(layout)) == 0) {
            return layout;
        }
    }
    return BB_LAYOUT_AUTO;
}
