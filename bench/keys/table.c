#include "table.h"
#include "cells.h"
#include "doubts.h"

#include <inttypes.h>
#include <string.h>

/* How far the reading of a row has come. It may go on in the next batch, where its text has moved,
 * so places are counted from its start. */
typedef struct {
    uint64_t line_number;
    size_t cells, cell_start;
    bool open, escaped; /* the present cell's quote */
    size_t key_start, key_length;
    cell_kind key_kind;
} row_state;

/* Where the first row has the column's name. */
typedef struct {
    size_t count, cell;
} name_matches;

struct table {
    key_input source;
    char delimiter;
    bool named, has_first_row, noted_empty_key;
    size_t wanted; /* the column, from 0 */
    row_state row;
    /* Of the first row. */
    bool has_text;
    name_matches exact, in_any_case;
    /* For keys whose quotes are doubled in the file. */
    line_buffer unescaped;
    char *spare;
};

table *table_new(const key_input *source, char delimiter) {
    guint64 number = 1;
    table *t = g_new(table, 1);
    bool named = source->column &&
                 !g_ascii_string_to_unsigned(source->column, 10, 1, G_MAXINT, &number, nullptr);
    *t = (table){.source = *source,
                 .delimiter = delimiter,
                 .named = named,
                 .wanted = named ? SIZE_MAX : number - 1};
    return t;
}

void table_free(table *t) {
    if (t) {
        g_free(t->unescaped.text);
        g_free(t);
    }
}

static bb_bytes text_of(bb_bytes row) {
    return without_ending(without_byte_order_mark(row));
}

static bool refuse_row(const table *t, uint64_t line_number, bb_bytes row, const char *cause) {
    g_autofree char *shown = excerpt(text_of(row));
    return fail("%s: line %" PRIu64 ": '%s' %s", input_name(t->source.path), line_number, shown,
                cause);
}

/* ---- The first row ---- */

static void match_name(table *t, size_t cell, bb_bytes value) {
    const char *text = value.data, *name = t->source.column;
    t->has_text = t->has_text || !is_blank(value);
    for (; value.len && g_ascii_isspace(*text); value.len--) {
        text++;
    }
    while (value.len && g_ascii_isspace(text[value.len - 1])) {
        value.len--;
    }
    if (name && value.len == strlen(name) && g_ascii_strncasecmp(text, name, value.len) == 0) {
        name_matches *matches = memcmp(text, name, value.len) == 0 ? &t->exact : &t->in_any_case;
        *matches = (name_matches){matches->count + 1, cell};
    }
}

/* Spreadsheets in much of the world save "CSV" with semicolons, and with commas in numbers. */
static bool check_delimiter(const table *t, const row_state *r, bb_bytes row) {
    size_t count;
    char other = likely_delimiter(text_of(row), t->delimiter, &count);
    bool has_own = r->cells > 1;
    if (t->source.delimiter || !other || (has_own && t->delimiter == '\t') ||
        (other == ':' && (has_own || !t->source.column))) {
        return true;
    }
    g_autofree char *advice = g_strdup_printf(
        "seems to have another delimiter; give --delimiter %s, or --delimiter %s",
        as_delimiter(other).text, has_own ? "',' to confirm commas" : "none for whole lines");
    const char *key = (const char *)row.data + r->key_start;
    if (!has_own || (r->key_kind == CELL_PLAIN && memchr(key, other, r->key_length))) {
        return refuse_row(t, r->line_number, row, advice);
    }
    note("%s: line %" PRIu64 " %s", input_name(t->source.path), r->line_number, advice);
    return true;
}

static bool find_named_column(table *t, const row_state *r, bb_bytes row) {
    name_matches matches = t->exact.count ? t->exact : t->in_any_case;
    t->wanted = matches.cell;
    g_autofree char *cause = g_strdup_printf(
        matches.count
            ? "has several columns named '%s'; give --column a number"
            : "has no column named '%s'; the first row must be the header, or --column a number",
        t->source.column);
    return matches.count == 1 || refuse_row(t, r->line_number, row, cause);
}

static bool take_first_row(table *t, const row_state *r, bb_bytes row, bb_bytes key) {
    t->has_first_row = true;
    /* A number beyond the last column can only be a name, such as a year. */
    t->named = t->named || (t->wanted >= r->cells && t->exact.count);
    if (!check_delimiter(t, r, row)) {
        return false;
    }
    if (t->named) {
        return find_named_column(t, r, row);
    }
    if (t->source.column ? t->wanted >= r->cells : r->cells > 1) {
        g_autofree char *cause = g_strdup_printf(
            "has %zu column%s; give --column the name or number of the one with the keys", r->cells,
            r->cells == 1 ? "" : "s");
        return refuse_row(t, r->line_number, row, cause);
    }
    /* To drop a row that is no header would lose a key. */
    g_autofree char *shown = excerpt(key);
    note("%s: the first row counts as a key, '%s'; if it is a header, give --column that name",
         input_name(t->source.path), shown);
    return true;
}

/* ---- Rows ---- */

/* Spreadsheets write an empty row as its delimiters. */
static bool is_empty_row(const table *t, bb_bytes row) {
    bb_bytes text = text_of(row);
    for (const char *c = text.data; text.len; c++, text.len--) {
        if (*c != t->delimiter && !is_space_or_tab(*c)) {
            return false;
        }
    }
    return true;
}

