/* The batch calls: cuts a batch into passes of the pipeline, with scratch space on the stack. */
#include "keys.h"

enum {
    CHUNK = 2048,
    /* Fewer keys are quicker one at a time, and too few for bb_pass.count. */
    FEWEST_FOR_A_PASS = 8
};

typedef struct {
    bb_op op;
    uint64_t range_start, range_size; /* a size restricts BB_OP_MARK to those bytes */
} batch_job;

static size_t run_pass(const bb_filter *filter, bb_op op, const bb_pass *pass) {
    return filter->batch->pass[op](filter, pass);
}

static size_t run_singly(const bb_filter *filter, bb_op op, const bb_pass *pass) {
    const bb_key_functions *kernels =
        pass->mixed ? &filter->one_key.hash : &filter->one_key.integer;
    size_t ones = 0;
    unsigned byte = 0;
    for (size_t i = 0; i < pass->count; i++) {
        if (op == BB_OP_MARK) {
            kernels->mark((bb_filter *)filter, pass->keys[i]);
            continue;
        }
        unsigned answer = op == BB_OP_TEST ? kernels->test(filter, pass->keys[i])
                                           : kernels->mark_new((bb_filter *)filter, pass->keys[i]);
        byte = (i % 8 ? byte : 0) | answer << i % 8;
        pass->bitmap[i / 8] = (uint8_t)byte;
        ones += answer;
    }
    return ones;
}

static unsigned rounds_of(const bb_filter *filter) {
    return filter->spec->scattered ? filter->k : 1;
}

/* A scattered layout tests one bit a round, and only of the keys that are still in doubt. */
static size_t test_in_rounds(const bb_filter *filter, bb_pass pass, uint64_t *scratch) {
    const bb_bulk *bulk = filter->backend->bulk;
    uint8_t *answers = pass.bitmap;
    size_t answer_bytes = (pass.count + 7) / 8;
    uint64_t positions[CHUNK];
    unsigned round = 0;
    do {
        run_pass(filter, BB_OP_TEST, &pass);
        bulk->keep(round ? positions : NULL, 0, answers, pass.count, positions);
        pass.count = bulk->keep(pass.keys, 0, answers, pass.count, scratch);
        pass.keys = scratch;
        pass.multiplier *= BB_BLOCK_MULTIPLIER;
    } while (++round < filter->k && pass.count);
    memset(answers, 0, answer_bytes);
    for (size_t i = 0; i < pass.count; i++) {
        answers[positions[i] / 8] |= (uint8_t)(1U << positions[i] % 8);
    }
    return pass.count;
}

static void mark_in_rounds(const bb_filter *filter, bb_pass pass) {
    uint8_t in_range[CHUNK / 8];
    uint64_t owned[CHUNK];
    pass.bitmap = in_range;
    for (unsigned round = 0; round < rounds_of(filter); round++) {
        bb_pass marking = pass;
        if (pass.range_size) {
            run_pass(filter, BB_OP_IN_RANGE, &pass);
            marking.count = filter->backend->bulk->keep(pass.keys, 0, in_range, pass.count, owned);
            marking.keys = owned;
        }
        run_pass(filter, BB_OP_MARK, &marking);
        pass.multiplier *= BB_BLOCK_MULTIPLIER;
    }
}

/* In rounds, a later key could set a bit before an earlier key had seen it clear. So the rounds
 * only bring the lines into cache, and then the keys go one at a time. */
static size_t mark_new_in_order(const bb_filter *filter, bb_pass pass) {
    enum { KEYS_AT_ONCE = 512, CACHED_BYTES = 1 << 20 };
    size_t ones = 0;
    for (size_t first = 0; first < pass.count; first += KEYS_AT_ONCE) {
        bb_pass part = pass;
        part.keys += first;
        part.bitmap += first / 8;
        part.count = bb_min(KEYS_AT_ONCE, pass.count - first);
        for (unsigned round = 0; filter->size > CACHED_BYTES && round < filter->k; round++) {
            run_pass(filter, BB_OP_TEST, &part);
            part.multiplier *= BB_BLOCK_MULTIPLIER;
        }
        ones += run_singly(filter, BB_OP_MARK_NEW, &part);
    }
    return ones;
}

static bool is_one_pass(const bb_filter *filter, const batch_job *job) {
    return !filter->spec->scattered && !job->range_size;
}

