/* Subcommands and their options. One table a subcommand gives its parser, help and manual. */
#ifndef TOOLS_COMMAND_H
#define TOOLS_COMMAND_H

#include "base/units.h"

enum { EXIT_OK, EXIT_FAILED, EXIT_USAGE };
enum { MAX_OPTIONS = 64 };

/* `value` is its name in the help, or NULL for a switch. It also says what a repeat does: a "LIST"
 * grows, a name that ends in "..." keeps each value, and any other is refused. */
typedef struct {
    const char *name, *value, *help;
} option_spec;

typedef struct arguments arguments;

typedef struct {
    const char *name, *summary, *operands, *example;
    int fewest_files, most_files;
    const char *missing;        /* what too few files lack; by default, "a results file" */
    const option_spec *options; /* ends with one that has no name */
    const char *letters;        /* short names for the leading options, which must be switches */
    int (*run)(const arguments *);
    /* Words that start with the prefix go to the function instead of the table. */
    const char *foreign_prefix;
    bool (*take_foreign)(arguments *, const char *word);
} command;

struct arguments {
    const command *command;
    GPtrArray *values[MAX_OPTIONS]; /* each ends with NULL */
    GStringChunk *texts;
    char **files;
    int file_count;
    bool precedes_file[MAX_OPTIONS];
};

/* Parses the words after the program's name and runs the subcommand. Returns the exit status. */
int run_command(const command *c, int argc, char **argv);

/* Returns the exit status too. */
int print_help(const command *c);

/* An option as the help shows it, such as "--out FILE". */
phrase option_synopsis(const command *c, const option_spec *o);

/* The option's value; "" for a switch that was given; NULL if absent. */
const char *option(const arguments *args, const char *name);

/* Every value of an option that may repeat, and then NULL. */
const char *const *option_values(const arguments *args, const char *name);

/* Both copy the value. The first replaces any other; the second acts as if it had been typed. */
void set_option(arguments *args, const char *name, const char *value);
bool add_option(arguments *args, const char *name, const char *value);

/* Whether a file comes right after the option's value, as it does when a pattern such as *.bb
 * stands where that value was forgotten. */
bool option_precedes_file(const arguments *args, const char *name);

/* Refuses the two together. */
bool check_not_both(const arguments *args, const char *one, const char *other);

/* Each leaves its result alone if the option is absent. */
bool quantity_option(const arguments *args, const char *name, unit kind, double low, double high,
                     double *value);
bool choice_option(const arguments *args, const char *name, const char *const *choices, int *index);
/* Any number of 64 bits, of which quantity_option would keep only 53. */
bool word_option(const arguments *args, const char *name, uint64_t *value);

#endif
