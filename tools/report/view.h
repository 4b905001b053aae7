/* One way of calling with one number of keys: the answer at each rate, and the curve through them.
 */
#ifndef TOOLS_VIEW_H
#define TOOLS_VIEW_H

#include "figures.h"

typedef struct {
    uint64_t keys;
    chart *curve;
    json_t *answers; /* one for each rate; null where nothing was measured */
} view;

/* `rates` are doubles, falling. The curve is NULL, and there is nothing to free, if no rate has an
 * answer. */
view make_view(const machine *m, const situation *where, uint64_t keys, const GArray *rates);
void view_free(view *v);

/* Once the curve is drawn: its HTML, and where each rate lies on it. */
json_t *curve_to_json(const view *v, const GArray *rates);

#endif
