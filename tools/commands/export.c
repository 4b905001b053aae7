#include "records/results_csv.h"
#include "runs.h"

#include <limits.h>

static int export_runs(const arguments *, const results *runs, size_t count) {
    print_csv(runs, count);
    return EXIT_OK;
}

static int run(const arguments *args) {
    return with_runs(args, export_runs);
}

const command export_command = {
    .name = "export",
    .summary = "Print results as CSV, one row a measured point",
    .operands = "FILE.json...",
    .example = "blockbloom export run.json > run.csv",
    .fewest_files = 1,
    .most_files = INT_MAX,
    .options = (const option_spec[]){{0}},
    .run = run,
};
