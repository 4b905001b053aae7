/* The backend that the argument names, against the reference. It is skipped, with status 77, if
 * this CPU cannot run it; with "default" as a second argument it must be the CPU's first choice.
 * Free of cmocka, so that it cross-compiles for emulators. */
#include "agreement.h"
#include "backends.h"
#include "random.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { LONGEST_SHORT_BATCH = 300, LONG_BATCH = 4500 };

static uint64_t state;
static unsigned passed, failed;

static void run_case(bb_options options, size_t count) {
    alignas(64) static uint64_t keys[LONG_BATCH + 8];
    size_t shift = next_random(&state) % 8;
    for (size_t i = 0; i < count; i++) {
        uint64_t draw = next_random(&state);
        /* Repeats within a batch, and the two extreme keys. */
        keys[shift + i] = draw % 8 == 0 && i ? keys[shift + draw / 8 % i]
                          : draw % 64 == 1   ? 0 - draw / 64 % 2
                                             : draw;
    }
    options.seed = options.layout == BB_LAYOUT_PARQUET ? 0 : next_random(&state) % 3;
    options.hash = options.layout != BB_LAYOUT_PARQUET && options.layout != BB_LAYOUT_RIBBON &&
                           next_random(&state) % 4 == 0
                       ? BB_HASH_STIRRED
                       : BB_HASH_DEFAULT;
    options.concurrent &= options.layout != BB_LAYOUT_WINDOW && options.layout != BB_LAYOUT_RIBBON;
    agreement_case test = {options,
                           (bb_key_type)(next_random(&state) % KEY_TYPES),
                           keys + shift,
                           count,
                           next_random(&state) % 64,
                           next_random(&state)};
    const char *fault = find_disagreement(&test);
    if (fault && failed++ < 20) {
        printf("%s differs: %s %s, k %u, %zu keys of type %d, %zu bytes, concurrent %d\n", fault,
               options.backend, bb_layout_name(options.layout), options.k, count, test.key_type,
               (size_t)options.size_bytes, options.concurrent);
    }
    passed += !fault;
}

static void run_shape(bb_options options) {
    /* The k that have kernels of their own get every length; the others a sample. */
    unsigned k = options.k;
    size_t stride = k == 4 || k == 8 || k == 16 ? 1 : 37;
    for (size_t count = k % stride; count <= LONGEST_SHORT_BATCH; count += stride) {
        options.size_bytes = 1 + next_random(&state) % (count * k / 4 + 1);
        options.concurrent = false;
        run_case(options, count);
        options.concurrent = true;
        run_case(options, count);
    }
    if (k <= 17 ||
        k % 8 == 0) { /* several chunks or groups, in a filter large enough to be prefetched */
        for (unsigned i = 0; i < (stride == 1 ? 12 : 2); i++) {
            options.size_bytes = i % 2 ? (uint64_t)k * 500 : 2200000;
            options.concurrent = (k + i) % 3 == 0;
            run_case(options, i < 6 ? LONG_BATCH - k - i : 13 + (i - 6) * 29);
        }
    }
}

int main(int argc, char **argv) {
    const char *backend = argc > 1 ? argv[1] : bb_backend_name(0);
    if (argc > 2 && strcmp(backend, bb_backend_name(0)) != 0) {
        printf("expected the %s backend, got %s\n", backend, bb_backend_name(0));
        return 1;
    }
    if (!cpu_runs(backend)) {
        printf("skipped: this CPU cannot run %s\n", backend);
        return SKIPPED;
    }
    setenv("BLOCKBLOOM_BACKEND", backend, 1); /* views take the default */
    for (bb_layout layout = 1; bb_layout_name(layout); layout++) {
        for (unsigned k = 1; k <= BB_MAX_K; k++) {
            bb_options options = {.size_bytes = 64, .layout = layout, .k = k, .backend = backend};
            bb_plan plan;
            if (bb_plan_filter(&options, &plan) == BB_OK) {
                run_shape(options);
            }
        }
    }
    printf("%u passed, %u failed\n", passed, failed);
    return failed || !passed;
}
