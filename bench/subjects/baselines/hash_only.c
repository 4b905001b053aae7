/* Hashing strings and nothing else: the harness does that for a subject that takes words. */
#include "subjects/bare_array.h"
#include "subjects/build.h"
#include "subjects/loops.h"

static size_t discard(void *const *, const request *) {
    return 0;
}

static const bb_subject subjects[] = {
    {"hash-only", BARE_ARRAY_LIFE, .lookup_loop = discard, .insert_loop = discard}};
EXPORT_SUBJECTS(subjects);
