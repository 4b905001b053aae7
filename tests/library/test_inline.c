/* The inline header against the library. Built as C and as C++, with each backend's flags; an
 * argument names the backend that the CPU must have. */
#include <blockbloom_inline.h>
#include <stdio.h>
#include <string.h>

enum { KEYS = 5000, SKIPPED = 77 };

__attribute__((noinline)) static bool agrees(unsigned k) {
    bb_options options;
    memset(&options, 0, sizeof options);
    options.size_bytes = 64 * (uint64_t)101;
    options.layout = BB_LAYOUT_SECTORIZED;
    options.k = k;
    options.seed = k;
    bb_filter *inlined = NULL, *called = NULL;
    bb_inline fast;
    bool same = bb_create(&options, &inlined) == BB_OK && bb_create(&options, &called) == BB_OK &&
                bb_inline_open(inlined, &fast) == BB_OK;
    for (uint64_t key = 0; same && key < KEYS; key++) {
        same = bb_inline_insert(&fast, key) == BB_OK && bb_insert_u64(called, key) == BB_OK;
    }
    for (uint64_t key = 0; same && key < 20 * (uint64_t)KEYS; key++) {
        same = bb_inline_may_contain(&fast, key) == bb_may_contain_u64(called, key);
    }
    same = same && memcmp(bb_data(inlined), bb_data(called), bb_size_bytes(called)) == 0 &&
           bb_set_concurrent(inlined, true) == BB_OK &&
           bb_inline_open(inlined, &fast) == BB_ERROR_NOT_INLINE;
    bb_destroy(inlined);
    bb_destroy(called);
    return same;
}

int main(int argc, char **argv) {
    unsigned backend = 0;
    while (argc > 1 && bb_backend_name(backend) && strcmp(bb_backend_name(backend), argv[1]) != 0) {
        backend++;
    }
    if (!bb_backend_name(backend)) {
        return SKIPPED;
    }
    for (unsigned k = 4; k <= 16; k *= 2) {
        if (!agrees(k)) {
            printf("the inline calls differ at k = %u\n", k);
            return 1;
        }
    }
    return 0;
}
