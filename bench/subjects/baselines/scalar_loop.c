/* A sectorized filter as one would first write it: a plain loop over the k bits of a line. */
#include "base/random.h"
#include "subjects/bare_array.h"
#include "subjects/build.h"
#include "subjects/loops.h"

enum { K = 8 };

static const char *plan(bb_subject_spec *spec) {
    spec->k = K;
    spec->fpr = bb_predict_fpr(BB_LAYOUT_SECTORIZED, K, spec->size_bytes / 64 * 64, spec->keys);
    return spec->size_bytes < 64 ? "it needs a whole cache line" : nullptr;
}

LOOP bool visit(const bare_array *array, uint64_t key, bool insert) {
    uint64_t hash = scramble(key, 0);
    uint64_t *line =
        (uint64_t *)(void *)array->bits + K * scale_to(hash * 0x9e3779b97f4a7c15, array->size / 64);
    /* No early exit: its mispredictions would cost more than the remaining bits. */
    uint64_t present = 1;
    for (unsigned i = 0; i < K; i++, hash >>= 8) {
        if (insert) {
            line[i] |= UINT64_C(1) << (hash & 63);
        } else {
            present &= line[i] >> (hash & 63);
        }
    }
    return present;
}

LOOP bool lookup_one(void *filter, uint64_t key) {
    return visit(filter, key, false);
}

LOOP bool insert_one(void *filter, uint64_t key) {
    visit(filter, key, true);
    return false;
}

[[gnu::flatten]] static size_t lookup(void *const *filters, const request *r) {
    return each_integer(filters, r, lookup_one);
}

[[gnu::flatten]] static size_t insert(void *const *filters, const request *r) {
    return each_integer(filters, r, insert_one);
}

static const bb_subject subjects[] = {{"scalar-loop", BB_SUBJECT_MIXES, plan, BARE_ARRAY_LIFE,
                                       .lookup_loop = lookup, .insert_loop = insert}};
EXPORT_SUBJECTS(subjects);
