#include "summary.h"
#include "findings.h"
#include "opponents.h"

enum { MOST_COLUMNS = 4 };
#define TABLE_AXES (VARY_SUBJECT | VARY(AXIS_SIZE))

/* The classic layout at the record's size, with its backend if that was measured. Or NULL. */
static const record *classic_beside(slice times, const point *p) {
    const record *classic = nullptr;
    for (size_t i = 0; i < times.count; i++) {
        const point *other = &times.records[i]->at;
        if (is_classic(other) && other->size_bytes == p->size_bytes &&
            (!classic || (!same_on_axis(&classic->at, p, AXIS_BACKEND) &&
                          same_on_axis(other, p, AXIS_BACKEND)))) {
            classic = times.records[i];
        }
    }
    return classic;
}

static void add_time(table *t, slice times, const record *r) {
    if (!r) {
        table_words(t, "-");
        return;
    }
    const record *classic = classic_beside(times, &r->at);
    phrase speed_up = {""};
    if (classic) {
        g_snprintf(speed_up.text, sizeof speed_up.text, " %5.1fx",
                   classic->ns_per_key.value / r->ns_per_key.value);
    }
    table_number(t, r->ns_per_key.value, "%.2f%s%s", r->ns_per_key.value, *r->unstable ? "?" : " ",
                 speed_up.text);
}

static table *times_table(const results *run, slice times) {
    g_auto(slice) subjects = distinct(times, AXIS_SUBJECT), sizes = distinct(times, AXIS_SIZE);
    const point *first = &times.records[0]->at, *columns[MOST_COLUMNS];
    g_autofree char *settings = describe_settings(first, TABLE_AXES);
    table *t = new_table("%s: ns a key%s", settings,
                         classic_beside(times, first) ? ", and speed-up over classic" : "");
    table_headings(t, "layout", "k", "rate", nullptr);
    size_t shown = smaller(sizes.count, MOST_COLUMNS);
    for (size_t i = 0; i < shown; i++) {
        columns[i] = &sizes.records[i * (sizes.count - 1) / larger(shown - 1, 1)]->at;
        table_words(t, "%s", as_size_and_level(run, columns[i]->size_bytes).text);
    }
    for (size_t row = 0; row < subjects.count; row++) {
        const record *r = subjects.records[row];
        table_row(t);
        table_words(t, "%s", r->at.subject);
        table_number(t, (double)r->at.k, "%u", (unsigned)r->at.k);
        table_number(t, r->fpr.value, "%s", as_measured_rate(r).text);
        for (size_t i = 0; i < shown; i++) {
            add_time(t, times, find_in(times, r->at.subject, columns[i], VARY(AXIS_SIZE)));
        }
    }
    return t;
}

void print_summary(const results *run) {
    if (run->count == 0) {
        return;
    }
    g_auto(slice) usual = choose_slice(run, TABLE_AXES | VARY(AXIS_OP), AXES, nullptr);
    g_auto(slice) ops = distinct(usual, AXIS_OP);
    for (size_t i = 0; i < ops.count; i++) {
        g_auto(slice) times = slice_like(run, &ops.records[i]->at, TABLE_AXES, nullptr);
        g_autoptr(table) t = times_table(run, times);
        print_table(t);
    }
    g_auto(study) s = study_runs(run, 1, 0);
    g_autoptr(GPtrArray) same_keys = same_keys_tables(&s);
    print_tables(same_keys);
    print_findings(&s, (question){0});
}
