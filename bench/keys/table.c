#include "table.h"
#include "base/units.h"

#include <csv.h>
#include <inttypes.h>
#include <string.h>

struct table {
    struct csv_parser parser;
    const char *file_name, *column;
    bool delimiter_chosen, named, failed;
    size_t wanted; /* the column, from 0 */
    size_t width;  /* of the first row; 0 until that has been read */
    GPtrArray *first_cells;
    GString *header;
    /* The row being read. */
    GString *row, *key;
    size_t cells;
    bool has_text;
    uint64_t line_number;
    /* Those that are done. */
    text_batch *batch;
    GStringChunk *texts;
};

static int never_a_space(unsigned char c) {
    (void)c;
    return 0;
}

table *table_new(const char *file_name, const char *column, char delimiter, bool chosen) {
    guint64 number = 1;
    table *t = g_new(table, 1);
    bool named = column && !g_ascii_string_to_unsigned(column, 10, 1, G_MAXINT, &number, NULL);
    *t = (table){.file_name = file_name,
                 .column = column,
                 .delimiter_chosen = chosen,
                 .named = named,
                 .wanted = named ? SIZE_MAX : number - 1,
                 .first_cells = g_ptr_array_new_with_free_func(g_free),
                 .header = g_string_new(""),
                 .row = g_string_new(""),
                 .key = g_string_new(""),
                 .texts = g_string_chunk_new(256 * KIB)};
    /* Reporting every line ending makes a blank line a row, which keeps the rows' texts apart. */
    csv_init(&t->parser, CSV_STRICT | CSV_STRICT_FINI | CSV_REPALL_NL);
    csv_set_delim(&t->parser, (unsigned char)delimiter);
    csv_set_space_func(&t->parser, never_a_space); /* as in a line, spaces are part of a key */
    csv_set_blk_size(&t->parser, 256 * KIB);
    return t;
}

void table_free(table *t) {
    if (t) {
        csv_free(&t->parser);
        g_ptr_array_unref(t->first_cells);
        g_string_free(t->header, true);
        g_string_free(t->row, true);
        g_string_free(t->key, true);
        g_string_chunk_free(t->texts);
        g_free(t);
    }
}

bb_bytes table_header(const table *t) {
    return (bb_bytes){t->header->str, t->header->len};
}

char find_delimiter(bb_bytes line, const char *among, size_t *count) {
    char found = 0;
    bool quoted = false;
    *count = 0;
    for (const char *c = line.data; c < (const char *)line.data + line.len; c++) {
        quoted ^= *c == '"';
        if (!quoted && (found ? *c == found : strchr(among, *c) != NULL)) {
            found = *c;
            ++*count;
        }
    }
    return found;
}

static char *row_excerpt(const table *t) {
    return excerpt(without_ending(without_byte_order_mark((bb_bytes){t->row->str, t->row->len})));
}

static bool refuse_row(const table *t, const char *cause) {
    g_autofree char *shown = row_excerpt(t);
    return fail("%s: line %" PRIu64 ": '%s' %s", t->file_name, t->line_number, shown, cause);
}

/* Spreadsheets in much of the world save "CSV" with semicolons. */
static bool check_delimiter(table *t, bb_bytes line) {
    const char own[] = {(char)csv_get_delim(&t->parser), 0};
    size_t count;
    char other = find_delimiter(line, ",;\t|", &count);
    if (t->delimiter_chosen || !other || find_delimiter(line, own, &count)) {
        return true;
    }
    const char quoted[] = {'\'', other, '\'', 0};
    g_autofree char *cause = g_strdup_printf(
        "seems to have another delimiter; give --delimiter %s, or --delimiter none for whole lines",
        other == '\t' ? "tab" : quoted);
    return refuse_row(t, cause);
}

static size_t match_columns(table *t, int (*compare)(const char *, const char *)) {
    size_t matches = 0;
    for (guint i = 0; i < t->first_cells->len; i++) {
        if (compare(g_strstrip(t->first_cells->pdata[i]), t->column) == 0) {
            t->wanted = i;
            matches++;
        }
    }
    return matches;
}

