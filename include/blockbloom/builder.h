/* Part of blockbloom.h: a filter for keys whose number is not known, or for a set that is fixed. */
#ifndef BLOCKBLOOM_BUILDER_H
#define BLOCKBLOOM_BUILDER_H

/* Holds 8 bytes for each key that is added, and needs one thread at a time. */
typedef struct bb_builder bb_builder;

/* Takes the options of bb_create, for any layout, and sets *out to NULL on failure. A capacity only
 * reserves room for that many keys. With size_bytes, the filter gets the best k for its keys. */
BB_API bb_status bb_builder_create(const bb_options *options, bb_builder **out);

/* On failure, adds none of the keys. */
BB_API bb_status bb_builder_add_ptr(bb_builder *builder, const bb_keys *keys);

static inline bb_status bb_builder_add(bb_builder *builder, bb_keys keys) {
    return bb_builder_add_ptr(builder, &keys);
}

/* Makes a filter for the distinct keys whose finished bits meet options.fpr, as bb_estimate gives
 * it: of the planned size, or as little above it as these keys need. The same set of keys gives the
 * same bits, in any order. The builder keeps its keys, also on failure, and may take more. */
BB_API bb_status bb_builder_finish(bb_builder *builder, bb_filter **out);

/* Accepts NULL. */
BB_API void bb_builder_destroy(bb_builder *builder);

#endif
