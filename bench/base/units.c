#include "units.h"

#include <ctype.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

typedef struct {
    const char *name;
    double factor;
} suffix;

static const suffix plain[] = {{"", 1}, {0}};
static const suffix counts[] = {{"", 1},     {"k", 1e3}, {"M", 1e6}, {"G", 1e9},
                                {"T", 1e12}, {"B", 1e9}, {0}};
static const suffix sizes[] = {
    {"B", 1},    {"KiB", 0x1p10}, {"MiB", 0x1p20}, {"GiB", 0x1p30}, {"TiB", 0x1p40},
    {"", 1},     {"K", 0x1p10},   {"M", 0x1p20},   {"G", 0x1p30},   {"T", 0x1p40},
    {"kB", 1e3}, {"MB", 1e6},     {"GB", 1e9},     {"TB", 1e12},    {0}};
static const suffix fractions[] = {{"", 1}, {"%", 0.01}, {0}};
/* Both the micro sign and the Greek letter are typed. */
static const suffix times[] = {{"ns", 1},        {"us", 1e3},      {"ms", 1e6},   {"s", 1e9},
                               {"\u00b5s", 1e3}, {"\u03bcs", 1e3}, {"min", 60e9}, {0}};

static const struct {
    const suffix *suffixes;
    const char *expected;
    phrase (*format)(double);
} units[] = {
    [UNIT_NUMBER] = {plain, "a number such as 12 or 0.5", as_number},
    [UNIT_COUNT] = {counts, "a whole number such as 8, 100M, 1e8 or 100_000", as_count},
    [UNIT_BYTES] = {sizes, "a size such as 16KiB, 256MiB or 1GB", as_bytes},
    [UNIT_FRACTION] = {fractions, "a share such as 10% or 0.1", as_percent},
    [UNIT_RATE] = {fractions, "a rate such as 0.1% or 1e-3", as_percent},
    [UNIT_TIME] = {times, "a time with its unit, such as 50ns, 2us or 1ms", as_time},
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
        return nullptr;
    }
    rest += strspn(rest, " ");
    for (; suffixes->name; suffixes++) {
        if (strcasecmp(rest, suffixes->name) == 0) {
            *value *= suffixes->factor;
            return suffixes;
        }
    }
    return nullptr;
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
        return fail("--%s: '%s' is outside %s to %s", option, typed, units[kind].format(low).text,
                    units[kind].format(high).text);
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
    g_autofree char *list = g_strjoinv(", ", (char **)choices);
    return fail("--%s: '%s' is not one of: %s", option, typed, list);
}

static phrase with_unit(double value, const char *gap, const char *name) {
    phrase p;
    bool whole = fabs(value) >= 999.5 && fabs(value) < 1e15;
    snprintf(p.text, sizeof p.text, whole ? "%.0f%s%s" : "%.3g%s%s", value, gap, name);
    return p;
}

/* Uses the largest unit that fits, among the leading ascending ones. A value that rounds up to
 * a unit fits it, so that 999,900 is 1M and not 1000k. */
static phrase scaled(double value, const suffix *scale, const char *gap) {
    while (scale[1].factor > scale->factor && value > 0.9995 * scale[1].factor) {
        scale++;
    }
    return with_unit(value / scale->factor, gap, scale->name);
}

phrase as_number(double value) {
    return with_unit(value, "", "");
}

phrase as_count(double count) {
    return count < 1e4 || count >= 1e15 ? as_number(count) : scaled(count, counts, "");
}

phrase as_bytes(double bytes) {
    return scaled(bytes, sizes, " ");
}

phrase as_percent(double fraction) {
    /* A filter sized for 1e-6 is just below it, and the two should be spelled alike. */
    if (fraction > 0 && fraction < 1.05e-6) {
        phrase p;
        snprintf(p.text, sizeof p.text, "%.2g", fraction);
        return p;
    }
    if (fraction >= 0.9995 && fraction < 1) { /* nearly all is not all */
        phrase p;
        int decimals = (int)fmin(14, ceil(-log10(100 * (1 - fraction))));
        snprintf(p.text, sizeof p.text, "%.*f%%", decimals, 100 * fraction);
        return p;
    }
    return with_unit(100 * fraction, "", "%");
}

phrase as_time(double nanoseconds) {
    return nanoseconds >= 120e9 ? with_unit(round(nanoseconds / 60e9), " ", "min")
                                : scaled(nanoseconds, times, " ");
}
