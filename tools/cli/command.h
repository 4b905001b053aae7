/* Subcommands and their options. One table a subcommand gives its parser, help and manual. */
#ifndef TOOLS_COMMAND_H
#define TOOLS_COMMAND_H

#include "base/units.h"

enum { EXIT_OK, EXIT_FAILED, EXIT_USAGE };
enum { MAX_OPTIONS = 48 };

typedef struct {
    const char *name;
    const char *value; /* its name in the help, or NULL for a switch */
    const char *help;
} option_spec;

typedef struct arguments arguments;

typedef struct {
    const char *name, *summary, *operands, *example;
    int fewest_files, most_files;
    const option_spec *options; /* ends with one that has no name */
    int (*run)(const arguments *);
    /* Reads a --benchmark_* flag, if the subcommand takes them. */
    bool (*take_benchmark_flag)(arguments *, const char *flag);
} command;

struct arguments {
    const command *command;
    const char *values[MAX_OPTIONS];
    char **files;
    int file_count;
};

extern const command bench_command, report_command, export_command, compare_command, size_command,
    pick_command, targets_command;

/* Parses the words after the program's name and runs the subcommand. Returns the exit status. */
int run_command(const command *c, int argc, char **argv);

/* The option's value; "" for a switch that was given; NULL if absent. */
const char *option(const arguments *args, const char *name);
void set_option(arguments *args, const char *name, const char *value);

/* Each leaves its result alone if the option is absent. */
bool quantity_option(const arguments *args, const char *name, unit kind, double low, double high,
                     double *value);
bool choice_option(const arguments *args, const char *name, const char *const *choices, int *index);

#endif
