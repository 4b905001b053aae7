/* Runs every insert and lookup of the library against the reference. */
#ifndef TEST_AGREEMENT_H
#define TEST_AGREEMENT_H

#include <blockbloom.h>

typedef struct {
    bb_options options;
    bb_key_type key_type;
    const uint64_t *keys; /* strings are derived from these */
    size_t count;
    size_t misalignment; /* of a view's bytes */
} agreement_case;

/* NULL, or the name of the first thing that differed. */
const char *find_disagreement(const agreement_case *test);

#endif
