#include "results_csv.h"

#include <csv.h>
#include <math.h>
#include <string.h>

static void print_text_cell(const char *value) {
    /* A spreadsheet would run a cell that starts like a formula. */
    bool formula = *value && strchr("=+-@\t\r", *value);
    if (formula || strpbrk(value, ",\"\r\n")) {
        g_autofree char *cell = g_strconcat(formula ? "'" : "", value, nullptr);
        csv_fwrite(stdout, cell, strlen(cell));
    } else {
        fputs(value, stdout);
    }
}

static void print_cell(const field *f, const record *r) {
    if (f->type == FIELD_TEXT || f->type == FIELD_CHOICE) {
        print_text_cell(field_text(f, r));
    } else if (!isnan(field_number(f, r))) {
        printf(f->type == FIELD_INTEGER ? "%.0f"
               : f->option              ? "%.10g"
                                        : "%.6g",
               field_number(f, r));
    }
}

/* The header, if there is no record. The run's own two columns come before the optional fields,
 * so that a new field moves no other. */
static void print_row(const results *run, const record *r) {
    bool run_named = false;
    for (size_t i = 0; i < field_count; i++) {
        const field *f = field_in_column(i);
        if (f->optional && !run_named) {
            print_text_cell(r ? context_text(run, "cpu") : "cpu");
            putchar(',');
            print_text_cell(r ? base_name(run->path) : "file");
            putchar(',');
            run_named = true;
        }
        if (r) {
            print_cell(f, r);
        } else {
            fputs(f->name, stdout);
        }
        putchar(i + 1 < field_count ? ',' : '\n');
    }
}

void print_csv(const results *runs, size_t count) {
    print_row(nullptr, nullptr);
    for (const results *run = runs; run < runs + count; run++) {
        for (size_t i = 0; i < run->count; i++) {
            print_row(run, &run->records[i]);
        }
    }
}