static bool find_named_column(table *t) {
    size_t matches = match_columns(t, strcmp);
    matches = matches ? matches : match_columns(t, g_ascii_strcasecmp);
    g_autofree char *cause = g_strdup_printf(
        matches
            ? "has several columns named '%s'; give --column a number"
            : "has no column named '%s'; the first row must be the header, or --column a number",
        t->column);
    return matches == 1 || refuse_row(t, cause);
}

static bool take_first_row(table *t) {
    t->width = t->cells;
    /* A number beyond the last column can only be a name, such as a year. */
    t->named = t->named || (t->column && t->wanted >= t->width && match_columns(t, strcmp));
    if (t->named) {
        g_string_assign(t->header, t->row->str);
        return find_named_column(t);
    }
    if (t->column ? t->wanted >= t->width : t->width > 1) {
        g_autofree char *cause = g_strdup_printf(
            "has %zu column%s; give --column the name or number of the one with the keys", t->width,
            t->width == 1 ? "" : "s");
        return refuse_row(t, cause);
    }
    /* To drop a row that is no header would lose a key. */
    g_autofree char *shown = excerpt((bb_bytes){t->key->str, t->key->len});
    note("%s: the first row counts as a key, '%s'; if it is a header, give --column that name",
         t->file_name, shown);
    return true;
}

static bb_bytes keep(table *t, const GString *text) {
    return (bb_bytes){g_string_chunk_insert_len(t->texts, text->str, (gssize)text->len), text->len};
}

static bool take_row(table *t) {
    if (t->width == 0) {
        if (!take_first_row(t)) {
            return false;
        }
        if (t->named) {
            return true;
        }
    }
    if (t->cells != t->width) {
        g_autofree char *cause = g_strdup_printf("has %zu cell%s, but the first row has %zu",
                                                 t->cells, t->cells == 1 ? "" : "s", t->width);
        return refuse_row(t, cause);
    }
    if (is_blank((bb_bytes){t->key->str, t->key->len})) {
        note("%s: rows whose key is empty are skipped", t->file_name);
        return true;
    }
    text_batch *batch = t->batch;
    batch->keys[batch->count] = keep(t, t->key);
    batch->rows[batch->count] = keep(t, t->row);
    batch->line_numbers[batch->count++] = t->line_number;
    return true;
}

static void end_cell(void *text, size_t length, void *context) {
    table *t = context;
    const char *cell = length ? text : "";
    if (t->width == 0) {
        g_ptr_array_add(t->first_cells, g_strndup(cell, length));
    }
    if (t->cells++ == t->wanted) {
        g_string_append_len(t->key, cell, (gssize)length);
    }
    t->has_text = t->has_text || !is_blank((bb_bytes){cell, length});
}

static void end_row(int ending, void *context) {
    (void)ending;
    table *t = context;
    t->failed = t->failed || (t->has_text && !take_row(t));
    g_ptr_array_set_size(t->first_cells, 0);
    g_string_truncate(t->row, 0);
    g_string_truncate(t->key, 0);
    t->cells = 0;
    t->has_text = false;
}

static bool take_line(table *t, bb_bytes line, uint64_t number) {
    bool starts_row = t->row->len == 0;
    g_string_append_len(t->row, line.data, (gssize)line.len);
    if (starts_row) {
        t->line_number = number;
        line = without_byte_order_mark(line);
        if (t->width == 0 && !is_blank(without_ending(line)) && !check_delimiter(t, line)) {
            return false;
        }
    }
    if (t->row->len > LONGEST_LINE) {
        return refuse_row(t, "starts a row that does not end; is a quote left open?");
    }
    return csv_parse(&t->parser, line.data, line.len, end_cell, end_row, t) == line.len
               ? !t->failed
               : refuse_row(t, "has a stray quote; a cell with a quote must be in quotes as a "
                               "whole, with its own doubled");
}

bool table_take(table *t, const line_reader *lines, text_batch *batch) {
    g_string_chunk_clear(t->texts);
    t->batch = batch;
    batch->count = 0;
    for (size_t i = 0; i < lines->count; i++) {
        if (!take_line(t, line_at(lines, i), lines->first_number + i)) {
            return false;
        }
    }
    if (lines->count == 0 && csv_fini(&t->parser, end_cell, end_row, t) != 0) {
        return refuse_row(t, "opens a quote that is never closed");
    }
    return !t->failed;
}
