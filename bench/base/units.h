/* Quantities as people type and read them. */
#ifndef BENCH_UNITS_H
#define BENCH_UNITS_H

#include "support.h"

typedef enum {
    UNIT_NUMBER,   /* 12, 0.5 */
    UNIT_COUNT,    /* 100M, 1e8, 100_000_000 */
    UNIT_BYTES,    /* 256MiB, 1gb */
    UNIT_FRACTION, /* 0.1%, 1e-3 */
    UNIT_RATE,     /* a fraction above 0 and below 1 */
    UNIT_TIME      /* 2us, in nanoseconds */
} unit;

/* On failure, prints one line that names the option and the value. */
bool parse_quantity(const char *option, const char *typed, unit kind, double low, double high,
                    double *value);

/* `choices` ends with NULL. */
bool parse_choice(const char *option, const char *typed, const char *const *choices, int *index);
int find_choice(const char *typed, const char *const *choices);

/* A short text that is passed by value, as in printf("%s", as_bytes(size).text). To use it beyond
 * one statement, keep the phrase and not a pointer into it. */
typedef struct {
    char text[48];
} phrase;

phrase as_number(double value); /* three significant digits */
phrase as_count(double count);
phrase as_bytes(double bytes);
phrase as_percent(double fraction);
phrase as_time(double nanoseconds);

#endif
