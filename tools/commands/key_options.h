/* The options for users' own keys. */
#ifndef TOOLS_KEY_OPTIONS_H
#define TOOLS_KEY_OPTIONS_H

#include "cli/command.h"
#include "plan/session.h"

/* clang-format off */
#define KEY_FORMAT_OPTIONS                                                                    \
    {"key-type", "TYPE", "how to read the keys: strings or integers"},                        \
    {"column", "NAME", "of CSV or TSV: a name in the header, or a number if there is none"},  \
    {"delimiter", "CHAR", "between columns, such as ';' or tab; 'none' reads whole lines"},  \
    {"quoting", "RULE", "in a table: csv, or none if every quote is a plain character"}

#define IGNORE_CASE_OPTION                                                                    \
    {"ignore-case", nullptr, "A to Z count as a to z; set when a filter is made, and kept in it"}

/* For bench and pick. */
#define KEY_FILE_OPTIONS                                                                      \
    {"key-file", "FILE", "your own keys, one a line; '-' is standard input"},                 \
    {"probe-file", "FILE", "your own probes; they give absent keys and the hit rate"},        \
    KEY_FORMAT_OPTIONS,                                                                       \
    {"probe-column", "NAME", "the probe file's column, if it is another"}
/* clang-format on */

/* Reads KEY_FORMAT_OPTIONS, and leaves the path to the caller. */
bool read_key_format(const arguments *args, key_input *source);

/* Whether "column", "delimiter" or "quoting" is given, and not for the probe file alone. */
bool applies_to_key_file(const arguments *args, const char *name);

/* Loads the files, if any, into the session. Returns the exit status so far. */
int load_key_options(const arguments *args, session *s);

/* The value of the keys axis for the session's file. */
int file_key_kind(const session *s);

#endif
