#include "benchmark_flags.h"
#include "harness/runner.h"

#include <ctype.h>
#include <string.h>

static bool is_true(const char *value) {
    static const char *const no[] = {"false", "no", "off", "0", "f", "n", NULL};
    return find_choice(value, no) < 0;
}

/* Seconds with or without the "s" that only some versions accept, or iterations as "100x". */
static void take_min_time(arguments *args, const char *value) {
    int length = (int)strlen(value);
    if (length && value[length - 1] == 'x') {
        set_option(args, "iterations", text("%.*s", length - 1, value));
    } else {
        bool bare = length && isdigit((unsigned char)value[length - 1]);
        set_option(args, "min-time", text("%s%s", value, bare ? "s" : ""));
    }
}

bool take_benchmark_flag(arguments *args, const char *flag) {
    static const char *const renamed[] = {"filter", "repetitions", "out", "format", NULL};
    const char *start = flag + strlen("--benchmark_"), *equals = strchr(start, '=');
    const char *name = text("%.*s", (int)strcspn(start, "="), start),
               *value = equals ? equals + 1 : "";
    if (find_choice(name, renamed) >= 0) {
        set_option(args, name, value);
        return equals || fail("%s needs a value, as in %s=VALUE", flag, flag);
    }
    if (strcmp(name, "min_time") == 0) {
        take_min_time(args, value);
    } else if (strcmp(name, "list_tests") == 0) {
        set_option(args, "list", is_true(value) ? "" : NULL);
    } else if (strcmp(name, "out_format") == 0) {
        return strcmp(value, "json") == 0 ||
               fail("%s: results are JSON; 'blockbloom export' makes CSV of them", flag);
    } else if (strcmp(name, "context") == 0) {
        const char *before = option(args, "label");
        set_option(args, "label", before ? text("%s, %s", before, value) : value);
    } else if (strcmp(name, "time_unit") == 0) {
        return strcmp(value, "ns") == 0 || fail("%s: times are always in ns a key", flag);
    } else {
        return runner_take_flag(flag) ||
               fail("unknown option '%s' for Google Benchmark %s", flag, runner_version());
    }
    return true;
}
