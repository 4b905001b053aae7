#ifndef TOOLS_MARKUP_H
#define TOOLS_MARKUP_H

#include "base/support.h"

/* Appends HTML or SVG. The format is markup; what is put into it, whatever it holds, stays text,
 * between tags and in quoted attributes alike. */
void markup(GString *out, const char *format, ...) PRINTF_LIKE(2);

#endif
