#include "key_options.h"

#include <string.h>

static bool check_usage(const arguments *args, int *type) {
    static const char *const types[] = {"strings", "integers", NULL};
    const char *keys = option(args, "key-file"), *probes = option(args, "probe-file");
    if (!keys && (probes || option(args, "key-type"))) {
        return fail("--%s needs --key-file", probes ? "probe-file" : "key-type");
    }
    if (keys && probes && strcmp(keys, "-") == 0 && strcmp(probes, "-") == 0) {
        return fail("--key-file and --probe-file cannot both be standard input");
    }
    if (keys && option(args, "keys") && strcmp(option(args, "keys"), "strings") != 0) {
        return fail("--keys %s generates keys; with --key-file, use --key-type strings or integers",
                    option(args, "keys"));
    }
    return choice_option(args, "key-type", types, type);
}

int load_key_options(const arguments *args, session *s) {
    int type = 0;
    if (!check_usage(args, &type)) {
        return EXIT_USAGE;
    }
    const char *keys = option(args, "key-file");
    return !keys || session_load_keys(s, keys, option(args, "probe-file"), type == 1) ? EXIT_OK
                                                                                      : EXIT_FAILED;
}

int file_key_kind(const session *s) {
    return s->loaded.strings ? KEYS_FILE_STRINGS : KEYS_FILE_INTEGERS;
}
