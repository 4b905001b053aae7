#include "results_csv.h"

#include <math.h>
#include <string.h>

static void print_text_cell(const char *value) {
    /* A spreadsheet would run a cell that starts like a formula. */
    bool formula = *value && strchr("=+-@\t\r", *value);
    if (!formula && !strpbrk(value, ",\"\r\n")) {
        fputs(value, stdout);
        return;
    }
    fputs(formula ? "\"'" : "\"", stdout);
    for (; *value; value++) {
        printf(*value == '"' ? "%c\"" : "%c", *value);
    }
    putchar('"');
}

static void print_cell(const field *f, const record *r) {
    if (f->type == FIELD_TEXT) {
        print_text_cell(field_text(f, r));
    } else if (!isnan(field_number(f, r))) {
        fputs(field_text(f, r), stdout);
    }
    putchar(',');
}

void print_csv(const results *runs, size_t count) {
    /* From the subject backwards, so that what varies most comes first. */
    for (size_t i = 0; i < field_count; i++) {
        printf("%s,", field_in_column(i)->name);
    }
    puts("cpu,file");
    for (const results *run = runs; run < runs + count; run++) {
        for (const record *r = run->records; r < run->records + run->count; r++) {
            for (size_t i = 0; i < field_count; i++) {
                print_cell(field_in_column(i), r);
            }
            print_text_cell(context_text(run, "cpu"));
            putchar(',');
            print_text_cell(base_name(run->path));
            putchar('\n');
        }
    }
}
