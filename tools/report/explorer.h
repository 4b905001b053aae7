/* The page's first screen: the reader's question, its answer, and the curve for that many keys.
 *
 * The estimator answers here every question that the menus offer. The page carries the answers as
 * deflated data, and its script only shows the chosen one. */
#ifndef TOOLS_EXPLORER_H
#define TOOLS_EXPLORER_H

#include "figures.h"

typedef struct explorer explorer;

/* `fleet` is all the machines together, or NULL. It adds its curves, which it owns, to `to_draw`.
 */
explorer *explorer_new(const GPtrArray *machines, const machine *fleet, GPtrArray *to_draw);
void explorer_free(explorer *x);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(explorer, explorer_free)

/* Call once the curves are drawn. */
void html_explorer(GString *out, const explorer *x);

#endif
