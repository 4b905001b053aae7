/* A program of its own: whole-filter operations beside the plain copies that bound them.
 * It writes two files of 256 MiB in the current folder, and removes them. */
#include "base/stats.h"

#include <blockbloom.h>
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define PLAIN_FILE "storage-speed.raw"
#define FILTER_FILE "storage-speed.bb"

enum { SIZE = 256 << 20, HEADER = 64, ROUNDS = 9 };
enum { COPY, MERGE, SERIALIZE, VIEW, DESERIALIZE, WRITE, SAVE, READ, LOAD, OPERATIONS };

static const char *const names[OPERATIONS] = {"memcpy",  "bb_merge",       "bb_serialize",
                                              "bb_view", "bb_deserialize", "write and fsync",
                                              "bb_save", "read",           "bb_load"};

static bool transfer(uint8_t *buffer, bool writing) {
    FILE *file = fopen(PLAIN_FILE, writing ? "wb" : "rb");
    bool whole =
        file && (writing ? fwrite(buffer, 1, SIZE, file) == SIZE && fsync(fileno(file)) == 0
                         : fread(buffer, 1, SIZE, file) == SIZE);
    return file && fclose(file) == 0 && whole;
}

static bool run(int operation, bb_filter *const *pair, uint8_t *buffer, bb_filter **made) {
    switch (operation) {
    case COPY:
        memcpy(buffer + HEADER, bb_data(pair[0]), SIZE);
        return true;
    case MERGE:
        return bb_merge(pair[1], pair[0]) == BB_OK;
    case SERIALIZE:
        return bb_serialize(pair[0], buffer, SIZE + HEADER) == BB_OK;
    case VIEW:
        return bb_view(buffer, SIZE + HEADER, (const bb_filter **)made) == BB_OK;
    case DESERIALIZE:
        return bb_deserialize(buffer, SIZE + HEADER, made) == BB_OK;
    case SAVE:
        return bb_save(pair[0], FILTER_FILE) == BB_OK;
    case LOAD:
        return bb_load(FILTER_FILE, made) == BB_OK;
    default:
        return transfer(buffer, operation == WRITE);
    }
}

int main(void) {
    bb_filter *pair[2] = {0};
    bool ok = true;
    for (size_t i = 0; i < COUNT_OF(pair); i++) {
        ok = ok && bb_create(&(bb_options){.size_bytes = SIZE}, &pair[i]) == BB_OK;
        for (uint64_t key = 0; ok && key < SIZE / 64; key++) { /* touches every page */
            bb_insert_u64(pair[i], key + i * SIZE);
        }
    }
    uint8_t *buffer = memset(g_malloc(SIZE + HEADER), 1, SIZE + HEADER);
    double speeds[OPERATIONS][ROUNDS];
    for (int step = 0; ok && step < ROUNDS * OPERATIONS; step++) {
        bb_filter *made = NULL;
        double start = now_seconds();
        ok = run(step % OPERATIONS, pair, buffer, &made) ||
             fail("%s failed: %s", names[step % OPERATIONS], strerror(errno));
        speeds[step % OPERATIONS][step / OPERATIONS] = SIZE / 1e9 / (now_seconds() - start);
        bb_destroy(made);
    }
    for (int i = 0; ok && i < OPERATIONS; i++) {
        printf("%-16s %6.2f GB/s\n", names[i], median_interval(speeds[i], ROUNDS).value);
    }
    unlink(PLAIN_FILE);
    unlink(FILTER_FILE);
    g_free(buffer);
    bb_destroy(pair[0]);
    bb_destroy(pair[1]);
    return !ok;
}
