#include "layout.h"

#define SPEC_ROW(name, id, arg) [id] = {#name, &bb_spec_##name},

static const struct {
    const char *name;
    const bb_layout_spec *spec;
} layouts[] = {BB_LAYOUTS(SPEC_ROW, _)};

bb_geometry bb_one_sector(unsigned k) {
    return (bb_geometry){.sectors = 1, .draws = k};
}

const char *bb_layout_name(bb_layout layout) {
    return (unsigned)layout < BB_COUNT(layouts) ? layouts[layout].name : NULL;
}

const bb_layout_spec *bb_layout_spec_of(bb_layout layout) {
    return (unsigned)layout < BB_COUNT(layouts) ? layouts[layout].spec : NULL;
}

bb_status bb_check_shape(bb_layout layout, unsigned k, uint64_t size_bytes) {
    const bb_layout_spec *spec = bb_layout_spec_of(layout);
    if (!spec) {
        return BB_ERROR_LAYOUT;
    }
    if (k == 0 || k > BB_MAX_K || spec->geometry(k).sectors == 0) {
        return BB_ERROR_K;
    }
    if (size_bytes > BB_MAX_SIZE_BYTES ||
        (spec->parquet_hash && size_bytes / spec->block_bytes > INT32_MAX)) {
        return BB_ERROR_TOO_LARGE;
    }
    return size_bytes == 0 || size_bytes % spec->block_bytes ? BB_ERROR_BUFFER : BB_OK;
}
