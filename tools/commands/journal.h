/* The result file of a run in progress: claimed before measuring, and kept valid throughout. */
#ifndef TOOLS_JOURNAL_H
#define TOOLS_JOURNAL_H

#include "base/save.h"
#include "records/results.h"

typedef enum { JOURNAL_NEW, JOURNAL_OVERWRITE, JOURNAL_RESUME } journal_mode;

typedef struct {
    results saved;
    char *path; /* NULL if the results go to standard output alone */
    held_file file;
} journal;

/* `plan` has the run's context and points. On success, j->saved holds the records that an earlier
 * attempt finished, which are the plan's first, and the plan has lost the subjects that failed in
 * it. With no `path`, takes a free default name. An old file stays as it is until journal_save.
 * Close the journal even after a failure. */
bool journal_open(const char *path, journal_mode mode, results *plan, journal *j);
bool journal_save(journal *j);
void journal_close(journal *j);

#endif
