#include "report/figures.h"
#include "report/findings.h"
#include "report/page.h"
#include "runs.h"

#include <errno.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

/* File names and their contents. Nothing is written until every plot has been drawn. */
typedef json_t folder;

static bool add_figure(FILE *page, folder *files, const char *prefix, chart c) {
    const char *svg = c.count ? draw_chart(&c) : "";
    if (svg && c.count) {
        page_figure(page, svg, c.title, c.caption);
        json_object_set_new(files, text("%s%s.svg", prefix, c.name), json_string_nocheck(svg));
    }
    chart_free(&c);
    return svg != NULL;
}

static bool compose(FILE *page, folder *files, const results *runs, size_t count) {
    page_begin(page, runs, count);
    bool ok = count == 1 || add_figure(page, files, "", machines_figure(runs, count));
    for (size_t i = 0; ok && i < count; i++) {
        page_findings(page, &runs[i], count > 1);
        chart c;
        for (size_t figure = 0; ok && make_figure(&runs[i], figure, &c); figure++) {
            ok = add_figure(page, files, count > 1 ? text("%zu-", i + 1) : "", c);
        }
        page_table(page, &runs[i]);
        page_machine(page, &runs[i]);
    }
    page_end(page);
    return ok;
}

static bool make_directories(const char *path) {
    for (int length = 1; path[length - 1]; length++) {
        if ((path[length] == '/' || !path[length]) &&
            mkdir(text("%.*s", length, path), 0777) != 0 && errno != EEXIST) {
            return fail("cannot create %s: %s", path, strerror(errno));
        }
    }
    return *path || fail("--out: the folder's name is empty");
}

static bool write_folder(const char *directory, folder *files) {
    const char *name;
    json_t *contents;
    json_object_foreach (files, name, contents) {
        const char *path = text("%s/%s", directory, name);
        FILE *out = fopen(path, "w");
        bool written = out && fputs(json_string_value(contents), out) >= 0;
        if (!out || fclose(out) != 0 || !written) {
            return fail("cannot write %s: %s", path, strerror(errno));
        }
    }
    return true;
}

static int report_runs(const arguments *args, const results *runs, size_t count) {
    const char *directory = option(args, "out") ? option(args, "out") : "blockbloom-report";
    folder *files = json_object();
    char *html = NULL;
    size_t size = 0;
    FILE *page = open_memstream(&html, &size);
    bool ok = page ? compose(page, files, runs, count) : fail("out of memory");
    if (page) {
        fclose(page);
        json_object_set_new(files, "index.html", json_string_nocheck(html));
    }
    ok = ok && make_directories(directory) && write_folder(directory, files);
    if (ok) {
        if (count == 1) {
            print_which_layout(runs);
        }
        printf("\nThe report is %s/index.html\n", directory);
    }
    json_decref(files);
    free(html);
    return ok ? EXIT_OK : EXIT_FAILED;
}

static int run(const arguments *args) {
    return with_runs(args, report_runs);
}

const command report_command = {
    .name = "report",
    .summary = "Write findings and plots as one HTML page, and each plot as SVG",
    .operands = "FILE.json... [OPTIONS]",
    .example = "blockbloom report host-a.json host-b.json --out fleet",
    .fewest_files = 1,
    .most_files = INT_MAX,
    .options =
        (const option_spec[]){{"out", "DIR", "where to write (default blockbloom-report)"}, {0}},
    .run = run,
};
