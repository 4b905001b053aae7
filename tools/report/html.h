/* Sentences, tables and charts as HTML. The page's scripts and styles, in page/, know these forms.
 */
#ifndef TOOLS_HTML_H
#define TOOLS_HTML_H

#include "chart.h"
#include "markup.h"
#include "table.h"

/* A list of the sentences from `first` on; nothing if there are none. */
void html_sentences(GString *out, const GPtrArray *sentences, guint first);

/* The first sentence as the lead, and the others as a list. */
void html_answer(GString *out, const GPtrArray *sentences);

/* `kind` is its class: "" for a plain one, "long" to sort and filter it, "prose" to wrap its lines.
 * Nothing for a table without rows. */
void html_table(GString *out, const table *t, const char *kind);
void html_tables(GString *out, const GPtrArray *tables);

/* Nothing for NULL. */
void html_figure(GString *out, const chart *c);

#endif