/* Takes at most CHUNK keys, unless they are integers and the job is one pass. */
static size_t run_chunk(const bb_filter *filter, const batch_job *job, const bb_keys *keys,
                        size_t first, size_t count, uint8_t *bitmap) {
    uint64_t scratch[CHUNK];
    bb_pass pass = {.keys = scratch,
                    .count = count,
                    .mixed = keys->type != BB_KEYS_U64 && filter->spec->parquet_hash,
                    .multiplier = BB_BLOCK_MULTIPLIER,
                    .range_start = job->range_start,
                    .range_size = job->range_size};
    pass.bitmap = bitmap;
    if (keys->type >= BB_KEYS_BYTES) {
        bb_hash_strings(filter, keys, first, count, scratch);
    } else {
        pass.keys = (const uint64_t *)keys->items + first;
    }
    if (count < FEWEST_FOR_A_PASS && !job->range_size) {
        return run_singly(filter, job->op, &pass);
    }
    if (is_one_pass(filter, job)) {
        return run_pass(filter, job->op, &pass);
    }
    if (job->op == BB_OP_MARK_NEW) {
        return mark_new_in_order(filter, pass);
    }
    if (!pass.mixed) {
        filter->batch->mix(filter, pass.keys, count, scratch);
        pass.keys = scratch;
        pass.mixed = true;
    }
    if (job->op == BB_OP_TEST) {
        return test_in_rounds(filter, pass, scratch);
    }
    mark_in_rounds(filter, pass);
    return 0;
}

static size_t run_job(const bb_filter *filter, batch_job job, const bb_keys *keys,
                      uint8_t *bitmap) {
    size_t step = keys->type < BB_KEYS_BYTES && is_one_pass(filter, &job) ? keys->count : CHUNK;
    size_t ones = 0;
    for (size_t first = 0; first < keys->count; first += step) {
        ones += run_chunk(filter, &job, keys, first, bb_min(step, keys->count - first),
                          job.op == BB_OP_MARK ? NULL : bitmap + first / 8);
    }
    return ones;
}

bb_status bb_insert_batch(bb_filter *filter, bb_keys keys) {
    if (filter->read_only) {
        return BB_ERROR_READ_ONLY;
    }
    run_job(filter, (batch_job){.op = BB_OP_MARK}, &keys, NULL);
    return BB_OK;
}

bb_status bb_insert_u64_batch(bb_filter *filter, const uint64_t *keys, size_t count) {
    return bb_insert_batch(filter, bb_keys_u64(keys, count));
}

bb_status bb_insert_new_batch(bb_filter *filter, bb_keys keys, uint8_t *bitmap, size_t *new_count) {
    if (filter->read_only) {
        return BB_ERROR_READ_ONLY;
    }
    size_t count = run_job(filter, (batch_job){.op = BB_OP_MARK_NEW}, &keys, bitmap);
    if (new_count) {
        *new_count = count;
    }
    return BB_OK;
}

bb_status bb_insert_shard(bb_filter *filter, bb_keys keys, unsigned shard, unsigned shards) {
    if (filter->read_only) {
        return BB_ERROR_READ_ONLY;
    }
    if (shard >= shards) {
        return BB_ERROR_ARGUMENT;
    }
    /* Whole lines, so that no two owners share one. */
    uint64_t lines = (filter->size + BB_LINE_BYTES - 1) / BB_LINE_BYTES;
    uint64_t share = (lines + shards - 1) / shards * BB_LINE_BYTES;
    batch_job owned = {BB_OP_MARK, shard * share, shards > 1 ? share : 0};
    run_job(filter, owned, &keys, NULL);
    return BB_OK;
}

size_t bb_may_contain_batch(const bb_filter *filter, bb_keys keys, uint8_t *bitmap) {
    return run_job(filter, (batch_job){.op = BB_OP_TEST}, &keys, bitmap);
}

size_t bb_may_contain_u64_batch(const bb_filter *filter, const uint64_t *keys, size_t count,
                                uint8_t *bitmap) {
    return bb_may_contain_batch(filter, bb_keys_u64(keys, count), bitmap);
}

size_t bb_select_batch(const bb_filter *filter, bb_keys keys, uint64_t *positions) {
    const batch_job lookup = {.op = BB_OP_TEST};
    size_t selected = 0;
    for (size_t first = 0; first < keys.count; first += CHUNK) {
        uint8_t bitmap[CHUNK / 8];
        size_t count = bb_min(CHUNK, keys.count - first);
        run_chunk(filter, &lookup, &keys, first, count, bitmap);
        selected += filter->backend->bulk->keep(NULL, first, bitmap, count, positions + selected);
    }
    return selected;
}
