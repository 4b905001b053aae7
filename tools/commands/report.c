#include "report/classic.h"
#include "report/findings.h"
#include "report/folder.h"
#include "runs.h"

#include <limits.h>

static bool read_question(const arguments *args, question *q) {
    double keys = 0, rate = 0;
    bool valid = quantity_option(args, "count", UNIT_COUNT, 1, MOST_KEYS, &keys) &&
                 quantity_option(args, "fpr", UNIT_RATE, 0, 1, &rate);
    *q = (question){(uint64_t)keys, rate};
    return valid;
}

static void print_run(const results *runs, size_t count, size_t which, question q, bool brief) {
    g_auto(study) s = study_runs(runs, count, which);
    if (count > 1) {
        printf("\n== %s\n", which == ALL_RUNS ? "All machines" : runs[which].path);
    }
    if (which == ALL_RUNS && !s.usual) {
        puts("\nThe runs share no workload, so there is no one answer for them.");
    } else if (which == ALL_RUNS) {
        print_leading_answer(&s, q, !brief);
    } else if (brief) {
        g_autoptr(table) speed_ups = speed_up_over_classic(s.run);
        print_table(speed_ups);
        print_leading_answer(&s, q, false);
    } else {
        print_findings(&s, q);
    }
}

static int report_runs(const arguments *args, const results *runs, size_t count) {
    const char *folder = option(args, "out") ? option(args, "out") : "blockbloom-report";
    question q;
    if (!read_question(args, &q) || !write_report(folder, runs, count, q)) {
        return EXIT_FAILED;
    }
    for (size_t i = 0; i < count + (count > 1); i++) {
        print_run(runs, count, i < count ? i : ALL_RUNS, q, option(args, "brief") != nullptr);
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
    question q;
    return read_question(args, &q) ? with_runs(args, report_runs) : EXIT_USAGE;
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
            {"count", "N",
             "the keys to answer for, such as 10M (default: those that fill a measured size)"},
            {"fpr", "RATE", "the rate to answer for (default 1%, or the nearest measured)"},
            {"brief", nullptr, "print only the speed-ups over classic, and the answer"},
            {0}},
    .run = run,
};
