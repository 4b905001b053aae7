/* Advice as text and as JSON. */
#ifndef TOOLS_OUTPUT_H
#define TOOLS_OUTPUT_H

#include "ranking/advice.h"

#include <jansson.h>

/* `key_options` are for the build line. */
void print_advice(const advice *a, const char *key_options, bool with_code);
json_t *advice_to_json(const advice *a, const char *key_options);

/* The fields that every list of candidates has. */
json_t *shape_to_json(const char *layout, unsigned k, double bytes, double fpr, uint64_t count);

/* Prints and frees a subcommand's --json output. */
void print_json(json_t *object);

#endif
