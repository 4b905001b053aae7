/* The options for users' own keys, which bench and pick share. */
#ifndef TOOLS_KEY_OPTIONS_H
#define TOOLS_KEY_OPTIONS_H

#include "cli/command.h"
#include "plan/session.h"

/* clang-format off */
#define KEY_FILE_OPTIONS                                                          \
    {"key-file", "FILE", "your own keys, one a line; '-' is standard input"},     \
    {"key-type", "TYPE", "how to read them: strings (default) or integers"},      \
    {"probe-file", "FILE", "your own probes; they give absent keys and the hit rate"}
/* clang-format on */

/* Loads the files, if any, into the session. Returns the exit status so far. */
int load_key_options(const arguments *args, session *s);

/* The value of the keys axis for the session's file. */
int file_key_kind(const session *s);

#endif
