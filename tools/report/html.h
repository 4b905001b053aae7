/* Sentences, tables and charts as HTML. The page's scripts and styles, in page/, know these forms.
 */
#ifndef TOOLS_HTML_H
#define TOOLS_HTML_H

#include "chart.h"
#include "markup.h"
#include "table.h"

/* A list with that class. */
void html_sentences(GString *out, const char *kind, const GPtrArray *sentences);

/* `kind` is its class: "" for a plain one, "long" to sort and filter it, "prose" to wrap its lines.
 * Nothing for a table without rows. */
void html_table(GString *out, const table *t, const char *kind);
void html_tables(GString *out, const GPtrArray *tables);

/* The classes of a <table> that align its numbers: "n2 n3" for the second and third columns. The
 * caller frees them. */
char *numeric_columns(const table *t);

/* Nothing for NULL. */
void html_figure(GString *out, const chart *c);

#endif
