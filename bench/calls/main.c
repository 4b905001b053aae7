/* time_calls: the library's calls that no sweep times, each beside what a caller would do without
 * it. It takes Google Benchmark's flags, and BLOCKBLOOM_BACKEND chooses the backend. */
#include "base/support.h"
#include "calls.h"

#include <stdlib.h>

int main(int argc, char **argv) {
    bb_filter *probe;
    bb_status status = bb_create(&(bb_options){.size_bytes = 64}, &probe);
    if (status != BB_OK) {
        complain("BLOCKBLOOM_BACKEND: %s", bb_status_message(status));
        return EXIT_FAILURE;
    }
    loops_describe("blockbloom_backend", bb_options_of(probe).backend);
    loops_describe("blockbloom_build_type", BLOCKBLOOM_OPTIMISED ? "release" : "debug");
    bb_destroy(probe);
    register_columns();
    register_storage();
    int exit_status = loops_run(argc, argv);
    clean_up_storage();
    return exit_status;
}
