#ifndef TOOLS_MARKUP_H
#define TOOLS_MARKUP_H

/* The text, safe in HTML and SVG content and in their attributes. It must be UTF-8. */
const char *escaped(const char *plain);

#endif