/* For any row but one that plainly has its key. */
static bool check_odd_row(table *t, row_state r, bb_bytes row, bb_bytes *key, text_batch *batch) {
    if (!t->has_first_row) {
        if (t->has_text && !take_first_row(t, &r, row, *key)) {
            return false;
        }
        if (t->has_text && t->named) {
            batch->header = batch->count;
            key->len = 0;
        }
        return true;
    }
    if (is_empty_row(t, row)) {
        return true;
    }
    if (r.cells <= t->wanted) {
        g_autofree char *cause = g_strdup_printf("has %zu cell%s, but the key is in column %zu",
                                                 r.cells, r.cells == 1 ? "" : "s", t->wanted + 1);
        return refuse_row(t, r.line_number, row, cause);
    }
    if (!t->source.column && r.cells > 1) {
        return refuse_row(t, r.line_number, row,
                          "has more cells than the first row; give --column, or --delimiter none "
                          "for whole lines");
    }
    if (!t->source.every_row && !t->noted_empty_key) {
        note("%s: rows whose key is empty are skipped", input_name(t->source.path));
        t->noted_empty_key = true;
    }
    return true;
}

static inline bool take_row(table *t, const row_state *r, bb_bytes row, text_batch *batch) {
    bb_bytes cell = {(const char *)row.data + r->key_start, r->key_length};
    bb_bytes key = cell_value(cell, r->key_kind, &t->spare);
    bool usual = t->has_first_row && !is_blank(key) && (t->source.column || r->cells == 1);
    if (!usual && !check_odd_row(t, *r, row, &key, batch)) {
        return false;
    }
    add_row(batch, row, key, r->line_number);
    return true;
}

/* Spreadsheets quote the cells of a TSV file, but databases and logs do not. */
static bool may_lack_quoting(const table *t) {
    return t->delimiter == '\t' && t->source.quoting == QUOTING_USUAL;
}

/* Moves *at to the end of a cell that starts with a quote, or that is open from an earlier line. */
static inline cell_kind pass_quoted_cell(const table *t, row_state *r, const char **at,
                                         const char *end) {
    if (!r->open) {
        r->escaped = false;
        ++*at;
    }
    if (!may_lack_quoting(t)) {
        return close_quote(at, end, t->delimiter, &r->escaped);
    }
    const char *tab = find_byte(*at, end, '\t');
    cell_kind kind = close_quote(at, tab, '\t', &r->escaped);
    *at = tab;
    /* Such a cell ends at the tab with or without quoting, and what it says matters only in a key.
     */
    return kind == CELL_OVERRUN && r->cells != t->wanted ? CELL_PLAIN : kind;
}

/* Reads a line's cells, from `at` on. Returns what is wrong with them, or NULL. */
static inline const char *read_cells(table *t, row_state *r, const char *row, const char *at,
                                     const char *end) {
    const bool quotes = t->source.quoting != QUOTING_NONE;
    for (;; at++) {
        cell_kind kind = CELL_PLAIN;
        r->cell_start = r->open ? r->cell_start : (size_t)(at - row);
        if (r->open || (quotes && *at == '"')) {
            kind = pass_quoted_cell(t, r, &at, end);
            r->open = kind == CELL_OPEN;
        } else {
            at = find_byte(at, end, t->delimiter);
        }
        if (kind == CELL_OVERRUN) {
            return "has a cell that goes on after its closing quote; double the quotes inside it, "
                   "or give --quoting none if they are all plain characters";
        }
        if (kind == CELL_OPEN) {
            return may_lack_quoting(t)
                       ? "has a quote that does not close within its cell; give --quoting none if "
                         "it is a plain character, or --quoting csv if cells may span tabs and "
                         "lines"
                       : nullptr;
        }
        size_t length = (size_t)(at - row) - r->cell_start;
        if (!t->has_first_row) {
            /* Old Macs end rows in CR, and yet may break a quoted cell with LF. */
            if (kind == CELL_PLAIN && memchr(row + r->cell_start, '\r', length)) {
                return "seems to be several rows that end in carriage returns, but the file has "
                       "line feeds too; give every line the same ending";
            }
            char *spare = t->spare;
            match_name(t, r->cells,
                       cell_value((bb_bytes){row + r->cell_start, length}, kind, &spare));
        }
        bool is_key = r->cells++ == t->wanted;
        if (is_key) {
            r->key_start = r->cell_start;
            r->key_length = length;
            r->key_kind = kind;
        }
        /* The cells after the key matter only if one of them goes on in the next line. */
        if (at == end || (is_key && t->has_first_row && t->source.column &&
                          (!quotes || find_byte(at, end, '"') == end))) {
            return nullptr;
        }
    }
}

bool table_take(table *t, line_reader *lines, text_batch *batch) {
    bb_bytes text = batch_text(lines);
    if (!reserve(lines, &t->unescaped, text.len + 16)) {
        return false;
    }
    t->spare = t->unescaped.text;
    /* Copies, which the stores into the batch cannot be feared to change. */
    const line_reader from = *lines;
    row_state r = t->row;
    bb_bytes row = {text.data, from.carried};
    for (size_t i = 0; i < from.count; i++) {
        bb_bytes line = line_at(&from, i);
        if (r.open) {
            row.len += line.len;
        } else {
            r = (row_state){.line_number = from.first_number + i};
            row = line;
            line = without_byte_order_mark(line);
        }
        const char *start = line.data;
        const char *fault = read_cells(t, &r, row.data, start, start + without_ending(line).len);
        if (fault) { /* in the first row, a wrong delimiter is the likelier cause */
            return (t->has_first_row || check_delimiter(t, &r, row)) &&
                   refuse_row(t, r.line_number, row, fault);
        }
        if (!r.open && !take_row(t, &r, row, batch)) {
            return false;
        }
    }
    t->row = r;
    lines->carried = r.open ? row.len : 0;
    return !r.open || (from.count > 0 && row.len <= LONGEST_LINE) ||
           refuse_row(t, r.line_number, row,
                      "opens a quote that is never closed; if it is a plain character, give "
                      "--quoting none");
}
