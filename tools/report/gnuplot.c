#include "gnuplot.h"
#include "markup.h"

#include <errno.h>
#include <spawn.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#define MARK "QZ"

extern char **environ;

bool gnuplot_start(gnuplot *g) {
    *g = (gnuplot){.script = tmpfile()};
    return g->script || fail("cannot create a temporary file: %s", strerror(errno));
}

const char *gnuplot_label(gnuplot *g, const char *label) {
    g->labels = reallocate((void *)g->labels, g->label_count + 1, sizeof *g->labels);
    g->labels[g->label_count] = label;
    const char *token = text(MARK "%zu", g->label_count++);
    while (strlen(token) < smaller(strlen(label), 100)) {
        token = text("%sn", token);
    }
    return text("'%s'", token);
}

static bool run_gnuplot(FILE *script, FILE *output) {
    char program[] = "gnuplot", no_settings[] = "--default-settings";
    char *arguments[] = {program, no_settings, NULL};
    posix_spawn_file_actions_t files;
    posix_spawn_file_actions_init(&files);
    posix_spawn_file_actions_adddup2(&files, fileno(script), STDIN_FILENO);
    posix_spawn_file_actions_adddup2(&files, fileno(output), STDOUT_FILENO);
    pid_t child;
    int status, error = posix_spawnp(&child, program, &files, NULL, arguments, environ);
    posix_spawn_file_actions_destroy(&files);
    if (error) {
        return fail(
            "cannot run gnuplot: %s; install gnuplot-nox (Debian, Ubuntu) or gnuplot (Homebrew)",
            strerror(error));
    }
    return (waitpid(child, &status, 0) == child && WIFEXITED(status) && WEXITSTATUS(status) == 0) ||
           fail("gnuplot failed; version 5.2 or later is needed");
}

static void restore_labels(const gnuplot *g, const char *svg, FILE *out) {
    for (const char *mark; (mark = strstr(svg, MARK));) {
        char *rest;
        size_t index = strtoul(mark + strlen(MARK), &rest, 10);
        fprintf(out, "%.*s%s", (int)(mark - svg), svg,
                index < g->label_count ? escaped(g->labels[index]) : "");
        svg = rest + strspn(rest, "n");
    }
    fputs(svg, out);
}

static const char *read_svg(const gnuplot *g, FILE *output) {
    char *raw = NULL, *restored = NULL;
    size_t room = 0, size = 0;
    rewind(output);
    const char *start = getdelim(&raw, &room, '\0', output) > 0 ? strstr(raw, "<svg") : NULL;
    FILE *out = start ? open_memstream(&restored, &size) : NULL;
    const char *svg = NULL;
    if (out) {
        restore_labels(g, start, out);
        fclose(out);
        svg = text("%s", restored);
    } else {
        complain("gnuplot drew nothing");
    }
    free(raw);
    free(restored);
    return svg;
}

const char *gnuplot_finish(gnuplot *g) {
    FILE *output = tmpfile();
    const char *svg = NULL;
    if (!output || fseek(g->script, 0, SEEK_SET) != 0) {
        complain("cannot write a temporary file: %s", strerror(errno));
    } else if (run_gnuplot(g->script, output)) {
        svg = read_svg(g, output);
    }
    if (output) {
        fclose(output);
    }
    fclose(g->script);
    free((void *)g->labels);
    return svg;
}
