/* The result file of a run in progress: claimed before measuring, and kept valid throughout. */
#ifndef TOOLS_JOURNAL_H
#define TOOLS_JOURNAL_H

#include "records/results.h"

typedef enum { JOURNAL_NEW, JOURNAL_OVERWRITE, JOURNAL_RESUME } journal_mode;

/* `plan` has the run's context and points. On success, `saved` holds the records that an earlier
 * attempt finished, which are the plan's first. With no `path`, takes a free default name. */
bool journal_open(const char *path, journal_mode mode, const results *plan, results *saved);

#endif
