#include "record.h"

#include <glib.h>
#include <math.h>
#include <string.h>

#define CHOICES(...) .choices = ((const char *const[]){__VA_ARGS__, nullptr})
#define RANGE(kind, least, most) .unit = (kind), .low = (least), .high = (most)
#define AXIS(member, type, flag, ...) \
    {#member, FIELD_##type, offsetof(point, member), .option = flag, __VA_ARGS__}
#define COLUMN(title, type, member) {title, FIELD_##type, .offset = offsetof(record, member)}
#define OPTIONAL(title, type, member, ...) \
    {title, FIELD_##type, offsetof(record, member), true, __VA_ARGS__}

const field fields[] = {
    AXIS(keys, CHOICE, "keys",
         CHOICES("random", "sequential", "strings", "hashes", "file-strings", "file-integers",
                 "strides", "timestamps", "pairs", "doubles"),
         .help = "random, sequential, strings, hashes, strides, timestamps, pairs, doubles"),
    AXIS(key_bytes, INTEGER, "key-bytes", .usual = 16, RANGE(UNIT_COUNT, 16, 4096),
         .help = "lengths of generated strings (default 16)"),
    AXIS(stride, INTEGER, "strides", .optional = true, .usual = 65536, RANGE(UNIT_COUNT, 1, 0x1p32),
         .help = "steps between keys of the shape 'strides' (default 65536)"),
    AXIS(pages, CHOICE, "pages", CHOICES("huge", "small"), .help = "huge (default), small"),
    AXIS(numa, CHOICE, "numa", CHOICES("local", "interleave"),
         .help = "local (default), interleave, or auto for those that differ here"),
    AXIS(size_bytes, INTEGER, "sizes", RANGE(UNIT_BYTES, 64, (double)BB_MAX_SIZE_BYTES),
         .help = "filter sizes such as 16KiB, or L1, L2, L3, DRAM, ladder"),
    AXIS(filters, INTEGER, "filters", .usual = 1, RANGE(UNIT_COUNT, 1, 1e7),
         .help = "split each size into this many filters, probed at random"),
    {"nominal_bits_per_key", FIELD_REAL, offsetof(point, bits_per_key), .optional = true,
     .usual = 12, .option = "bits-per-key", .label = "bits_per_key",
     RANGE(UNIT_NUMBER, 1, BB_MAX_BITS_PER_KEY), .help = "densities, such as 8,12"},
    AXIS(load, REAL, "loads", .usual = 1, RANGE(UNIT_NUMBER, 0.01, 16),
         .help = "multiples of the capacity to insert, such as 0.5,1,4"),
    AXIS(op, CHOICE, "ops", CHOICES("lookup", "insert", "insert-new", "build", "mixed"),
         .help = "lookup, insert, insert-new, build, mixed (readers beside a writer)"),
    AXIS(access, CHOICE, "access", CHOICES("batch", "single", "dependent", "each"),
         .help = "batch, single, dependent (keys wait in turn), each (one call, many filters)"),
    AXIS(fan_out, INTEGER, "fan-outs", .optional = true, .usual = 1,
         RANGE(UNIT_COUNT, 1, MAX_FAN_OUT),
         .help = "how many of the --filters each key is looked up in (default 1)"),
    AXIS(strategy, CHOICE, "strategies", CHOICES("none", "shared", "merge", "owner"),
         .help = "for builds: shared, merge, owner"),
    AXIS(hit_rate, REAL, "hit-rates", .usual = 0.1, RANGE(UNIT_FRACTION, 0, 1),
         .help = "shares of the probes that are present, such as 0,10%"),
    AXIS(probes, CHOICE, "probes", CHOICES("uniform", "zipf"), .help = "uniform, zipf"),
    AXIS(batch, INTEGER, "batch-sizes", .usual = 4096, RANGE(UNIT_COUNT, 1, 0x1p24),
         .help = "keys a batch call (default 4096)"),
    AXIS(threads, INTEGER, "threads", .usual = 1, RANGE(UNIT_COUNT, 1, 65536),
         .help = "thread counts; 'auto' is 1, 2, 4, ... all"),
    AXIS(placement, CHOICE, "placement", CHOICES("compact", "spread"),
         .help = "compact (default), spread, or auto for those that differ here"),
    AXIS(backend, TEXT, "backends",
         .help =
             "avx512, avx2, neon, portable; all that this CPU runs; default; narrower than that"),
    AXIS(subject, TEXT, "layouts",
         .help = "layouts and other subjects; NAME:K fixes k; 'all' is the layouts"),
    COLUMN("layout", TEXT, at.layout),
    COLUMN("k", INTEGER, at.k),
    COLUMN("capacity", INTEGER, at.capacity),
    COLUMN("ns_per_key", REAL, ns_per_key.value),
    COLUMN("ns_low", REAL, ns_per_key.low),
    COLUMN("ns_high", REAL, ns_per_key.high),
    COLUMN("mkeys_per_s", REAL, mkeys_per_s),
    COLUMN("fpr", REAL, fpr.value),
    COLUMN("fpr_low", REAL, fpr.low),
    COLUMN("fpr_high", REAL, fpr.high),
    COLUMN("fpr_model", REAL, fpr_model),
    COLUMN("fpr_is_upper_bound", INTEGER, fpr_is_upper_bound),
    COLUMN("false_positives", INTEGER, false_positives),
    COLUMN("fpr_probes", INTEGER, fpr_probes),
    COLUMN("huge_page_share", REAL, huge_page_share),
    COLUMN("cpus", TEXT, cpus),
    COLUMN("unstable", TEXT, unstable),
    COLUMN("iterations", INTEGER, iterations),
    COLUMN("bits_per_key", REAL, real_bits_per_key),
    OPTIONAL("kind", CHOICE, at.kind,
             CHOICES("layout", "inline", "baseline", "bound", "peer", "rival", "plug-in")),
    OPTIONAL("family", TEXT, at.family, .usual = 0),
    OPTIONAL("compiler", TEXT, at.compiler, .usual = 0),
    OPTIONAL("supplied", TEXT, at.supplied, .usual = 0),
    OPTIONAL("updates", CHOICE, at.updates, CHOICES("inserts", "static", "deletes")),
    OPTIONAL("k_asked", INTEGER, at.k_asked, .usual = 0),
    OPTIONAL("backend_asked", INTEGER, at.backend_asked, .usual = 0),
    OPTIONAL("sizes_itself", INTEGER, at.sizes_itself, .usual = 0),
    OPTIONAL("real_bytes", INTEGER, real_bytes, .usual = 0),
    OPTIONAL("build_ns_per_key", REAL, build_ns_per_key, .usual = NAN),
    OPTIONAL("build_peak_bytes", REAL, build_peak_bytes, .usual = NAN),
    OPTIONAL("control_ns", REAL, control_ns.value, .usual = NAN),
    OPTIONAL("control_low", REAL, control_ns.low, .usual = NAN),
    OPTIONAL("control_high", REAL, control_ns.high, .usual = NAN),
    OPTIONAL("slices", INTEGER, slices, .usual = 0),
    OPTIONAL("retaken", INTEGER, retaken, .usual = 0),
    OPTIONAL("target_fpr", REAL, at.target_fpr, .usual = 0),
    OPTIONAL("fpr_is_modelled", INTEGER, fpr_is_modelled, .usual = 0),
};
const size_t field_count = COUNT_OF(fields);

/* The axes run from the subject backwards, so that what varies most comes first. The real density
 * stands where the nominal one would. */
static const field *field_in_reading_order(size_t i) {
    const field *f = &fields[i < AXES ? AXES - 1 - i : i], *real = fields;
    while (real->offset != offsetof(record, real_bits_per_key)) {
        real++;
    }
    return f == &fields[AXIS_BITS] ? real : f == real ? &fields[AXIS_BITS] : f;
}

const field *field_in_column(size_t column) {
    for (size_t i = 0; i < 2 * field_count; i++) {
        const field *f = field_in_reading_order(i % field_count);
        if (f->optional == (i >= field_count) && column-- == 0) {
            return f;
        }
    }
    return nullptr;
}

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
    default: {
        phrase number;
        g_snprintf(number.text, sizeof number.text, f->type == FIELD_INTEGER ? "%.0f" : "%.6g",
                   field_number(f, holder));
        return g_intern_string(number.text);
    }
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
    return a == AXIS_SIZE       ? g_intern_string(as_bytes(value).text)
           : a == AXIS_HIT_RATE ? g_intern_string(as_percent(value).text)
                                : field_text(&fields[a], p);
}

record usual_record(void) {
    record r = {0};
    for (const field *f = fields; f < fields + field_count; f++) {
        if (f->type == FIELD_TEXT) {
            set_field_text(f, &r, "");
        } else {
            set_field_number(f, &r, f->usual);
        }
    }
    return r;
}

point usual_point(void) {
    return usual_record().at;
}

/* Release 0.1 had a closed list of subjects, and said what they were only through their names. */
void complete_record(record *r) {
    point *p = &r->at;
    if (*p->family) {
        return;
    }
    bool boost = g_str_has_prefix(p->layout, "boost");
    p->kind = find_layout(p->layout)                        ? KIND_LAYOUT
              : strcmp(p->layout, "sectorized-inline") == 0 ? KIND_INLINE
              : strcmp(p->layout, "floor") == 0             ? KIND_BOUND
              : boost || strcmp(p->layout, "libbloom") == 0 ? KIND_PEER
                                                            : KIND_BASELINE;
    p->family = boost ? "Boost.Bloom" : p->kind == KIND_INLINE ? "sectorized" : p->layout;
    p->compiler = boost ? p->backend : "";
    p->k_asked = strchr(p->subject, ':') != nullptr;
    p->backend_asked = p->kind == KIND_LAYOUT && strchr(p->subject, '@');
    p->bits_per_key = r->real_bits_per_key;
    r->real_bytes = p->size_bytes;
}

const char *point_name(const point *p) {
    g_autoptr(GString) name = g_string_new(p->subject);
    g_string_append_printf(name, "/%s/%s", axis_label(AXIS_OP, p), axis_label(AXIS_ACCESS, p));
    for (axis a = 0; a < AXIS_BACKEND; a++) {
        const field *f = &fields[a];
        bool always = a == AXIS_BITS || a == AXIS_THREADS;
        if (a == AXIS_BITS && p->target_fpr > 0) {
            g_string_append_printf(name, "/target_fpr:%g", p->target_fpr);
        } else if (a != AXIS_OP && a != AXIS_ACCESS && (always || field_number(f, p) != f->usual)) {
            g_string_append_printf(name, "/%s:%s", f->label ? f->label : f->name, field_text(f, p));
        }
    }
    /* Not g_intern_string, which leaks its table each time that it outgrows 2048 more strings. */
    static GStringChunk *names;
    names = names ? names : g_string_chunk_new(1 << 16);
    return g_string_chunk_insert_const(names, name->str);
}

bool breaks_promise(const record *r) {
    /* The interval is a 95% one and runs hold hundreds, so a quarter is left for chance, and a
     * handful of false positives proves nothing. */
    return r->false_positives >= 20 && r->fpr.low > 1.25 * r->fpr_model;
}

uint64_t point_members(const point *p) {
    return larger(1, (uint64_t)((double)p->capacity * p->load) / p->filters) * p->filters;
}

bool has_string_keys(const point *p) {
    return p->keys == KEYS_STRINGS || p->keys == KEYS_FILE_STRINGS;
}

bb_layout find_layout(const char *name) {
    for (bb_layout layout = 1; bb_layout_name(layout); layout++) {
        if (strcmp(name, bb_layout_name(layout)) == 0) {
            return layout;
        }
    }
    return BB_LAYOUT_AUTO;
}
