#include "markup.h"
#include "base/support.h"

#include <stdlib.h>
#include <string.h>

const char *escaped(const char *plain) {
    static const char special[] = "&<>\"'";
    static const char *const entities[] = {"&amp;", "&lt;", "&gt;", "&quot;", "&#39;"};
    char *safe = allocate(strlen(plain) + 1, strlen("&quot;")), *end = safe;
    for (; *plain; plain++) {
        const char *found = strchr(special, *plain);
        if (found) {
            end = stpcpy(end, entities[found - special]);
        } else { /* XML has no way to write most control characters */
            *end++ = (char)((unsigned char)*plain < ' ' ? ' ' : *plain);
        }
    }
    const char *kept = text("%s", safe);
    free(safe);
    return kept;
}
