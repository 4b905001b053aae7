/* A program of its own: the library's calls on columns and on shared filters, each beside what a
 * caller would do without it. BLOCKBLOOM_BACKEND chooses the backend. */
#include "base/random.h"
#include "base/stats.h"

#include <blockbloom.h>
#include <stdio.h>

enum { ROWS = 1 << 18, BATCH = 2048, ROUNDS = 15 };

static uint64_t wide[ROWS], gathered[BATCH], positions[BATCH];
static uint32_t narrow[ROWS], selection[BATCH], kept[BATCH], rows[BATCH];
static uint8_t uuids[ROWS][16], validity[ROWS / 8], bitmap[BATCH / 8];
static bb_bytes strings[BATCH];
static bb_filter *filter, *shared;

/* Each does the batch that starts at a row, and returns a count so that no work can be dropped. */
static size_t dense_hashes(size_t first) {
    return bb_may_contain_batch(filter, bb_keys_hashes(wide + first, BATCH), bitmap);
}

static size_t narrow_keys(size_t first) {
    return bb_may_contain_batch(filter, bb_keys_u32(narrow + first, BATCH), bitmap);
}

static size_t narrow_keys_by_hand(size_t first) {
    for (size_t i = 0; i < BATCH; i++) {
        gathered[i] = narrow[first + i];
    }
    return bb_may_contain_u64_batch(filter, gathered, BATCH, bitmap);
}

static size_t selected_rows(size_t first) {
    bb_keys column = bb_keys_with_validity(bb_keys_u32(narrow + first, BATCH), validity, first);
    size_t count = 0;
    bb_select_batch_u32(filter, bb_keys_with_selection(column, selection, BATCH / 2), rows, &count);
    return count;
}

static size_t selected_rows_by_hand(size_t first) {
    size_t valid = 0;
    for (size_t i = 0; i < BATCH / 2; i++) {
        size_t row = first + selection[i];
        kept[valid] = selection[i];
        gathered[valid] = narrow[row];
        valid += (size_t)(validity[row / 8] >> row % 8) & 1;
    }
    size_t count = bb_select_batch(filter, bb_keys_u64(gathered, valid), positions);
    for (size_t i = 0; i < count; i++) {
        rows[i] = kept[positions[i]];
    }
    return count;
}

static size_t fixed_keys(size_t first) {
    return bb_may_contain_batch(filter, bb_keys_fixed(uuids[first], sizeof *uuids, BATCH), bitmap);
}

static size_t fixed_keys_by_hand(size_t first) {
    for (size_t i = 0; i < BATCH; i++) {
        strings[i] = (bb_bytes){uuids[first + i], sizeof *uuids};
    }
    return bb_may_contain_batch(filter, bb_keys_bytes(strings, BATCH), bitmap);
}

static size_t private_inserts(size_t first) {
    return bb_insert_u64_batch(filter, wide + first, BATCH);
}

static size_t shared_inserts(size_t first) {
    return bb_insert_u64_batch(shared, wide + first, BATCH);
}

static size_t shared_single_inserts(size_t first) {
    for (size_t i = 0; i < BATCH; i++) {
        bb_insert_u64(shared, wide[first + i]);
    }
    return 0;
}

static const struct {
    const char *name;
    size_t (*run)(size_t first);
    size_t keys;
} batches[] = {{"hashes", dense_hashes, BATCH},
               {"32-bit keys", narrow_keys, BATCH},
               {"... widened by the caller", narrow_keys_by_hand, BATCH},
               {"selection and nulls", selected_rows, BATCH / 2},
               {"... gathered by the caller", selected_rows_by_hand, BATCH / 2},
               {"16-byte keys", fixed_keys, BATCH},
               {"... listed by the caller", fixed_keys_by_hand, BATCH},
               {"inserts", private_inserts, BATCH},
               {"... concurrent", shared_inserts, BATCH},
               {"... concurrent, one a call", shared_single_inserts, BATCH}};

static bool time_batches(uint64_t size) {
    if (bb_create(&(bb_options){.size_bytes = size}, &filter) != BB_OK ||
        bb_create(&(bb_options){.size_bytes = size, .concurrent = true}, &shared) != BB_OK) {
        return fail("cannot create the filters; see BLOCKBLOOM_BACKEND");
    }
    for (uint64_t key = 0; key < size * 8 / 12; key++) {
        bb_insert_u64(filter, key);
    }
    double ns[COUNT_OF(batches)][ROUNDS];
    for (size_t step = 0; step < ROUNDS * COUNT_OF(batches); step++) {
        const size_t i = step % COUNT_OF(batches);
        double start = 0;
        for (int warm = 0; warm < 2;
             warm++) { /* the first turn brings keys and filter into cache */
            bb_clear(shared);
            start = now_seconds();
            for (size_t first = 0; first < ROWS; first += BATCH) {
                batches[i].run(first);
            }
        }
        ns[i][step / COUNT_OF(batches)] =
            1e9 * (now_seconds() - start) * (double)BATCH / (double)ROWS / (double)batches[i].keys;
    }
    printf("\nns a key, in %zu KiB on %s\n", (size_t)(size / KIB), bb_options_of(filter).backend);
    for (size_t i = 0; i < COUNT_OF(batches); i++) {
        printf("  %-28s %6.2f\n", batches[i].name, median_interval(ns[i], ROUNDS).value);
    }
    bb_destroy(filter);
    bb_destroy(shared);
    return true;
}

static void make_columns(void) {
    for (size_t i = 0; i < ROWS; i++) {
        wide[i] = scramble(i, 0);
        narrow[i] = (uint32_t)wide[i];
        memcpy(uuids[i], &wide[i], sizeof *wide);
        validity[i / 8] |= (uint8_t)((scramble(i, 1) % 10 != 0) << i % 8);
    }
    for (size_t i = 0; i < BATCH / 2; i++) {
        selection[i] = (uint32_t)(2 * i + scramble(i, 2) % 2);
    }
}

int main(void) {
    make_columns();
    return !(time_batches(512 * KIB) && time_batches(8 * MIB));
}
