#include "command.h"

#include <getopt.h>
#include <stdio.h>
#include <string.h>

/* What getopt_long returns, besides letters. */
enum { OPERAND = 1, FIRST_CODE = 256 };

typedef enum { PARSED, WANTS_HELP, REFUSED } parse_result;

static int find_option(const command *c, const char *name) {
    for (int i = 0; c->options[i].name; i++) {
        if (strcmp(c->options[i].name, name) == 0) {
            return i;
        }
    }
    return -1;
}

const char *const *option_values(const arguments *args, const char *name) {
    static const char *const none[] = {nullptr};
    int i = find_option(args->command, name);
    return i < 0 ? none : (const char *const *)args->values[i]->pdata;
}

const char *option(const arguments *args, const char *name) {
    return option_values(args, name)[0];
}

static void append_value(arguments *args, int index, const char *value) {
    GPtrArray *values = args->values[index];
    g_ptr_array_insert(values, (int)values->len - 1, g_string_chunk_insert(args->texts, value));
}

void set_option(arguments *args, const char *name, const char *value) {
    int i = find_option(args->command, name);
    g_ptr_array_remove_range(args->values[i], 0, args->values[i]->len - 1);
    if (value) {
        append_value(args, i, value);
    }
}

bool add_option(arguments *args, const char *name, const char *value) {
    int i = find_option(args->command, name);
    const char *kind = args->command->options[i].value, *before = option(args, name);
    if (!before || (kind && g_str_has_suffix(kind, "..."))) {
        append_value(args, i, value);
    } else if (g_strcmp0(kind, "LIST") == 0) {
        g_autofree char *joined = g_strconcat(before, ",", value, nullptr);
        set_option(args, name, joined);
    } else if (strcmp(before, value) != 0) {
        return fail("--%s is given twice, as '%s' and '%s'", name, before, value);
    }
    return true;
}

bool option_precedes_file(const arguments *args, const char *name) {
    return args->precedes_file[find_option(args->command, name)];
}

bool check_not_both(const arguments *args, const char *one, const char *other) {
    return !option(args, one) || !option(args, other) ||
           fail("--%s and --%s cannot be used together", one, other);
}

bool quantity_option(const arguments *args, const char *name, unit kind, double low, double high,
                     double *value) {
    return !option(args, name) || parse_quantity(name, option(args, name), kind, low, high, value);
}

bool choice_option(const arguments *args, const char *name, const char *const *choices,
                   int *index) {
    return !option(args, name) || parse_choice(name, option(args, name), choices, index);
}

bool word_option(const arguments *args, const char *name, uint64_t *value) {
    const char *typed = option(args, name);
    if (!typed) {
        return true;
    }
    bool hex = g_ascii_strncasecmp(typed, "0x", 2) == 0;
    if (hex || !typed[strspn(typed, "-0123456789")]) {
        guint64 word = 0;
        bool valid = g_ascii_string_to_unsigned(hex ? typed + 2 : typed, hex ? 16 : 10, 0,
                                                G_MAXUINT64, &word, nullptr);
        *value = word;
        return valid || fail("--%s: '%s' is not a whole number of 64 bits", name, typed);
    }
    double short_form = 0; /* such as 1M */
    bool valid = parse_quantity(name, typed, UNIT_COUNT, 0, 0x1p53 - 1, &short_form);
    *value = valid ? (uint64_t)short_form : 0;
    return valid;
}

phrase option_synopsis(const command *c, const option_spec *o) {
    phrase p;
    size_t index = (size_t)(o - c->options);
    if (c->letters && index < strlen(c->letters)) {
        snprintf(p.text, sizeof p.text, "-%c, --%s", c->letters[index], o->name);
    } else {
        snprintf(p.text, sizeof p.text, "--%s%s%s", o->name, o->value ? " " : "",
                 o->value ? o->value : "");
    }
    return p;
}

int print_help(const command *c) {
    printf("Usage: blockbloom %s %s\n\n%s.\n\n", c->name, c->operands, c->summary);
    for (const option_spec *o = c->options; o->name; o++) {
        printf("  %-24s %s\n", option_synopsis(c, o).text, o->help);
    }
    printf("  %-24s %s\n\nExample:\n  %s\n", "--help", "show this text", c->example);
    return EXIT_OK;
}

