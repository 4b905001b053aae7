#include "report/findings.h"
#include "report/folder.h"
#include "runs.h"

#include <limits.h>

static bool read_rate(const arguments *args, double *rate) {
    *rate = 0;
    return quantity_option(args, "fpr", UNIT_RATE, 0, 1, rate);
}

static int report_runs(const arguments *args, const results *runs, size_t count) {
    const char *folder = option(args, "out") ? option(args, "out") : "blockbloom-report";
    double rate;
    if (!read_rate(args, &rate) || !write_report(folder, runs, count, rate)) {
        return EXIT_FAILED;
    }
    for (size_t i = 0; i < count; i++) {
        g_auto(study) s = study_run(&runs[i]);
        if (count > 1) {
            printf("\n== %s\n", runs[i].path);
        }
        print_findings(&s, rate);
    }
    printf("\nThe report is %s/index.html\n", folder);
    return EXIT_OK;
}

static int run(const arguments *args) {
    const char *folder = option(args, "out");
    if (folder && (!*folder || g_str_equal(folder, "-"))) {
        complain("--out: a report is several files, so give the name of a folder");
        return EXIT_USAGE;
    }
    double rate;
    return read_rate(args, &rate) ? with_runs(args, report_runs) : EXIT_USAGE;
}

const command report_command = {
    .name = "report",
    .summary = "Print what to use and why, and write it as one HTML page, with each plot as SVG",
    .operands = "FILE.json... [OPTIONS]",
    .example = "blockbloom report host-a.json host-b.json --out fleet",
    .fewest_files = 1,
    .most_files = INT_MAX,
    .options =
        (const option_spec[]){
            {"out", "DIR", "where to write (default blockbloom-report)"},
            {"fpr", "RATE", "the rate to compare at (default 1%, or the nearest measured)"},
            {0}},
    .run = run,
};
