#include "table.h"

#include <math.h>

/* Sets `result` to the formatted text of the calling function's last arguments. */
#define FORMAT_INTO(result, format)                     \
    do {                                                \
        va_list arguments;                              \
        va_start(arguments, format);                    \
        (result) = g_strdup_vprintf(format, arguments); \
        va_end(arguments);                              \
    } while (0)

static void clear_cell(void *c) {
    g_free(((cell *)c)->text);
}

table *new_table(const char *title_format, ...) {
    table *t = g_new0(table, 1);
    FORMAT_INTO(t->title, title_format);
    t->rows = g_ptr_array_new_with_free_func((GDestroyNotify)g_array_unref);
    table_row(t);
    return t;
}

void free_table(table *t) {
    g_free(t->title);
    g_ptr_array_unref(t->rows);
    g_free(t);
}

GPtrArray *new_tables(void) {
    return g_ptr_array_new_with_free_func((GDestroyNotify)free_table);
}

void table_row(table *t) {
    GArray *row = g_array_new(FALSE, FALSE, sizeof(cell));
    g_array_set_clear_func(row, clear_cell);
    g_ptr_array_add(t->rows, row);
}

static cell *add_cell(GArray *row, cell added) {
    g_array_append_val(row, added);
    return &g_array_index(row, cell, row->len - 1);
}

cell *table_words(table *t, const char *format, ...) {
    cell added = {.number = NAN};
    FORMAT_INTO(added.text, format);
    return add_cell(t->rows->pdata[t->rows->len - 1], added);
}

cell *table_number(table *t, double number, const char *format, ...) {
    if (!isfinite(number)) {
        return table_words(t, "-");
    }
    cell added = {.number = number};
    FORMAT_INTO(added.text, format);
    return add_cell(t->rows->pdata[t->rows->len - 1], added);
}

void table_headings(table *t, const char *first, ...) {
    va_list rest;
    va_start(rest, first);
    for (const char *heading = first; heading; heading = va_arg(rest, const char *)) {
        add_cell(t->rows->pdata[0], (cell){g_strdup(heading), NAN, TONE_PLAIN});
    }
    va_end(rest);
}

cell *table_put(table *t, const char *row_name, const char *heading, double number,
                const char *text) {
    guint row = 1, column = 1;
    while (row < t->rows->len && !g_str_equal(table_cell(t, row, 0)->text, row_name)) {
        row++;
    }
    while (table_cell(t, 0, column) && !g_str_equal(table_cell(t, 0, column)->text, heading)) {
        column++;
    }
    table_headings(t, table_cell(t, 0, column) ? nullptr : heading, nullptr);
    if (row == t->rows->len) {
        table_row(t);
        table_words(t, "%s", row_name);
    }
    for (guint i = 1; i < t->rows->len; i++) {
        while (((GArray *)t->rows->pdata[i])->len < ((GArray *)t->rows->pdata[0])->len) {
            add_cell(t->rows->pdata[i], (cell){g_strdup("-"), NAN, TONE_PLAIN});
        }
    }
    cell *place = &g_array_index((GArray *)t->rows->pdata[row], cell, column);
    g_free(place->text);
    *place = (cell){g_strdup(text), number, TONE_PLAIN};
    return place;
}

const cell *table_cell(const table *t, size_t row, size_t column) {
    const GArray *cells = t->rows->pdata[row];
    return column < cells->len ? &g_array_index(cells, cell, column) : nullptr;
}

bool is_numeric_column(const table *t, size_t column) {
    for (size_t row = 1; row < t->rows->len; row++) {
        const cell *c = table_cell(t, row, column);
        if (c && !isnan(c->number)) {
            return true;
        }
    }
    return false;
}

static size_t width_of(const cell *c) {
    return c ? (size_t)g_utf8_strlen(c->text, -1) : 0;
}

static void append_column(const table *t, size_t column, GString **lines) {
    size_t width = 0;
    for (size_t row = 0; row < t->rows->len; row++) {
        width = larger(width, width_of(table_cell(t, row, column)));
    }
    bool numeric = is_numeric_column(t, column);
    for (size_t row = 0; row < t->rows->len; row++) {
        const cell *c = table_cell(t, row, column);
        int gap = (int)(width - width_of(c));
        g_string_append_printf(lines[row], "%*s%s%*s  ", numeric ? gap : 0, "", c ? c->text : "",
                               numeric ? 0 : gap, "");
    }
}

void print_table(const table *t) {
    if (table_length(t) == 0) {
        return;
    }
    g_autofree GString **lines = g_new(GString *, t->rows->len);
    for (size_t row = 0; row < t->rows->len; row++) {
        lines[row] = g_string_new("");
    }
    for (size_t column = 0; table_cell(t, 0, column); column++) {
        append_column(t, column, lines);
    }
    printf("\n%s\n", t->title);
    for (size_t row = 0; row < t->rows->len; row++) {
        g_autofree char *line = g_string_free(lines[row], FALSE);
        puts(g_strchomp(line));
    }
    if (t->note) {
        puts(t->note);
    }
}

void print_tables(const GPtrArray *tables) {
    for (guint i = 0; i < tables->len; i++) {
        print_table(tables->pdata[i]);
    }
}

GPtrArray *new_sentences(void) {
    return g_ptr_array_new_with_free_func(g_free);
}

void say(GPtrArray *sentences, const char *format, ...) {
    char *sentence;
    FORMAT_INTO(sentence, format);
    g_ptr_array_add(sentences, sentence);
}

void print_sentences(const char *before_each, const GPtrArray *sentences) {
    for (guint i = 0; i < sentences->len; i++) {
        printf("%s%s\n", before_each, (const char *)sentences->pdata[i]);
    }
}

char *join_words(const GPtrArray *words) {
    GString *joined = g_string_new("");
    for (guint i = 0; i < words->len; i++) {
        g_string_append(joined, i == 0 ? "" : i + 1 == words->len ? " and " : ", ");
        g_string_append(joined, words->pdata[i]);
    }
    return g_string_free(joined, FALSE);
}

phrase as_ratio(interval ratio) {
    phrase p;
    g_snprintf(p.text, sizeof p.text, "%.2fx (%.2f-%.2f)", ratio.value, ratio.low, ratio.high);
    return p;
}
