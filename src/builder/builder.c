/* Collects keys, and makes the smallest filter whose finished bits meet the rate. */
#include "keys/chunk.h"
#include "ribbon.h"

#include <math.h>
#include <stdlib.h>

struct bb_builder {
    bb_options options;
    bb_filter hasher; /* has no bits, but reads keys as the finished filter will */
    bb_key_set set;
};

bb_status bb_builder_create(const bb_options *options, bb_builder **out) {
    if (out) {
        *out = nullptr;
    }
    if (!options || !out) {
        return BB_ERROR_ARGUMENT;
    }
    /* Whatever is wrong with the options shows now, and not after all the keys. */
    bb_options request = *options;
    bb_plan plan;
    request.capacity = 0;
    request.fpr = options->size_bytes && options->fpr > 0 && options->fpr < 1 ? 0 : options->fpr;
    bb_status status = bb_plan_filter(&request, &plan);
    if (status != BB_OK) {
        return status;
    }
    bb_builder builder = {.options = *options, .set.small_pages = options->small_pages};
    status = bb_describe(&plan.options, bb_find_backend(options->backend), true, &builder.hasher);
    if (status != BB_OK) {
        return status;
    }
    builder.options.backend = builder.hasher.backend->name; /* the caller's string may not last */
    if (!bb_key_set_reserve(&builder.set, options->capacity) || !(*out = malloc(sizeof builder))) {
        bb_key_set_free(&builder.set);
        return BB_ERROR_MEMORY;
    }
    **out = builder;
    return BB_OK;
}

void bb_builder_destroy(bb_builder *builder) {
    if (builder) {
        bb_key_set_free(&builder->set);
        free(builder);
    }
}

bb_status bb_builder_add_ptr(bb_builder *builder, const bb_keys *keys) {
    bb_status status = builder ? bb_check_keys(&builder->hasher, keys) : BB_ERROR_ARGUMENT;
    if (status != BB_OK) {
        return status;
    }
    bb_key_set *set = &builder->set;
    if (!bb_key_set_reserve(set, keys->count)) {
        return BB_ERROR_MEMORY;
    }
    bb_chunk chunk;
    for (size_t first = 0; first < keys->count; first += BB_CHUNK) {
        bb_read_chunk(&builder->hasher, keys, first, bb_min(BB_CHUNK, keys->count - first), true,
                      &chunk);
        uint64_t *added = memcpy(set->keys + set->count, chunk.keys, 8 * chunk.count);
        /* Only parquet tells an integer from a hash. */
        for (size_t i = 0; builder->hasher.hash->trusts_hashes && !chunk.mixed && i < chunk.count;
             i++) {
            added[i] = bb_hash(&builder->hasher, &added[i], sizeof *added);
        }
        set->count += chunk.count;
    }
    set->order.bits = 0;
    return BB_OK;
}

static bb_status fill(bb_key_set *set, bb_options exact, bb_filter **out) {
    const bool concurrent = exact.concurrent;
    exact.concurrent = false; /* no other thread has it yet */
    bb_status status = bb_assemble(&exact, out);
    if (status != BB_OK) {
        return status;
    }
    if ((*out)->spec->is_ribbon) {
        return bb_solve_ribbon(*out, set);
    }
    bb_insert_batch(*out, bb_keys_hashes(set->keys, set->count));
    return bb_set_concurrent(*out, concurrent);
}

/* Makes a filter only if its very bits meet the rate. */
static bb_status attempt(bb_builder *builder, const bb_plan *plan, bb_filter **out) {
    const double fpr = builder->options.fpr;
    bb_status status = fill(&builder->set, plan->options, out);
    if (status == BB_OK && fpr > 0 && bb_estimate(*out).fpr > fpr) {
        status = BB_ERROR_UNREACHABLE;
    }
    if (status != BB_OK) {
        bb_destroy(*out);
        *out = nullptr;
    }
    return status;
}

/* A size that was given cannot grow. But a ribbon that misses its rate is crowded, and a lower k
 * fits more rows into the same bytes. */
static bb_status finish_in_size(bb_builder *builder, bb_options request, bb_filter **out) {
    const bool may_narrow = request.layout == BB_LAYOUT_RIBBON && request.fpr > 0 && !request.k;
    for (bb_plan plan;; request.k = plan.k - 1) {
        bb_status status = bb_plan_filter(&request, &plan);
        if (status != BB_OK) {
            return status;
        }
        status = attempt(builder, &plan, out);
        if (status != BB_ERROR_UNREACHABLE || !may_narrow || plan.k == 1) {
            return status;
        }
    }
}

/* A plan meets the rate on average, so about half of all sets miss it by a little. The plan is then
 * made for a few more keys: at first for less than chance alone varies by. */
static bb_status finish_for_rate(bb_builder *builder, bb_options request, bb_filter **out) {
    enum { MOST_PLANS = 64 };
    bb_plan plan, tried = {0};
    double step = 0.1 * sqrt((double)request.capacity) + 1e-4 * (double)request.capacity + 1;
    bb_status status = BB_ERROR_UNREACHABLE;
    for (unsigned i = 0; status == BB_ERROR_UNREACHABLE && i < MOST_PLANS; i++) {
        const bb_status planned = bb_plan_filter(&request, &plan);
        if (planned != BB_OK) {
            return planned;
        }
        if (i > 0 && plan.layout == BB_LAYOUT_RIBBON && plan.size_bytes % BB_LINE_BYTES == 0) {
            plan.options.size_bytes = plan.size_bytes += 8; /* which gives it a new salt */
        }
        if (plan.size_bytes != tried.size_bytes || plan.k != tried.k ||
            plan.layout != tried.layout) {
            status = attempt(builder, &plan, out);
        }
        tried = plan;
        request.capacity += (uint64_t)step;
        step *= 1.3;
    }
    return status;
}

bb_status bb_builder_finish(bb_builder *builder, bb_filter **out) {
    if (!bb_clear_out(out) || !builder) {
        return BB_ERROR_ARGUMENT;
    }
    if (!bb_key_set_drop_repeats(&builder->set, bb_salt_of(builder->options.seed))) {
        return BB_ERROR_MEMORY;
    }
    bb_options request = builder->options;
    request.capacity = builder->set.count + (builder->set.count == 0 && request.size_bytes);
    return request.size_bytes ? finish_in_size(builder, request, out)
                              : finish_for_rate(builder, request, out);
}
