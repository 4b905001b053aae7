/* The filters of an LSM tree. A table's keys are counted only when it has been written, and never
 * change after that, so a builder makes it a ribbon. That is stored in the engine's own cache, and
 * a point read probes all the filters where they lie. For an engine that makes a filter for every
 * few dozen keys, see leveldb.c. */
#include <blockbloom.h>
#include <stdio.h>
#include <stdlib.h>

enum { TABLES = 8, KEY_BYTES = 32 };

/* One seed for the whole tree, so that a read hashes its key once. */
static const bb_options options = {.fpr = 0.01, .layout = BB_LAYOUT_RIBBON};

/* A block of the engine's cache, which has a checksum of its own. */
typedef struct {
    void *data;
    size_t size;
} block;

static void check(bb_status status) {
    if (status != BB_OK) {
        fprintf(stderr, "%s\n", bb_status_message(status));
        exit(1);
    }
}

/* Stands for a table's iterator: the key's length, or 0 past the last. Each has twice the keys of
 * the one before. */
static size_t key_at(int table, int row, char key[KEY_BYTES]) {
    return row < 500 << table ? (size_t)snprintf(key, KEY_BYTES, "user-%d-%d", table, row) : 0;
}

static block write_table(int table) {
    bb_builder *builder;
    check(bb_builder_create(&options, &builder));
    char key[KEY_BYTES];
    size_t length;
    for (int row = 0; (length = key_at(table, row, key)); row++) {
        check(bb_builder_add(builder, bb_keys_fixed(key, length, 1)));
    }
    bb_filter *filter;
    check(bb_builder_finish(builder, &filter));
    bb_builder_destroy(builder);

    block stored = {malloc(bb_serialized_size(filter)), bb_serialized_size(filter)};
    check(stored.data ? bb_serialize(filter, stored.data, stored.size) : BB_ERROR_MEMORY);
    bb_destroy(filter);
    return stored;
}

/* A bit for each table that must be searched. Nothing is allocated or kept between reads, so the
 * cache is free to move or evict its blocks. */
static uint8_t tables_to_search(const block cache[TABLES], const char *key, size_t length) {
    bb_handle handles[TABLES];
    const bb_filter *filters[TABLES];
    for (int i = 0; i < TABLES; i++) {
        check(bb_wrap_serialized(cache[i].data, cache[i].size, false, &handles[i], &filters[i]));
    }
    uint8_t answers;
    bb_may_contain_each(filters, TABLES, bb_hash_for(&options, key, length), &answers);
    return answers;
}

int main(void) {
    block cache[TABLES];
    size_t bytes = 0;
    for (int table = 0; table < TABLES; table++) {
        cache[table] = write_table(table);
        bytes += cache[table].size;
    }

    int keys = 0, found = 0, wasted = 0;
    for (int table = 0; table < TABLES; table++) {
        char key[KEY_BYTES];
        size_t length;
        for (int row = 0; (length = key_at(table, row, key)); row++, keys++) {
            unsigned answers = tables_to_search(cache, key, length);
            found += (answers & 1U << table) != 0;
            wasted += __builtin_popcount(answers & ~(1U << table));
        }
    }
    printf("%d of %d keys found\n", found, keys);
    printf("%.1f bits a key\n", 8.0 * (double)bytes / keys);
    printf("%.2f%% of the other tables searched\n", 100.0 * wasted / keys / (TABLES - 1));

    for (int table = 0; table < TABLES; table++) {
        free(cache[table].data);
    }
    return 0;
}
