#include "summary.h"
#include "records/slice.h"

#include <string.h>

enum { MOST_COLUMNS = 4 };
#define TABLE_AXES (VARY_SUBJECT | VARY(AXIS_SIZE))

static const char *cell(slice table, const char *subject, const point *column) {
    const record *r = find_in(table, subject, column, VARY(AXIS_SIZE));
    const record *classic = find_in(table, "classic", column, VARY(AXIS_SIZE));
    if (!r) {
        return "-";
    }
    const char *time = text("%.2f%s", r->ns_per_key.value, *r->unstable ? "?" : " ");
    return classic ? text("%s %5.1fx", time, classic->ns_per_key.value / r->ns_per_key.value)
                   : time;
}

static void print_table(const results *run, slice table) {
    slice subjects = distinct(table, AXIS_SUBJECT), sizes = distinct(table, AXIS_SIZE);
    size_t shown = smaller(sizes.count, MOST_COLUMNS);
    const point *columns[MOST_COLUMNS];
    int width = (int)strlen("layout");
    for (size_t i = 0; i < subjects.count; i++) {
        width = (int)larger((uint64_t)width, strlen(subjects.records[i]->at.subject));
    }
    printf("\n%s: ns a key%s\n%-*s %2s %8s", describe_fixed(&table.records[0]->at, TABLE_AXES),
           find_in(table, "classic", &table.records[0]->at, 0) ? ", and speed-up over classic" : "",
           width, "layout", "k", "rate");
    for (size_t i = 0; i < shown; i++) {
        columns[i] = &sizes.records[i * (sizes.count - 1) / larger(shown - 1, 1)]->at;
        printf(" %14s", describe_size(run, columns[i]->size_bytes));
    }
    for (size_t row = 0; row < subjects.count; row++) {
        const record *r = subjects.records[row];
        printf("\n%-*s %2u %8s", width, r->at.subject, (unsigned)r->at.k, describe_rate(r));
        for (size_t i = 0; i < shown; i++) {
            printf(" %14s", cell(table, r->at.subject, columns[i]));
        }
    }
    putchar('\n');
    slice_free(&subjects);
    slice_free(&sizes);
}

void print_summary(const results *run) {
    slice usual = choose_slice(run, TABLE_AXES | VARY(AXIS_OP), AXES, NULL);
    slice ops = distinct(usual, AXIS_OP);
    for (size_t i = 0; i < ops.count; i++) {
        slice table = slice_like(run, &ops.records[i]->at, TABLE_AXES, NULL);
        print_table(run, table);
        slice_free(&table);
    }
    slice_free(&ops);
    slice_free(&usual);
    size_t unstable = 0;
    const char *cause = "";
    for (size_t i = 0; i < run->count; i++) {
        unstable += *run->records[i].unstable != '\0';
        cause = *run->records[i].unstable ? run->records[i].unstable : cause;
    }
    if (unstable) {
        printf("\n%zu of %zu points are unstable (?), most likely because %s.\n", unstable,
               run->count, cause);
    }
}
