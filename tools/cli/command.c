#include "command.h"

#include <getopt.h>
#include <stdio.h>
#include <string.h>

enum { FIRST_CODE = 256 };

static int find_option(const command *c, const char *name) {
    for (int i = 0; c->options[i].name; i++) {
        if (strcmp(c->options[i].name, name) == 0) {
            return i;
        }
    }
    return -1;
}

const char *option(const arguments *args, const char *name) {
    int i = find_option(args->command, name);
    return i < 0 ? NULL : args->values[i];
}

void set_option(arguments *args, const char *name, const char *value) {
    args->values[find_option(args->command, name)] = value;
}

bool quantity_option(const arguments *args, const char *name, unit kind, double low, double high,
                     double *value) {
    return !option(args, name) || parse_quantity(name, option(args, name), kind, low, high, value);
}

bool choice_option(const arguments *args, const char *name, const char *const *choices,
                   int *index) {
    return !option(args, name) || parse_choice(name, option(args, name), choices, index);
}

static int print_help(const command *c) {
    printf("Usage: blockbloom %s %s\n\n%s.\n\n", c->name, c->operands, c->summary);
    for (const option_spec *o = c->options; o->name; o++) {
        printf("  --%-22s %s\n", text("%s %s", o->name, o->value ? o->value : ""), o->help);
    }
    printf("  --%-22s %s\n\nExample:\n  %s\n", "help", "show this text", c->example);
    return EXIT_OK;
}

static bool take_unknown(arguments *args, int code, const char *word) {
    const command *c = args->command;
    if (code == ':') {
        return fail("%s needs a value", word);
    }
    if (c->take_benchmark_flag && strncmp(word, "--benchmark_", strlen("--benchmark_")) == 0) {
        return c->take_benchmark_flag(args, word);
    }
    return fail("unknown option '%s'; see 'blockbloom %s --help'",
                optopt > 0 && optopt < FIRST_CODE ? text("-%c", optopt) : word, c->name);
}

int run_command(const command *c, int argc, char **argv) {
    struct option known[MAX_OPTIONS + 2] = {{"help", no_argument, NULL, 'h'}};
    for (int i = 0; c->options[i].name; i++) {
        known[i + 1] = (struct option){c->options[i].name,
                                       c->options[i].value ? required_argument : no_argument, NULL,
                                       FIRST_CODE + i};
    }
    arguments args = {.command = c};
    opterr = 0;
    for (int code; (code = getopt_long(argc, argv, ":h", known, NULL)) != -1;) {
        if (code == 'h') {
            return print_help(c);
        }
        if (code >= FIRST_CODE) {
            args.values[code - FIRST_CODE] = optarg ? optarg : "";
        } else if (!take_unknown(&args, code, argv[optind - 1])) {
            return EXIT_USAGE;
        }
    }
    args.files = argv + optind;
    args.file_count = argc - optind;
    if (args.file_count > c->most_files) {
        complain("unexpected argument '%s'; see 'blockbloom %s --help'", args.files[c->most_files],
                 c->name);
        return EXIT_USAGE;
    }
    if (args.file_count < c->fewest_files) {
        complain("a results file is missing: blockbloom %s %s", c->name, c->operands);
        return EXIT_USAGE;
    }
    return c->run(&args);
}
