/* How one point's time changed between two runs, and whether the code or the host did it. */
#ifndef TOOLS_CHANGE_H
#define TOOLS_CHANGE_H

#include "records/record.h"

typedef enum {
    CHANGE_NONE,
    CHANGE_FASTER,
    CHANGE_SLOWER,
    CHANGE_HOST,   /* the control changed with it */
    CHANGE_UNSURE, /* perhaps slower than is allowed, but a run was disturbed */
    CHANGE_FAILS,
    CHANGE_RATE /* whatever its time did, more absent keys pass than chance explains */
} change_verdict;

/* Each is new over old. */
typedef struct {
    interval time;
    double host;   /* the control's time; NaN unless both runs have one */
    interval code; /* the time, less what the host explains */
    change_verdict verdict;
} change;

/* `allowed` is the share by which the code may slow. */
change judge_change(const record *before, const record *after, double allowed);

#endif
