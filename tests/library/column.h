/* A column of keys in any of the forms that a batch takes, and what each of its rows means. */
#ifndef TEST_COLUMN_H
#define TEST_COLUMN_H

#include "agreement.h"

typedef struct {
    bool is_null, is_string; /* the same key for a one-key call is `string` or else `integer` */
    bb_bytes string;
    uint64_t integer;
    uint64_t hash; /* as the reference takes it */
} test_row;

typedef struct {
    bb_keys keys;
    test_row *rows;
    void *owned[8];
    size_t owned_count;
} test_column;

/* Zeroed, and never NULL. */
void *must_allocate(size_t count, size_t size);

test_column make_column(const bb_options *filter, const agreement_case *test);
void free_column(test_column *column);

#endif
