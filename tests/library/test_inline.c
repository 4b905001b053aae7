/* The inline header against the library. Built as C and as C++, with each backend's flags; an
 * argument names the backend that the CPU must have. */
#include "backends.h"

#include <blockbloom_inline.h>
#include <stdio.h>

enum { KEYS = 5000 };

static bool same_answers(const bb_inline *fast, bb_filter *called) {
    bool same = true;
    for (uint64_t key = 0; same && key < KEYS; key += 2) {
        same = bb_inline_insert(fast, key) == BB_OK && bb_insert_u64(called, key) == BB_OK &&
               bb_inline_insert_hash(fast, key + 1) == BB_OK &&
               bb_insert_hash(called, key + 1) == BB_OK;
    }
    for (uint64_t key = 0; same && key < 20 * (uint64_t)KEYS; key++) {
        bb_inline_prefetch(fast, key + 8);
        bb_inline_prefetch_hash(fast, key + 9);
        same = bb_inline_may_contain(fast, key) == bb_may_contain_u64(called, key) &&
               bb_inline_may_contain_hash(fast, ~key) == bb_may_contain_hash(called, ~key);
    }
    return same;
}

__attribute__((noinline)) static bool agrees(bb_layout layout, unsigned k, bb_hash_id hash) {
    bb_options options;
    memset(&options, 0, sizeof options);
    options.size_bytes = 64 * (uint64_t)101 * ((k + 7) / 8);
    options.layout = layout;
    options.k = k;
    options.seed = k;
    options.hash = hash;
    bb_filter *inlined = NULL, *called = NULL;
    bb_inline fast;
    bool same = bb_create(&options, &inlined) == BB_OK && bb_create(&options, &called) == BB_OK &&
                bb_inline_open(inlined, &fast) == BB_OK && same_answers(&fast, called) &&
                memcmp(bb_data(inlined), bb_data(called), bb_size_bytes(called)) == 0;
    if (same && layout != BB_LAYOUT_WINDOW) {
        same = bb_set_concurrent(inlined, true) == BB_OK &&
               bb_inline_open(inlined, &fast) == BB_ERROR_NOT_INLINE;
    }
    if (!same) {
        printf("the inline calls differ in %s with k = %u and hash %d\n", bb_layout_name(layout), k,
               (int)hash);
    }
    bb_destroy(inlined);
    bb_destroy(called);
    return same;
}

/* A view of a known shape has the same kernel, and refuses any other filter. */
static bool knows_its_shape(void) {
    bb_options options;
    memset(&options, 0, sizeof options);
    options.size_bytes = 16384;
    options.layout = BB_LAYOUT_MULTILINE;
    options.k = 24;
    bb_filter *inlined = NULL, *called = NULL;
    bb_inline fast, wrong;
    bool same = bb_create(&options, &inlined) == BB_OK && bb_create(&options, &called) == BB_OK &&
                bb_inline_open_as(inlined, BB_LAYOUT_MULTILINE, 16, &wrong) == BB_ERROR_MISMATCH &&
                bb_inline_open_as(inlined, BB_LAYOUT_WINDOW, 24, &wrong) == BB_ERROR_MISMATCH &&
                bb_inline_open_as(inlined, BB_LAYOUT_MULTILINE, 24, &fast) == BB_OK &&
                same_answers(&fast, called) &&
                memcmp(bb_data(inlined), bb_data(called), bb_size_bytes(called)) == 0;
    bb_handle handle;
    const bb_filter *read_only = NULL;
    options.hash = BB_HASH_FOLDED;
    same = same &&
           bb_wrap_read_only(&options, bb_data(called), 16384, &handle, &read_only) == BB_OK &&
           bb_inline_open_as(read_only, BB_LAYOUT_MULTILINE, 24, &fast) == BB_OK &&
           bb_inline_may_contain(&fast, 0) && bb_inline_insert(&fast, 0) == BB_ERROR_READ_ONLY;
    bb_destroy(inlined);
    bb_destroy(called);
    return same;
}

static bool agrees_in_every_shape(bb_hash_id hash) {
    for (unsigned k = 16; k <= BB_MAX_K; k += 8) {
        if (!agrees(BB_LAYOUT_WINDOW, k, hash) || !agrees(BB_LAYOUT_MULTILINE, k, hash)) {
            return false;
        }
    }
    return agrees(BB_LAYOUT_WINDOW, 8, hash) && agrees(BB_LAYOUT_SECTORIZED, 4, hash) &&
           agrees(BB_LAYOUT_SECTORIZED, 8, hash) && agrees(BB_LAYOUT_SECTORIZED, 16, hash);
}

int main(int argc, char **argv) {
    if (argc > 1 && !cpu_runs(argv[1])) {
        return SKIPPED;
    }
    return !(knows_its_shape() && agrees_in_every_shape(BB_HASH_FOLDED) &&
             agrees_in_every_shape(BB_HASH_STIRRED));
}
