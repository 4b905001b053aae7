#include "cli/command.h"

#include <blockbloom.h>
#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

extern const command bench_command, report_command, export_command, compare_command, size_command,
    pick_command, build_command, add_command, query_command, dedup_command, merge_command,
    info_command;

static const command *const commands[] = {&bench_command, &report_command, &pick_command,
                                          &size_command,  &export_command, &compare_command,
                                          &build_command, &add_command,    &query_command,
                                          &dedup_command, &merge_command,  &info_command};

static void print_usage(FILE *out) {
    fputs("Usage: blockbloom COMMAND [OPTIONS]\n\nMeasures Bloom filters, picks one, and builds "
          "and queries it.\n\n",
          out);
    for (size_t i = 0; i < COUNT_OF(commands); i++) {
        fprintf(out, "  %-8s %s\n", commands[i]->name, commands[i]->summary);
    }
    fputs("\n'blockbloom COMMAND --help' gives its options and an example.\n"
          "--version prints the version, and --manual the man page.\n",
          out);
}

/* A bare hyphen would be typeset as one that a shell does not read. */
static void print_roff(const char *prefix, const char *line, const char *suffix) {
    fputs(prefix, stdout);
    for (; *line; line++) {
        printf(*line == '-' ? "\\%c" : *line == '\\' ? "%ce" : "%c", *line);
    }
    puts(suffix);
}

static void print_manual(void) {
    puts(".TH BLOCKBLOOM 1 \"\" \"blockbloom " BB_VERSION "\"\n.SH NAME\n"
         "blockbloom \\- measure, pick, build and query Bloom filters\n.SH SYNOPSIS\n"
         ".B blockbloom\n.I command\n.RI [ options ]\n.SH COMMANDS");
    for (size_t i = 0; i < COUNT_OF(commands); i++) {
        const command *c = commands[i];
        printf(".SS %s", c->name);
        print_roff(" ", c->operands, "");
        print_roff("", c->summary, ".");
        for (const option_spec *o = c->options; o->name; o++) {
            print_roff(".TP\n.B ", option_synopsis(c, o).text, "");
            print_roff("\\&", o->help, "");
        }
        print_roff(".PP\nExample:\n.IP\n", c->example, "");
    }
    puts(".SH ENVIRONMENT\n.TP\n.B BLOCKBLOOM_BACKEND\nForces avx512, avx2, neon or portable.\n"
         ".SH EXIT STATUS\n0 on success, 1 on failure, 2 on wrong usage.\n"
         "As with grep, query gives 0 if it selected a line, 1 if none, and 2 on any error.");
}

static int dispatch(int argc, char **argv) {
    if (argc < 2) {
        print_usage(stderr);
        return EXIT_USAGE;
    }
    bool wants_help =
        find_choice(argv[1], (const char *const[]){"--help", "-h", "help", nullptr}) >= 0;
    const char *name = wants_help && argc > 2 ? argv[2] : argv[1];
    for (size_t i = 0; i < COUNT_OF(commands); i++) {
        if (strcmp(name, commands[i]->name) == 0) {
            return wants_help ? print_help(commands[i])
                              : run_command(commands[i], argc - 1, argv + 1);
        }
    }
    if (wants_help && argc == 2) {
        print_usage(stdout);
    } else if (strcmp(argv[1], "--version") == 0) {
        puts("blockbloom " BB_VERSION);
    } else if (strcmp(argv[1], "--manual") == 0) {
        print_manual();
    } else {
        complain("unknown command '%s'; see 'blockbloom --help'", name);
        return EXIT_USAGE;
    }
    return EXIT_OK;
}

/* Otherwise the next file to be opened would take a closed stream's descriptor, and get its notes
 * or be read as its keys. Each is opened the wrong way round, so that using it still fails. */
static bool occupy_closed_streams(void) {
    for (int stream = STDIN_FILENO; stream <= STDERR_FILENO; stream++) {
        if (fcntl(stream, F_GETFD) < 0 &&
            open("/dev/null", stream == STDIN_FILENO ? O_WRONLY : O_RDONLY) != stream) {
            return fail("descriptor %d is closed, and /dev/null cannot be opened", stream);
        }
    }
    return true;
}

int main(int argc, char **argv) {
    if (!occupy_closed_streams()) {
        return EXIT_FAILED;
    }
    int status = dispatch(argc, argv);
    if (fflush(stdout) != 0 || ferror(stdout)) {
        complain("cannot write to standard output: %s", strerror(errno));
        return EXIT_FAILED;
    }
    return status;
}