static bool refuse_unknown(const command *c, const char *word) {
    g_autofree char *typed = g_strndup(word, strcspn(word, "="));
    const char *name = typed + strspn(typed, "-");
    g_autoptr(GString) near = g_string_new("");
    for (const option_spec *o = c->options; strlen(name) > 1 && o->name; o++) {
        if (g_str_has_prefix(o->name, name) ||
            (strlen(o->name) > 1 && g_str_has_prefix(name, o->name))) {
            g_string_append_printf(near, "%s--%s", near->len ? " or " : "", o->name);
        }
    }
    return near->len ? fail("unknown option '%s'; did you mean %s?", typed, near->str)
                     : fail("unknown option '%s'; see 'blockbloom %s --help'", typed, c->name);
}

/* `code` is getopt_long's answer for `word`. It takes any unique start of a name, so that a slip
 * or a later release could change what a command means; here the name must be whole. */
static bool take_option(arguments *args, int code, const char *word) {
    const command *c = args->command;
    if (!g_str_has_prefix(word, "--")) {
        const char *letter = c->letters ? strchr(c->letters, code) : nullptr;
        return letter ? add_option(args, c->options[letter - c->letters].name, "")
                      : refuse_unknown(c, word);
    }
    if (c->foreign_prefix && g_str_has_prefix(word, c->foreign_prefix)) {
        return c->take_foreign(args, word);
    }
    g_autofree char *name = g_strndup(word + 2, strcspn(word + 2, "="));
    if (find_option(c, name) < 0) {
        return refuse_unknown(c, word);
    }
    if (code == '?') {
        return fail("--%s takes no value", name);
    }
    bool took_an_option = optarg && !strchr(word, '=') && g_str_has_prefix(optarg, "--");
    if (code == ':' || took_an_option) {
        return fail("--%s needs a value", name);
    }
    return add_option(args, name, optarg ? optarg : "");
}

static bool check_files(const arguments *args) {
    const command *c = args->command;
    if (args->file_count > c->most_files) {
        return fail("unexpected argument '%s'; see 'blockbloom %s --help'",
                    args->files[c->most_files], c->name);
    }
    if (args->file_count < c->fewest_files) {
        return fail("%s is missing: blockbloom %s %s", c->missing ? c->missing : "a results file",
                    c->name, c->operands);
    }
    int piped = 0;
    for (int i = 0; i < args->file_count; i++) {
        piped += strcmp(args->files[i], "-") == 0;
    }
    return piped < 2 || fail("standard input, '-', can be read only once");
}

static parse_result parse(arguments *args, int argc, char **argv) {
    const command *c = args->command;
    struct option known[MAX_OPTIONS + 2] = {{"help", no_argument, nullptr, 'h'}};
    for (int i = 0; c->options[i].name; i++) {
        known[i + 1] = (struct option){c->options[i].name,
                                       c->options[i].value ? required_argument : no_argument,
                                       nullptr, FIRST_CODE + i};
    }
    /* The '-' keeps the words in their order, so that optind points at the next one. */
    g_autofree char *letters = g_strconcat("-:h", c->letters, nullptr);
    opterr = 0;
    for (int code, before = 0, at = 1;
         (code = getopt_long(argc, argv, letters, known, nullptr)) != -1;
         before = code, at = optind) {
        if (code == 'h') {
            return WANTS_HELP;
        }
        if (code == OPERAND) {
            args->files[args->file_count++] = optarg;
            if (before >= FIRST_CODE) {
                args->precedes_file[before - FIRST_CODE] = true;
            }
        } else if (!take_option(args, code, argv[at])) {
            return REFUSED;
        }
    }
    while (optind < argc) { /* after "--" */
        args->files[args->file_count++] = argv[optind++];
    }
    return check_files(args) ? PARSED : REFUSED;
}

int run_command(const command *c, int argc, char **argv) {
    g_autoptr(GPtrArray) lists = g_ptr_array_new_with_free_func((GDestroyNotify)g_ptr_array_unref);
    g_autoptr(GStringChunk) texts = g_string_chunk_new(256);
    g_autofree char **files = g_new0(char *, (size_t)argc);
    arguments args = {.command = c, .texts = texts, .files = files};
    for (int i = 0; i < MAX_OPTIONS; i++) {
        args.values[i] = g_ptr_array_new();
        g_ptr_array_add(args.values[i], nullptr);
        g_ptr_array_add(lists, args.values[i]);
    }
    parse_result result = parse(&args, argc, argv);
    return result == PARSED ? c->run(&args) : result == WANTS_HELP ? print_help(c) : EXIT_USAGE;
}
