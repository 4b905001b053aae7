#include "units.h"

#include <ctype.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

typedef struct {
    const char *name;
    double factor;
} suffix;

static const suffix plain[] = {{"", 1}, {0}};
static const suffix counts[] = {{"", 1},    {"k", 1e3},  {"M", 1e6}, {"G", 1e9},
                                {"B", 1e9}, {"T", 1e12}, {0}};
static const suffix sizes[] = {
    {"B", 1},    {"KiB", 0x1p10}, {"MiB", 0x1p20}, {"GiB", 0x1p30}, {"TiB", 0x1p40},
    {"", 1},     {"K", 0x1p10},   {"M", 0x1p20},   {"G", 0x1p30},   {"T", 0x1p40},
    {"kB", 1e3}, {"MB", 1e6},     {"GB", 1e9},     {"TB", 1e12},    {0}};
static const suffix fractions[] = {{"", 1}, {"%", 0.01}, {0}};
/* Both the micro sign and the Greek letter are typed. */
static const suffix times[] = {{"ns", 1},        {"us", 1e3},      {"ms", 1e6}, {"s", 1e9},
                               {"\u00b5s", 1e3}, {"\u03bcs", 1e3}, {0}};

static const struct {
    const suffix *suffixes;
    const char *expected;
    const char *(*format)(double);
} units[] = {
    [UNIT_NUMBER] = {plain, "a number such as 12 or 0.5", format_number},
    [UNIT_COUNT] = {counts, "a whole number such as 8, 100M, 1e8 or 100_000", format_count},
    [UNIT_BYTES] = {sizes, "a size such as 16KiB, 256MiB or 1GB", format_bytes},
    [UNIT_FRACTION] = {fractions, "a share such as 10% or 0.1", format_percent},
    [UNIT_RATE] = {fractions, "a rate such as 0.1% or 1e-3", format_percent},
    [UNIT_TIME] = {times, "a time with its unit, such as 50ns, 2us or 1ms", format_time},
};

/* Returns the suffix that was typed, or NULL. */
static const suffix *read_quantity(const char *typed, const suffix *suffixes, double *value) {
    char digits[64];
    size_t length = 0;
    for (; *typed && length + 1 < sizeof digits; typed++) {
        if (*typed != '_' || !length || !isdigit((unsigned char)typed[1])) {
            digits[length++] = *typed;
        }
    }
    digits[length] = '\0';
    char *rest;
    *value = strtod(digits, &rest);
    if (*typed || rest == digits || !isfinite(*value) || strpbrk(digits, "xX")) {
        return NULL;
    }
    rest += strspn(rest, " ");
    for (; suffixes->name; suffixes++) {
        if (strcasecmp(rest, suffixes->name) == 0) {
            *value *= suffixes->factor;
            return suffixes;
        }
    }
    return NULL;
}

bool parse_quantity(const char *option, const char *typed, unit kind, double low, double high,
                    double *value) {
    const suffix *found = read_quantity(typed, units[kind].suffixes, value);
    if (kind == UNIT_TIME && strcmp(typed, "0") == 0) {
        found = times;
    }
    if (!found || (kind == UNIT_COUNT && fabs(*value - round(*value)) > 1e-12 * fabs(*value))) {
        return fail("--%s: '%s' is not %s", option, typed, units[kind].expected);
    }
    bool bare = !*found->name;
    if (bare && *value <= 100 &&
        ((kind == UNIT_RATE && *value >= 1) || (kind == UNIT_FRACTION && *value > 1))) {
        return fail("--%s: '%s' is ambiguous: write %s%% or %g", option, typed, typed,
                    *value / 100);
    }
    if (kind == UNIT_RATE && !(*value > 0 && *value < 1)) {
        return fail("--%s: '%s' must be above 0 and below 100%%", option, typed);
    }
    if (kind == UNIT_COUNT || kind == UNIT_BYTES) {
        *value = round(*value);
    }
    if (*value < low || *value > high) {
        return fail("--%s: '%s' is outside %s to %s", option, typed, units[kind].format(low),
                    units[kind].format(high));
    }
    return true;
}

int find_choice(const char *typed, const char *const *choices) {
    for (int i = 0; choices[i]; i++) {
        if (strcmp(typed, choices[i]) == 0) {
            return i;
        }
    }
    return -1;
}

bool parse_choice(const char *option, const char *typed, const char *const *choices, int *index) {
    *index = find_choice(typed, choices);
    if (*index >= 0) {
        return true;
    }
    const char *list = choices[0];
    for (size_t i = 1; choices[i]; i++) {
        list = text("%s, %s", list, choices[i]);
    }
    return fail("--%s: '%s' is not one of: %s", option, typed, list);
}

const char *format_number(double value) {
    return fabs(value) >= 999.5 && fabs(value) < 1e15 ? text("%.0f", value) : text("%.3g", value);
}

/* Uses the largest unit that fits, among the leading ascending ones. */
static const char *format_scaled(double value, const suffix *scale, const char *gap) {
    while (scale[1].factor > scale->factor && value >= scale[1].factor) {
        scale++;
    }
    return text("%s%s%s", format_number(value / scale->factor), gap, scale->name);
}

const char *format_count(double count) {
    return count < 1e4 || count >= 1e15 ? format_number(count) : format_scaled(count, counts, "");
}

const char *format_bytes(double bytes) {
    return format_scaled(bytes, sizes, " ");
}

const char *format_percent(double fraction) {
    if (fraction > 0 && fraction < 1e-6) {
        return text("%.2g", fraction);
    }
    return text("%s%%", format_number(100 * fraction));
}

const char *format_time(double nanoseconds) {
    return nanoseconds >= 120e9 ? text("%.0f min", nanoseconds / 60e9)
                                : format_scaled(nanoseconds, times, " ");
}
