/* Batches of columns, and inserts into shared filters. */
#include "base/random.h"
#include "calls.h"

enum { ROWS = 1 << 18, BATCH = 2048, BITS_PER_KEY = 12 };

static uint64_t wide[ROWS], gathered[BATCH], positions[BATCH];
static uint32_t narrow[ROWS], selection[BATCH], kept[BATCH], rows[BATCH];
static uint8_t uuids[ROWS][16], validity[ROWS / 8], bitmap[BATCH / 8];
static bb_bytes strings[BATCH];
static bb_filter *filter;

/* Each does the batch that starts at a row, and returns how many of its keys matched. */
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

static size_t batch_inserts(size_t first) {
    bb_insert_u64_batch(filter, wide + first, BATCH);
    return 0;
}

static size_t single_inserts(size_t first) {
    for (size_t i = 0; i < BATCH; i++) {
        bb_insert_u64(filter, wide[first + i]);
    }
    return 0;
}

typedef struct {
    const char *name;
    size_t (*run)(size_t first);
    size_t keys;
    enum { LOOKS_UP, INSERTS, INSERTS_SHARED } kind;
} batch_call;

static const batch_call calls[] = {
    {"hashes", dense_hashes, BATCH, LOOKS_UP},
    {"u32", narrow_keys, BATCH, LOOKS_UP},
    {"u32_by_caller", narrow_keys_by_hand, BATCH, LOOKS_UP},
    {"selection_and_nulls", selected_rows, BATCH / 2, LOOKS_UP},
    {"selection_and_nulls_by_caller", selected_rows_by_hand, BATCH / 2, LOOKS_UP},
    {"16_bytes", fixed_keys, BATCH, LOOKS_UP},
    {"16_bytes_by_caller", fixed_keys_by_hand, BATCH, LOOKS_UP},
    {"insert", batch_inserts, BATCH, INSERTS},
    {"insert_concurrent", batch_inserts, BATCH, INSERTS_SHARED},
    {"insert_concurrent_singly", single_inserts, BATCH, INSERTS_SHARED}};

static size_t run_over_all_rows(const batch_call *call) {
    size_t matches = 0;
    for (size_t first = 0; first < ROWS; first += BATCH) {
        matches += call->run(first);
    }
    return matches;
}

static void time_batches(timed_loop *loop, const void *what, size_t size) {
    const batch_call *call = what;
    bb_status status = make_filled(size, BITS_PER_KEY, &filter);
    status = status == BB_OK ? bb_set_concurrent(filter, call->kind == INSERTS_SHARED) : status;
    if (status == BB_OK) {
        /* This also brings the keys and the filter into the caches. */
        loop_count_keys(loop, ROWS / BATCH * call->keys, run_over_all_rows(call));
    } else {
        loop_fail(loop, bb_status_message(status));
    }
    while (status == BB_OK && loop_goes_on(loop)) {
        if (call->kind != LOOKS_UP) { /* an insert may be cheaper when its bits are set already */
            loop_pause(loop);
            bb_clear(filter);
            loop_resume(loop);
        }
        run_over_all_rows(call);
    }
    bb_destroy(filter);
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

void register_columns(void) {
    make_columns();
    const size_t sizes[] = {512 * KIB, 8 * MIB};
    for (size_t i = 0; i < COUNT_OF(sizes); i++) {
        for (const batch_call *call = calls; call < calls + COUNT_OF(calls); call++) {
            register_call("columns", call->name, sizes[i], time_batches, call);
        }
    }
}
