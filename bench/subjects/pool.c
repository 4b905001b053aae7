#include "pool.h"

static void *allocate_block(bb_subject_memory *self, size_t size) {
    pool *p = (pool *)self;
    bb_filter *block;
    bb_options options = {.size_bytes = larger(1, size),
                          .layout = BB_LAYOUT_REGISTER, /* which rounds up the least */
                          .small_pages = p->small_pages};
    if (bb_create(&options, &block) != BB_OK) {
        return nullptr;
    }
    bb_clear(block); /* touches every page */
    g_ptr_array_add(p->blocks, block);
    p->bytes += bb_size_bytes(block);
    p->peak_bytes = larger(p->peak_bytes, p->bytes);
    return (void *)bb_data(block);
}

/* Scratch is released soon after it is taken, and filters last first, so the search is short. */
static void release_block(bb_subject_memory *self, void *data) {
    pool *p = (pool *)self;
    for (guint i = p->blocks->len; data && i-- > 0;) {
        const bb_filter *block = g_ptr_array_index(p->blocks, i);
        if (bb_data(block) == data) {
            p->bytes -= bb_size_bytes(block);
            g_ptr_array_remove_index(p->blocks, i);
            return;
        }
    }
}

static void destroy_block(void *block) {
    bb_destroy(block);
}

pool *pool_new(bool small_pages) {
    pool *p = g_new(pool, 1);
    *p = (pool){{allocate_block, release_block},
                small_pages,
                .blocks = g_ptr_array_new_with_free_func(destroy_block)};
    return p;
}

void pool_empty(pool *p) {
    g_ptr_array_set_size(p->blocks, 0);
    p->bytes = 0;
}

void pool_free(pool *p) {
    if (p) {
        g_ptr_array_unref(p->blocks);
        g_free(p);
    }
}
