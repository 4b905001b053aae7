/* A key is found only in the form that inserted it: the integer 7 is not the string "7", and "A" is
 * not "a". So keys are read as the filters' labels say, and all of a command's filters must agree.
 */
#ifndef TOOLS_KEY_LABELS_H
#define TOOLS_KEY_LABELS_H

#include "cli/command.h"
#include "filter_file.h"
#include "keys/key_reader.h"

typedef struct {
    bb_key_form form;
    bool lowercased;
    /* Which filter settled each. */
    const char *form_from, *case_from;
    const char *unstated; /* a filter that does not say what its keys are */
} key_labels;

/* From --key-type and --ignore-case, which `format` has. */
bool labels_from_options(const arguments *args, const key_input *format, key_labels *labels);

/* Takes the filter's labels, and refuses any that differ from those so far. */
bool follow_labels(key_labels *labels, const filter_file *file);

/* Has the keys read so. */
void apply_labels(const key_labels *labels, key_input *format);

/* Call it with each batch. If nothing has said what the keys are, they are strings, unless the
 * first could be an integer. */
bool settle_key_form(key_labels *labels, const key_batch *batch);

#endif
