/* libFuzzer: the first bytes choose a filter and the rest are keys; every backend must agree with
 * the reference. */
#include "agreement.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { CHOICES = 8, MOST_KEYS = 512 };

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);
int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    static uint64_t keys[MOST_KEYS];
    if (size < CHOICES || size - CHOICES > sizeof keys) {
        return 0;
    }
    memcpy(keys, data + CHOICES, size - CHOICES);
    /* Options that do not go together are refused by the plan below. */
    agreement_case test = {{.layout = (bb_layout)(1 + data[0] % 16),
                            .k = 1U + data[1] % BB_MAX_K,
                            .size_bytes = 1 + (uint64_t)data[2] * data[3],
                            .seed = data[4] / 64U,
                            .concurrent = data[5] % 2,
                            .hash = data[5] % 8 < 2 ? BB_HASH_STIRRED : BB_HASH_DEFAULT},
                           (bb_key_type)(data[6] % KEY_TYPES),
                           keys,
                           (size - CHOICES) / sizeof *keys,
                           data[7] % 64U,
                           data[7] / 64U + 4U * data[4]};
    bb_plan plan;
    for (unsigned i = 0; bb_backend_name(i) && bb_plan_filter(&test.options, &plan) == BB_OK; i++) {
        test.options.backend = bb_backend_name(i);
        const char *fault = find_disagreement(&test);
        if (fault) {
            fprintf(stderr, "%s differs on %s\n", fault, test.options.backend);
            abort();
        }
    }
    return 0;
}
