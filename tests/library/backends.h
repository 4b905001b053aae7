/* For tests of one backend, which CTest must report as skipped where the CPU lacks it. */
#ifndef TEST_BACKENDS_H
#define TEST_BACKENDS_H

#include <blockbloom.h>
#include <string.h>

enum { SKIPPED = 77 };

static inline bool cpu_runs(const char *backend) {
    unsigned i = 0;
    while (bb_backend_name(i) && strcmp(bb_backend_name(i), backend) != 0) {
        i++;
    }
    return bb_backend_name(i) != nullptr;
}

#endif
