#include "bare_array.h"

#include <glib.h>
#include <string.h>

bool bare_array_open(bare_array *array, const bb_subject_spec *spec, uint64_t slack) {
    uint64_t room = spec->size_bytes + slack;
    *array = (bare_array){spec->memory->allocate(spec->memory, room), spec->size_bytes, room};
    return array->bits != nullptr;
}

void *bare_array_create(const bb_subject_spec *spec) {
    bare_array array;
    return bare_array_open(&array, spec, 0) ? g_memdup2(&array, sizeof array) : nullptr;
}

void bare_array_destroy(void *array) {
    g_free(array);
}

void bare_array_reset(void *array) {
    const bare_array *a = array;
    memset(a->bits, 0, a->room);
}

void bare_array_merge(void *array, const void *source) {
    const bare_array to = *(const bare_array *)array, from = *(const bare_array *)source;
    for (uint64_t i = 0; i < to.room; i++) {
        to.bits[i] |= from.bits[i];
    }
}

uint64_t bare_array_bytes(const void *array) {
    return ((const bare_array *)array)->size;
}

const void *bare_array_data(const void *array) {
    return ((const bare_array *)array)->bits;
}
