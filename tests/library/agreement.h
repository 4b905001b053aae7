/* Runs every insert and lookup of the library against the reference. */
#ifndef TEST_AGREEMENT_H
#define TEST_AGREEMENT_H

#include <blockbloom.h>

enum { KEY_TYPES = BB_KEYS_FIXED + 1 };

typedef struct {
    bb_options options;
    bb_key_type key_type;
    const uint64_t *keys; /* strings are derived from these */
    size_t count;
    size_t misalignment; /* of a view's bytes */
    uint64_t variety;    /* decides a fixed width, the nulls and the selection */
} agreement_case;

/* NULL, or the name of the first thing that differed. */
const char *find_disagreement(const agreement_case *test);

#endif
