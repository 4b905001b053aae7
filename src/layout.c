#include "layout.h"

#define SPEC_ROW(name, id, arg) [id] = {#name, &bb_spec_##name},

static const struct {
    const char *name;
    const bb_layout_spec *const *spec;
} layouts[] = {BB_LAYOUTS(SPEC_ROW, _)};

const char *bb_layout_name(bb_layout layout) {
    return (unsigned)layout < BB_COUNT(layouts) ? layouts[layout].name : NULL;
}

const bb_layout_spec *bb_layout_spec_of(bb_layout layout) {
    return bb_layout_name(layout) ? *layouts[layout].spec : NULL;
}

const bb_hash_spec *bb_hash_of(const bb_layout_spec *spec, bb_hash_id id) {
    const bb_hash_spec *hash = bb_hash_spec_of(id ? id : spec->hash);
    return hash && hash->serves == spec->hash ? hash : NULL;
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
        size_bytes / spec->block_bytes > bb_hash_spec_of(spec->hash)->most_blocks) {
        return BB_ERROR_TOO_LARGE;
    }
    return size_bytes == 0 || size_bytes % spec->block_bytes ? BB_ERROR_BUFFER : BB_OK;
}
