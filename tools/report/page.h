/* The parts of the HTML page, in the order in which they are written. */
#ifndef TOOLS_PAGE_H
#define TOOLS_PAGE_H

#include "records/results.h"

void page_begin(FILE *out, const results *runs, size_t count);
void page_findings(FILE *out, const results *run, bool one_of_several);
void page_figure(FILE *out, const char *svg, const char *title, const char *caption);
void page_table(FILE *out, const results *run);
void page_machine(FILE *out, const results *run);
void page_end(FILE *out);

#endif
