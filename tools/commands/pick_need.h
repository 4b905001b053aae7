/* pick's options, turned into a need. */
#ifndef TOOLS_PICK_NEED_H
#define TOOLS_PICK_NEED_H

#include "cli/command.h"
#include "plan/session.h"
#include "ranking/need.h"

/* Fills in the options that were left out, and lists them in `assumed`. It drops the session's key
 * file if that is too short to be measured. */
bool read_need(arguments *args, session *s, need *n, GString *assumed);

#endif
