/* A filter policy for LevelDB, which makes a filter for every few dozen keys. A header or a 64-byte
 * block would outweigh so few keys, so these filters are raw bits in whole 8-byte words.
 *
 *     cc leveldb.c -lblockbloom -lleveldb -o leveldb && ./leveldb NEW_FOLDER */
#include <blockbloom.h>
#include <leveldb/c.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>

#define RATE 0.01

/* Raw bits do not say what wrote them, so the policy's name does. Change both together: LevelDB
 * ignores the filters that a policy of another name wrote. */
static const bb_options format = {.layout = BB_LAYOUT_CLASSIC, .k = 7, .hash = BB_HASH_FOLDED};

static const char *policy_name(void *state) {
    (void)state;
    return "blockbloom.classic.k7.folded.seed0";
}

/* Only for the figures that this program prints. Compactions run on a thread of their own. */
static atomic_size_t keys_added, bytes_made, lookups, passes;

/* LevelDB takes no error from here. After one, the filter is empty, and may_match lets all pass. */
static char *create_filter(void *state, const char *const *keys, const size_t *lengths, int count,
                           size_t *size) {
    (void)state;
    bb_options wanted = format;
    wanted.capacity = (uint64_t)count;
    wanted.fpr = RATE;
    bb_plan plan;
    char *bits = bb_plan_filter(&wanted, &plan) == BB_OK ? calloc(plan.size_bytes, 1) : NULL;

    bb_handle handle;
    bb_filter *filter;
    *size = 0;
    if (bits && bb_wrap(&format, bits, plan.size_bytes, &handle, &filter) == BB_OK) {
        for (int i = 0; i < count; i++) {
            bb_insert(filter, keys[i], lengths[i]);
        }
        *size = plan.size_bytes;
    }
    keys_added += (size_t)count;
    bytes_made += *size;
    return bits;
}

static uint8_t may_match(void *state, const char *key, size_t length, const char *bits,
                         size_t size) {
    (void)state;
    bb_handle handle;
    const bb_filter *filter;
    bool passed = bb_wrap_read_only(&format, bits, size, &handle, &filter) != BB_OK ||
                  bb_may_contain(filter, key, length);
    lookups++;
    passes += passed;
    return passed;
}

static void keep_state(void *state) {
    (void)state;
}

/* ---- A database that uses it ---- */

enum { ROWS = 100000, KEY_BYTES = 32, VALUE_BYTES = 100 };

static void check(const char *error) {
    if (error) {
        fprintf(stderr, "%s\n", error);
        exit(1);
    }
}

/* The even numbers are stored. The odd ones lie between them, where only a filter saves a read. */
static size_t key_of(int number, char key[KEY_BYTES]) {
    return (size_t)snprintf(key, KEY_BYTES, "user-%011d", number);
}

static void write_rows(leveldb_t *db) {
    leveldb_writeoptions_t *options = leveldb_writeoptions_create();
    char key[KEY_BYTES], value[VALUE_BYTES] = {0}, *error = NULL;
    for (int row = 0; row < ROWS; row++) {
        leveldb_put(db, options, key, key_of(2 * row, key), value, sizeof value, &error);
        check(error);
    }
    leveldb_writeoptions_destroy(options);
    leveldb_compact_range(db, NULL, 0, NULL, 0); /* moves every row into a table */
}

static int count_found(leveldb_t *db, int first) {
    leveldb_readoptions_t *options = leveldb_readoptions_create();
    char key[KEY_BYTES], *error = NULL;
    int found = 0;
    for (int number = first; number < 2 * ROWS; number += 2) {
        size_t size;
        char *value = leveldb_get(db, options, key, key_of(number, key), &size, &error);
        check(error);
        found += value != NULL;
        leveldb_free(value);
    }
    leveldb_readoptions_destroy(options);
    return found;
}

int main(int argc, char **argv) {
    check(argc == 2 ? NULL : "usage: leveldb NEW_FOLDER");
    leveldb_filterpolicy_t *policy =
        leveldb_filterpolicy_create(NULL, keep_state, create_filter, may_match, policy_name);
    leveldb_options_t *options = leveldb_options_create();
    leveldb_options_set_filter_policy(options, policy);
    leveldb_options_set_create_if_missing(options, 1);
    leveldb_options_set_error_if_exists(options, 1);
    /* With compression, these values would pack hundreds of keys into each filter. */
    leveldb_options_set_compression(options, leveldb_no_compression);
    char *error = NULL;
    leveldb_t *db = leveldb_open(options, argv[1], &error);
    check(error);

    write_rows(db);
    printf("%d of %d keys found\n", count_found(db, 0), ROWS);
    printf("%.1f bits a key\n", 8.0 * (double)bytes_made / (double)keys_added);
    lookups = 0;
    passes = 0;
    check(count_found(db, 1) ? "found a key that was never stored" : NULL);
    printf("%.2f%% of %zu absent keys passed\n", 100.0 * (double)passes / (double)lookups,
           (size_t)lookups);

    leveldb_close(db);
    leveldb_options_destroy(options);
    leveldb_filterpolicy_destroy(policy);
    return 0;
}
