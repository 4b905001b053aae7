/* Reading the files of keys that go into a filter. */
#ifndef TOOLS_KEY_FILES_H
#define TOOLS_KEY_FILES_H

#include "keys/key_reader.h"

typedef bool batch_taker(void *context, const key_batch *batch);

/* Hands on every batch, with progress on a terminal, and counts the keys' lines. An empty file gets
 * a note if the others have keys; if none has, that is for the caller to say. */
bool read_key_files(key_input format, char *const *paths, int count, batch_taker *take,
                    void *context, uint64_t *lines);

/* For messages: the file's name, or "the input" for several. */
const char *key_files_name(char *const *paths, int count);

#endif
